// What holds for every family: the same bits, no seams, and the stored world underneath.
#include <gtest/gtest.h>

#include <cstring>
#include <map>

#include "chunk/grounds.hpp"
#include "chunk/warp.hpp"
#include "detail/detailer.hpp"
#include "pipeline/detail_stage.hpp"
#include "pipeline/load_manifest.hpp"

namespace thalweg {
namespace {

using test::Mosaic;

MemoryChunkSource generate(const std::string& preset, std::vector<Assignment> assignments, DetailMode mode) {
    RunLog log;
    const World world =
        make_world({}, load_manifest({.preset = preset, .assignments = std::move(assignments)}), log);
    const Manifest& manifest = world.manifest;
    const Frame& frame = world.final_grid;
    const ChunkSettings settings{manifest.seed, frame, world.statistics.extent.elevation_m};
    const DetailSource ground = detail_source(manifest, world.geology, world.waters, {});
    Grid<std::uint16_t> samples(frame);
    DetailScratch scratch;
    Detailer(ground, frame, {}, Seed(manifest.seed), mode)
        .stream({}, {0, 0, frame.width, frame.height}, scratch,
                [&](const SampleWindow& strip, const DetailMaps& maps) {
                    for (int y = strip.y; y < strip.end_y(); ++y) {
                        const std::size_t first =
                            static_cast<std::size_t>(y - maps.window.y) * maps.window.width +
                            (strip.x - maps.window.x);
                        HeightSteps(settings.elevation_m)(
                            std::span(maps.height_m).subspan(first, strip.width), &samples(strip.x, y));
                    }
                });
    const Geology& geology = world.geology;
    return {
        Surveyor({}, settings,
                 {ground, geology.field("exposure"), geology.field("aridity"), geology.field("glaciation")}),
        std::move(samples)};
}

/// 3 km of eroded island, with its detail.
MemoryChunkSource island() {
    return generate("default", {{"vertices_per_side", "1537"}, {"edition", "1"}}, DetailMode::full);
}

/// A cylinder of 1000 m, which is no whole number of chunks. From north to south it has a mountain, a desert,
/// a marsh with a lake and a river, and the sea. Everything crosses the seam.
test::Ground cylinder() {
    const auto wave = [](double x, int times) { return math::sin(2 * math::kPi * times * x / 1000); };
    test::Ground ground{.width_m = 1000, .length_m = 3400, .wraps = true, .drainage_area_m2 = 1e6};
    const auto plain_m = [](double y) { return 0.006 * (3200 - y); };
    ground.height_m = [=](double x, double y) {
        const double foot_m = std::max(400 + 40 * wave(x, 3) - y, 0.0);
        const double pond = math::bump(math::hypot(std::min(x, 1000 - x), y - 2400) / 70);
        return plain_m(y) + foot_m * foot_m / 500 - 3 * pond;
    };
    ground.aridity = [](double, double y) { return math::smoothstep(1600.0, 1400.0, y); };
    ground.waters.reaches = {{.id = 0}, {.id = 1, .downstream = 0, .ends = ReachEnd::river}};
    for (int step = -50; step <= 50; ++step) {
        const Vec2 at_m{8.0 * step - 4, 2900 + 6.0 * step + 20 * wave(8.0 * step, 6)};
        const double bed_m = plain_m(2900 + 6.0 * step) - 1;
        if (step <= 0) ground.waters.reaches[1].points.push_back({at_m + Vec2{1000, 0}, bed_m, 9, 0.8});
        if (step >= 0) ground.waters.reaches[0].points.push_back({at_m, bed_m, 9, 0.8});
    }
    Ring shore;
    for (int k = 0; k < 40; ++k) shore.push_back(Vec2{0, 2400} + Vec2::heading(-k * math::kPi / 20) * 60);
    ground.waters.lakes = {{.level_m = 4.2, .shore = {{shore}}}};
    return ground;
}

bool same(const VoxelColumn& a, const VoxelColumn& b) {
    const auto parts = [](const VoxelColumn& c) {
        return std::tie(c.height_m, c.water_m, c.family, c.cover, c.soil, c.soil_m, c.bed_lift_m);
    };
    return parts(a) == parts(b);
}

TEST(Warp, AndItsSeedsArePinned) {
    EXPECT_EQ(chunk_seed(7).bits(), 0x745dc57f96bb6de1U);
    EXPECT_EQ(chunk_seed(-1)["rivers"][12].bits(), 0x41148a4152243dafU);
    const auto bits = [](Vec2 shift_m) { return fingerprint(std::array{shift_m.x, shift_m.y}); };
    EXPECT_EQ(bits(Warp(7, 0).at({0.25, -3})), 0x744527f651a6b20eU);
    EXPECT_EQ(bits(Warp(7, 0).at({9876543.21, 54321})), 0xfeac5ce61e6bcfc9U);
    EXPECT_EQ(bits(Warp(8, 1000).at({999.5, 77})), 0xc413f68227ff6a9dU);
}

TEST(Warp, IsSmoothAndReachesEightToTwelveMetres) {
    const Warp warp(7, 1000);
    double furthest_m = 0;
    for (int k = 0; k < 20000; ++k) {
        const Vec2 at_m{Seed(k)["x"].uniform(0, 1000), Seed(k)["y"].uniform(0, 9000)};
        const Vec2 shift_m = warp.at(at_m);
        furthest_m = std::max(furthest_m, shift_m.length());
        ASSERT_LT((warp.at(at_m + Vec2{0.01, 0}) - shift_m).length(), 0.015);
        ASSERT_LT((warp.at(at_m + Vec2{1000, 0}) - shift_m).length(), 1e-9);
    }
    EXPECT_GT(furthest_m, 8);
    EXPECT_LT(furthest_m, Warp::kReachM);
}

TEST(Chunks, AreTheSameAloneInAnyOrderAndAtEverySimdLevel) {
    const MemoryChunkSource source = test::survey(cylinder());
    constexpr int kCount = 3 * 54;
    const auto chunk = std::make_unique<Chunk>();
    const auto make = [&](int k, ChunkScratch& scratch) {
        make_chunk(source.world, source, k % 3 - 1, k / 3, scratch, *chunk);
        return fingerprint(*chunk);
    };
    std::vector<std::uint64_t> alone;
    for (int k = 0; k < kCount; ++k) {
        ChunkScratch fresh;
        alone.push_back(make(k, fresh));
    }
    for (const Simd level : supported_simd_levels()) {
        ChunkScratch scratch(level);
        for (int turn = 0; turn < kCount; ++turn) {
            const int k = turn * 71 % kCount;
            ASSERT_EQ(make(k, scratch), alone[k]) << simd_name(level) << ' ' << k;
        }
    }
    EXPECT_EQ(fingerprint(alone), 0xdbdc5452e8e3324bU);
}

TEST(Chunks, RepeatRoundACylinderThatIsNoWholeNumberOfThem) {
    const MemoryChunkSource source = test::survey(cylinder());
    const Mosaic seam(source, {-2, 0, 4, 54});
    const Mosaic next_turn(source, {13, 0, 5, 54});
    const int shift = seam.west_m + 1000 - next_turn.west_m;
    EXPECT_EQ(seam.mean(0, [&](int x,
                               int y) { return !same(seam.columns(x, y), next_turn.columns(x + shift, y)); }),
              0);
    for (const Family family : {Family::open_water, Family::wetland, Family::dune_field, Family::scree,
                                Family::alpine_rock, Family::beach, Family::meandering_river}) {
        EXPECT_GT(seam.share(family), 0) << name_of(family);
    }
    EXPECT_EQ(seam.columns(128, 2400).water_m, 4.2F);

    const auto roughness = [&](int x) {
        double sum = 0;
        for (int y = 0; y < seam.columns.height(); ++y)
            sum += std::abs(seam.height_m(x - 1, y) - 2 * seam.height_m(x, y) + seam.height_m(x + 1, y));
        return sum;
    };
    EXPECT_NEAR(3 * roughness(128) / (roughness(122) + roughness(132) + roughness(138)), 1, 0.25);
}

TEST(Chunks, SkirtsEqualTheNeighbours) {
    const MemoryChunkSource source = island();
    const Mosaic all(source, {4, 14, 40, 16});
    ChunkScratch scratch;
    const auto chunk = std::make_unique<Chunk>();
    for (int k = 0; k < 38 * 14; ++k) {
        const int x = 1 + k % 38;
        const int y = 1 + k / 38;
        make_chunk(source.world, source, 4 + x, 14 + y, scratch, *chunk);
        int differ = 0;
        for (int j = -1; j <= kChunkSide + 1; ++j) {
            for (int i = -1; i <= kChunkSide + 1; ++i)
                differ +=
                    chunk->height_m(i, j) != all.height_m(x * kChunkSide + i, y * kChunkSide + j) ? 1 : 0;
        }
        ASSERT_EQ(differ, 0) << x << ' ' << y;
    }
}

TEST(Chunks, KeepToTheStoredHeightsAndShowNoSquares) {
    const MemoryChunkSource source = island();
    const Mosaic all(source, {4, 4, 40, 40});
    std::map<Family, std::pair<double, int>> squares;
    for (int y = 0; y < all.columns.height(); y += 2) {
        for (int x = 0; x < all.columns.width(); x += 2) {
            const int sample = source.all_samples((all.west_m + x) / 2, (all.north_m + y) / 2);
            auto& [sum, count] = squares[all.columns(x, y).family];
            sum += math::square(all.height_m(x, y) - source.world.settings.elevation_m.at(sample / 65535.0));
            ++count;
        }
    }
    EXPECT_GE(squares.size(), 7U);
    for (const auto& [family, each] : squares)
        EXPECT_LT(std::sqrt(each.first / each.second), 1) << name_of(family);

    // For the lines `offset` past each multiple of `apart_m`, both ways: the mean step, curvature, and share
    // of changes of family. Even offsets compare like with like, since stored samples are 2 m apart.
    const auto across = [&](double apart_m, int offset) {
        std::array<double, 3> sums{};
        const int side = all.columns.width();
        for (int line = 0; line * apart_m < all.west_m + side; ++line) {
            const int at = 2 * static_cast<int>(line * apart_m / 2) + offset - all.west_m;
            if (at - offset < 32 || at - offset > side - 32) continue;
            for (int k = 0; k < 2 * side; ++k) {
                const auto column = [&](int d) -> auto& {
                    return k < side ? all.columns(at + d, k) : all.columns(k - side, at + d);
                };
                sums[0] += std::abs(column(0).height_m - column(-1).height_m);
                sums[1] += std::abs(column(1).height_m - 2 * column(0).height_m + column(-1).height_m);
                sums[2] += column(0).family != column(-1).family ? 1 : 0;
            }
        }
        return sums;
    };
    // Regions are interpolated between their middles, and end halfway.
    for (const auto& [apart_m, slack] : {std::pair{64.0, 0.04}, {source.world.regions.cell_m / 2, 0.12}}) {
        const auto on = across(apart_m, 0);
        std::array<double, 3> off{};
        for (const int offset : {-10, -4, 4, 10}) {
            const auto sums = across(apart_m, offset);
            for (int k = 0; k < 3; ++k) off[k] += sums[k] / 4;
        }
        for (int k = 0; k < 3; ++k) {
            RecordProperty(std::to_string(static_cast<int>(apart_m)) + "_" + std::to_string(k),
                           std::to_string(on[k] / off[k]));
            EXPECT_NEAR(on[k] / off[k], 1, k == 2 ? 2.5 * slack : slack) << apart_m << ' ' << k;
        }
    }
}

TEST(Families, AllOccurInPresetsAndForbiddenPairsNeverTouch) {
    std::array<int, kFamilies> columns{};
    std::array<std::array<bool, kFamilies>, kFamilies> met{};
    ChunkScratch scratch;
    const auto chunk = std::make_unique<Chunk>();
    for (const char* preset : {"lowlands", "fjords", "desert"}) {
        const MemoryChunkSource source = generate(preset, {{"size", "1793"}}, DetailMode::upsampled);
        const int side = static_cast<int>(source.world.settings.base.extent_x_m()) / kChunkSide;
        for (int k = 0; k < side * side; k += 23) {
            make_chunk(source.world, source, k % side, k / side, scratch, *chunk);
            for (int i = 0; i < kChunkColumns - kChunkSide - 1; ++i) {
                const auto own = static_cast<int>(chunk->family[i]);
                ++columns[own];
                if (i % kChunkSide == 0 || i % kChunkSide == kChunkSide - 1) continue;
                for (const int step : {1, kChunkSide - 1, kChunkSide, kChunkSide + 1})
                    met[own][static_cast<int>(chunk->family[i + step])] = true;
            }
        }
    }
    for (int a = 0; a < kFamilies; ++a) {
        const auto one = static_cast<Family>(a);
        EXPECT_GT(columns[a], 500) << name_of(one);
        for (int b = 0; b < kFamilies; ++b) {
            const auto other = static_cast<Family>(b);
            EXPECT_TRUE(!met[a][b] || may_meet(one, other)) << name_of(one) << ' ' << name_of(other);
        }
    }
}

TEST(Chunks, CanBeMadeFromAnyBytesAndPastTheEdges) {
    MemoryChunkSource source = test::survey(cylinder());
    std::uint64_t state = 0;
    const auto spoil = [&](auto& records, std::uint64_t one_in) {
        for (std::byte& byte : std::as_writable_bytes(std::span(records.data(), records.size()))) {
            state = mix(state);
            if (state % one_in == 0) byte = static_cast<std::byte>(state >> 32);
        }
    };
    spoil(source.all_sites, 3);
    spoil(source.world.profiles, 1);
    for (std::vector<RiverNode>& tile : source.all_rivers) spoil(tile, 20);
    for (const SampleWindow& window : {SampleWindow{-2, -2, 4, 58}, {1 << 24, -(1 << 24), 1, 1}}) {
        for (const VoxelColumn& column : Mosaic(source, window).columns) {
            ASSERT_TRUE(std::isfinite(column.height_m) && static_cast<int>(column.family) < kFamilies &&
                        static_cast<int>(column.cover) < kMaterials &&
                        static_cast<int>(column.soil) < kMaterials);
        }
    }
}

}  // namespace
}  // namespace thalweg
