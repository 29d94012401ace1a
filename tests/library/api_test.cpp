// libthalweg, through its public headers alone.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>
#include <random>
#include <set>
#include <thalweg/thalweg.hpp>
#include <thread>
#include <vector>

#include "support/small_island.hpp"

namespace thalweg::test {
namespace {

namespace fs = std::filesystem;
using runtime::Chunk;

constexpr int kAlong = 16;
constexpr int kChunks = kAlong * kAlong;

class Library : public SmallIsland {
protected:
    void SetUp() override {
        SmallIsland::SetUp();
        if (!IsSkipped() && !HasFailure()) world = open();
    }

    runtime::World open(std::uint64_t cache_bytes = 0, int simd = THALWEG_SIMD_BEST) const {
        runtime::WorldDesc desc;
        desc.cache_bytes = cache_bytes;
        desc.simd = simd;
        runtime::World opened;
        const runtime::Status status = opened.open(folder.c_str(), desc);
        EXPECT_TRUE(status) << status.message();
        return opened;
    }

    float height(double x_m, double y_m) const {
        float height_m = NAN;
        EXPECT_TRUE(world.height(x_m, y_m, height_m)) << x_m << ", " << y_m;
        return height_m;
    }

    runtime::World world;
};

std::string bytes_of(const runtime::World& world, int number) {
    const auto chunk = std::make_unique<Chunk>();
    const runtime::Status status = world.read_chunk(number % kAlong, number / kAlong, *chunk);
    EXPECT_TRUE(status) << status.message();
    return {reinterpret_cast<const char*>(chunk.get()), sizeof(Chunk)};
}

std::vector<int> shuffled_chunks(unsigned seed) {
    std::vector<int> order(kChunks);
    std::iota(order.begin(), order.end(), 0);
    std::shuffle(order.begin(), order.end(), std::mt19937(seed));
    return order;
}

runtime::Ray ray_from(const std::array<double, 3>& origin_m, const std::array<double, 3>& direction) {
    runtime::Ray ray;
    std::ranges::copy(origin_m, ray.origin_m);
    std::ranges::copy(direction, ray.direction);
    return ray;
}

TEST_F(Library, ChunksMadeAloneInAnyOrderOrByEightThreadsAreEqual) {
    std::vector<std::string> together(kChunks);
    for (int k = 0; k < kChunks; ++k) together[k] = bytes_of(world, k);
    EXPECT_GT(std::set(together.begin(), together.end()).size(), kChunks / 2U);

    const runtime::World scalar = open(1, THALWEG_SIMD_SCALAR);
    for (const int k : shuffled_chunks(0)) ASSERT_TRUE(bytes_of(scalar, k) == together[k]) << k;
    for (int k = 0; k < kChunks; k += 23) ASSERT_TRUE(bytes_of(open(), k) == together[k]) << k;

    // First from the stored heights, then from heights made on demand. The cache is too small, and keeps
    // changing.
    for (const bool bare : {false, true}) {
        if (bare) {
            ASSERT_EQ(std::system(R"("$PROGRAM" generate "$WORLD" --quiet --out "$WORLD" --stage coast)"), 0);
        }
        runtime::World shared = open(1'500'000);
        std::vector<std::jthread> threads;
        threads.reserve(8);
        for (unsigned id = 0; id < 8; ++id) {
            threads.emplace_back([&, id] {
                std::vector<int> order = shuffled_chunks(id);
                order.resize(bare ? 8 : 64);
                for (const int k : order) {
                    const int x_m = k % kAlong * 64;
                    const int y_m = k / kAlong * 64;
                    EXPECT_TRUE(id % 2 == 0 || shared.prefetch(x_m, y_m, 100));
                    EXPECT_TRUE(bytes_of(shared, k) == together[k]) << k << (bare ? " bare" : " stored");
                    runtime::Hit hit;
                    EXPECT_TRUE(shared.cast_ray(ray_from({1.0 * x_m, 1.0 * y_m, 2000}, {0, 0, -1}), hit));
                    EXPECT_EQ(together[k].compare(0, 20, reinterpret_cast<const char*>(&hit.column), 20), 0);
                    EXPECT_TRUE(k % 4 != 0 || shared.set_cache(1'200'000 + 2000 * k));
                }
            });
        }
        threads.clear();
        EXPECT_EQ(shared.cache_use().tiles_made > 0, bare);
        EXPECT_LE(shared.cache_use().used_bytes, shared.cache_use().budget_bytes);
    }
}

TEST_F(Library, PointsWindowsAndChunksShowOneGround) {
    const runtime::Facts facts = world.facts();
    EXPECT_EQ(facts.width_m, 1024);
    EXPECT_EQ(facts.chunks_down, kAlong);
    EXPECT_EQ(facts.cell_m, 4);
    EXPECT_GT(height(512, 512), facts.sea_level_m);
    EXPECT_LT(height(1024, 1024), facts.sea_level_m);

    runtime::Window window;
    window.x = 500;
    window.y = 440;
    window.width = window.height = 90;
    window.stride = 100;
    std::vector<float> heights_m(8990, -1);
    ASSERT_TRUE(world.read_heights(window, heights_m.data(), heights_m.size()));
    EXPECT_EQ(heights_m[95], -1);
    const auto chunk = std::make_unique<Chunk>();
    ASSERT_TRUE(world.read_chunk(8, 7, *chunk));
    std::vector<float> own_m(THALWEG_CHUNK_COLUMNS);
    std::vector<thalweg_material> covers(THALWEG_CHUNK_COLUMNS);
    runtime::ChunkBuffers buffers;
    buffers.count = THALWEG_CHUNK_COLUMNS;
    buffers.height_m = own_m.data();
    buffers.material = covers.data();
    ASSERT_TRUE(world.read_chunk(8, 7, buffers));
    for (int k = 0; k < THALWEG_CHUNK_COLUMNS; k += 7) {
        const int i = k % 64;
        const int j = k / 64;
        const runtime::Column& column = chunk->column(i, j);
        ASSERT_EQ(own_m[k], column.height_m);
        ASSERT_EQ(heights_m[(j + 8) * 100 + i + 12], column.height_m);
        ASSERT_EQ(height(512 + i, 448 + j), column.height_m);
        ASSERT_NEAR(height(512.5 + i, 448 + j), (column.height_m + chunk->height_m(i + 1, j)) / 2, 1e-4);

        std::array<float, 3> normal{};
        ASSERT_TRUE(world.normal(512 + i, 448 + j, normal));
        ASSERT_NEAR(std::hypot(normal[0], normal[1], normal[2]), 1, 1e-6);
        ASSERT_NEAR(2 * normal[0] / normal[2], chunk->height_m(i - 1, j) - chunk->height_m(i + 1, j), 1e-4);
        ASSERT_NEAR(2 * normal[1] / normal[2], chunk->height_m(i, j - 1) - chunk->height_m(i, j + 1), 1e-4);

        thalweg_material material = 0;
        ASSERT_TRUE(world.material(511.6 + i, 448.4 + j, column.height_m - 0.1, material));
        ASSERT_EQ(material, covers[k]);
        std::array<thalweg_material, 3> layers{};
        ASSERT_TRUE(
            world.column_materials(column, column.height_m - 100.1, 100, layers.data(), layers.size()));
        ASSERT_GE(layers[0], THALWEG_MATERIAL_SHALE);
        ASSERT_EQ(layers[1], column.cover);
        ASSERT_EQ(layers[2], THALWEG_MATERIAL_AIR);
    }

    float water_m = NAN;
    ASSERT_TRUE(world.water(1, 1, water_m));
    EXPECT_EQ(water_m, facts.sea_level_m);
    ASSERT_TRUE(world.water(512, 512, water_m));
    EXPECT_EQ(water_m, THALWEG_NO_WATER);

    for (window.lod = 1; window.lod <= 4; ++window.lod) {
        window.x = window.y = 512 >> window.lod;
        ASSERT_TRUE(world.read_heights(window, heights_m.data(), heights_m.size()));
        EXPECT_NEAR(heights_m[0], height(512, 512), 4 + 2 * window.lod);
    }
    runtime::Region region;
    ASSERT_TRUE(world.region(500, 500, region));
    EXPECT_GT(region.land_share, 0);
    EXPECT_GT(region.relief_m, 0);
    EXPECT_STREQ(thalweg_family_name(THALWEG_FAMILY_FJORD_WALL), "fjord_wall");
    EXPECT_STREQ(thalweg_material_name(THALWEG_MATERIAL_COBBLES), "cobbles");
    EXPECT_EQ(thalweg_material_name(THALWEG_MATERIAL_GRANITE + 1), nullptr);
}

TEST_F(Library, ACoarseAnswerComesAtOnceAndPrefetchReadiesTheFineOne) {
    float coarse_m = NAN;
    ASSERT_TRUE(world.coarse_height(520, 520, coarse_m));
    EXPECT_FALSE(world.chunk_ready(8, 8));
    std::int32_t whole = 0;
    ASSERT_TRUE(world.prefetch(520, 520, 64, &whole));
    EXPECT_EQ(whole, 1);
    EXPECT_TRUE(world.chunk_ready(8, 8));
    const std::uint64_t tiles = world.cache_use().tiles_read;
    EXPECT_NEAR(height(520, 520), coarse_m, 10);
    height(521, 530);
    EXPECT_EQ(world.cache_use().tiles_read, tiles);
    EXPECT_EQ(world.cache_use().chunks_made, 1U);

    ASSERT_TRUE(world.set_cache(20'000));
    ASSERT_TRUE(world.prefetch(520, 520, 1e300, &whole));
    EXPECT_EQ(whole, 0);
}

TEST_F(Library, ARayStopsWhereItFirstMeetsTheGround) {
    runtime::Hit hit;
    ASSERT_TRUE(world.cast_ray(ray_from({0, 0, world.facts().highest_m + 400}, {1, 1, 0}), hit));
    EXPECT_EQ(hit.found, 0);
    EXPECT_EQ(world.cache_use().chunks_made, 0U);

    std::mt19937 random(1);
    const auto between = [&](double lo, double hi) { return lo + (hi - lo) * (random() % 10000) / 10000; };
    int hits = 0;
    for (int k = 0; k < 300; ++k) {
        // Some run along the lattice, and some along the borders of chunks.
        const double x_m = k % 5 == 0 ? 64 * (k % 17) : between(0, 1024);
        const double y_m = between(0, 1024);
        const std::array way{k % 10 == 0 ? 0 : between(-1, 1), k % 7 == 0 ? 0 : between(-1, 1),
                             between(-0.3, 0.03)};
        runtime::Ray ray = ray_from({x_m, y_m, height(x_m, y_m) + (k % 2 == 0 ? 1.7 : 60)}, way);
        ASSERT_TRUE(world.cast_ray(ray, hit));
        const double length = std::hypot(way[0], way[1], way[2]);
        for (double step = 0; hit.found == 0 || step / 2 < hit.distance_m; ++step) {
            const auto at = [&](int axis) { return ray.origin_m[axis] + step / 2 * way[axis] / length; };
            if (std::min(at(0), at(1)) < 0 || std::max(at(0), at(1)) > 1024 || at(2) > 2000) break;
            ASSERT_GT(at(2), height(at(0), at(1)) - 1e-3) << k;
        }
        if (hit.found == 0) continue;
        ++hits;
        ASSERT_NEAR(hit.position_m[2], height(hit.position_m[0], hit.position_m[1]), 1e-3) << k;
        ray.max_distance_m = hit.distance_m - 0.01;
        ASSERT_TRUE(world.cast_ray(ray, hit));
        ASSERT_EQ(hit.found, 0) << k;
    }
    EXPECT_GT(hits, 100);
    EXPECT_LT(hits, 300);

    ASSERT_TRUE(world.cast_ray(ray_from({500, 500, -900}, {1e300, 0, 1e300}), hit));
    EXPECT_EQ(hit.found, 1);
    EXPECT_EQ(hit.distance_m, 0);
}

void expect_status(const runtime::Status& status, thalweg_status code, const std::string& words) {
    EXPECT_EQ(status.code(), code) << words;
    EXPECT_NE(std::string(status.message()).find(words), std::string::npos) << status.message();
}

TEST_F(Library, EveryCallAtAPlaceRefusesABadOne) {
    float number = 0;
    std::array<float, 3> normal{};
    runtime::Column column{};
    thalweg_material material = 0;
    runtime::Region region;
    runtime::Hit hit;
    const auto expect_all = [&](const runtime::World& in, double x, double y, int code, const char* words) {
        for (const runtime::Status& status :
             {in.height(x, y, number), in.normal(x, y, normal), in.column(x, y, column),
              in.water(x, y, number), in.material(x, y, 0, material), in.region(x, y, region),
              in.coarse_height(x, y, number), in.prefetch(x, y, 1),
              in.cast_ray(ray_from({x, y, 0}, {0, 0, -1}), hit)}) {
            expect_status(status, code, words);
        }
    };
    expect_all(world, 1024, 1024, THALWEG_OK, "");
    expect_all(runtime::World(), 5, 5, THALWEG_BAD_ARGUMENT, "world is null");
    for (const double bad : {std::nan(""), HUGE_VAL, -HUGE_VAL}) {
        expect_all(world, bad, 5, THALWEG_BAD_ARGUMENT, "must be finite");
        expect_all(world, 5, bad, THALWEG_BAD_ARGUMENT, "must be finite");
        for (const runtime::Status& status : {world.material(5, 5, bad, material), world.prefetch(5, 5, bad),
                                              world.column_materials(column, bad, 1, &material, 1),
                                              world.column_materials(column, 0, bad, &material, 1),
                                              world.cast_ray(ray_from({5, 5, bad}, {0, 0, 1}), hit),
                                              world.cast_ray(ray_from({5, 5, 5}, {0, bad, 1}), hit)}) {
            expect_status(status, THALWEG_BAD_ARGUMENT, "must be finite");
        }
    }
    for (const double far : {-0.001, 1024.001, 1e300}) {
        expect_all(world, far, 5, THALWEG_OUTSIDE_WORLD, "(0, 0) to (1024, 1024) m");
        expect_all(world, 5, far, THALWEG_OUTSIDE_WORLD, "outside the world");
    }
    expect_status(world.cast_ray(ray_from({5, 5, 5}, {0, 0, 0}), hit), THALWEG_BAD_ARGUMENT, "direction");
}

TEST_F(Library, NullPointersAndShortBuffersAreRefused) {
    thalweg_world* w = world.get();
    thalweg_world* none = w;
    const runtime::Ray ray;
    runtime::Hit hit;
    const runtime::Column column{};
    runtime::Window window;
    window.width = window.height = 10;
    std::vector<float> room(THALWEG_CHUNK_COLUMNS);
    for (const thalweg_status status : {thalweg_world_open(nullptr, nullptr, &none, nullptr),
                                        thalweg_world_open("a", nullptr, nullptr, nullptr),
                                        thalweg_world_facts(w, nullptr, nullptr),
                                        thalweg_world_read_chunk(w, 0, 0, nullptr, nullptr),
                                        thalweg_world_column_materials(w, nullptr, 0, 1, nullptr, 1, nullptr),
                                        thalweg_world_column_materials(w, &column, 0, 1, nullptr, 1, nullptr),
                                        thalweg_world_read_heights(w, nullptr, room.data(), 100, nullptr),
                                        thalweg_world_read_heights(w, &window, nullptr, 100, nullptr),
                                        thalweg_world_height(w, 0, 0, nullptr, nullptr),
                                        thalweg_world_normal(w, 0, 0, nullptr, nullptr),
                                        thalweg_world_column(w, 0, 0, nullptr, nullptr),
                                        thalweg_world_water(w, 0, 0, nullptr, nullptr),
                                        thalweg_world_material(w, 0, 0, 0, nullptr, nullptr),
                                        thalweg_world_cast_ray(w, nullptr, &hit, nullptr),
                                        thalweg_world_cast_ray(w, &ray, nullptr, nullptr),
                                        thalweg_world_region(w, 0, 0, nullptr, nullptr),
                                        thalweg_world_coarse_height(w, 0, 0, nullptr, nullptr),
                                        thalweg_world_chunk_ready(w, 0, 0, nullptr, nullptr),
                                        thalweg_world_cache_use(w, nullptr, nullptr),
                                        thalweg_world_set_cache(nullptr, 0, nullptr)}) {
        EXPECT_EQ(status, THALWEG_BAD_ARGUMENT);
    }
    EXPECT_EQ(none, nullptr);
    thalweg_world_close(none);

    runtime::ChunkBuffers buffers;
    expect_status(world.read_chunk(0, 0, buffers), THALWEG_BAD_ARGUMENT, "null");
    buffers.water_m = room.data();
    buffers.count = THALWEG_CHUNK_COLUMNS - 1;
    expect_status(world.read_chunk(0, 0, buffers), THALWEG_SHORT_BUFFER, "count is 4095, and 4096");
    buffers.skirted_m = room.data();
    buffers.skirted_count = ++buffers.count;
    expect_status(world.read_chunk(0, 0, buffers), THALWEG_SHORT_BUFFER, "4489");
    for (const int far : {-1, kAlong, INT32_MAX, INT32_MIN}) {
        expect_status(world.read_chunk(far, 0, buffers), THALWEG_OUTSIDE_WORLD, "to (15, 15)");
        expect_status(world.read_chunk(0, far, buffers), THALWEG_OUTSIDE_WORLD, "to (15, 15)");
    }

    expect_status(world.read_heights(window, room.data(), 99), THALWEG_SHORT_BUFFER, "100 are needed");
    window.stride = SIZE_MAX;
    expect_status(world.read_heights(window, room.data(), 100), THALWEG_SHORT_BUFFER, "stride");
    window.stride = 0;
    for (const int far : {-10, 1025, INT32_MAX, INT32_MIN}) {
        window.y = far;
        expect_status(world.read_heights(window, room.data(), 100), THALWEG_OUTSIDE_WORLD, "outside");
    }
    window.y = -5;
    window.lod = 30;
    EXPECT_TRUE(world.read_heights(window, room.data(), 100));
    window.lod = 31;
    expect_status(world.read_heights(window, room.data(), 100), THALWEG_BAD_ARGUMENT, "0 to 30");
}

TEST_F(Library, StructsFromOlderAndNewerHeadersWork) {
    runtime::Facts older;
    older.struct_size = offsetof(thalweg_facts, height_m);
    older.height_m = -1;
    ASSERT_EQ(thalweg_world_facts(world.get(), &older, nullptr), THALWEG_OK);
    EXPECT_EQ(older.width_m, 1024);
    EXPECT_EQ(older.height_m, -1);

    struct {
        thalweg_world_desc known = THALWEG_WORLD_DESC_INIT;
        std::uint64_t weather = 0;
    } newer;
    newer.known.struct_size = sizeof(newer);
    EXPECT_TRUE(world.open(folder.c_str(), newer.known));
    newer.weather = 1;
    expect_status(world.open(folder.c_str(), newer.known), THALWEG_UNSUPPORTED, "Update the library");
    expect_status(world.open(folder.c_str(), thalweg_world_desc{}), THALWEG_BAD_ARGUMENT, "_INIT");
    runtime::WorldDesc desc;
    desc.simd = 99;
    expect_status(world.open(folder.c_str(), desc), THALWEG_UNSUPPORTED, "simd");
}

TEST_F(Library, ADamagedOrNewerWorldGivesAStatusOrTheSameGround) {
    const std::string sound = bytes_of(world, 8 * kAlong + 8);
    const auto chunk = std::make_unique<Chunk>();
    int refusals = 0;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
        if (!entry.is_regular_file()) continue;
        const std::string whole = read_bytes(entry);
        std::string corrupt = whole;
        for (std::size_t at = whole.size() / 8; at < whole.size(); at += 11) corrupt[at] ^= 0x55;
        for (const std::string& bytes : {whole.substr(0, whole.size() / 2), std::string(), corrupt}) {
            write_bytes(entry, bytes);
            runtime::World opened;
            runtime::Status status = opened.open(folder.c_str());
            if (status) status = opened.read_chunk(8, 8, *chunk);
            if (status) {
                EXPECT_EQ(
                    sound.compare(0, sound.size(), reinterpret_cast<const char*>(chunk.get()), sound.size()),
                    0)
                    << entry;
            } else {
                expect_status(status, THALWEG_DAMAGED_WORLD, entry.path().filename());
                ++refusals;
            }
        }
        write_bytes(entry, whole);
    }
    EXPECT_GE(refusals, 9);

    expect_status(world.open((here / "nowhere").c_str()), THALWEG_MISSING_WORLD, "nowhere");
    expect_status(world.open(std::string(5000, 'x').c_str()), THALWEG_MISSING_WORLD, "xxx");
    std::string meta = read_bytes(folder / "meta.json");
    meta.insert(meta.find_first_of("0123456789", meta.find("\"format")), "9");
    write_bytes(folder / "meta.json", meta);
    expect_status(world.open(folder.c_str()), THALWEG_NEWER_WORLD, "île du nord/meta.json");
}

}  // namespace
}  // namespace thalweg::test
