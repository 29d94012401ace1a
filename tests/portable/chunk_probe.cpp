// A client of the C API, for scripts/prove-portable.
//   chunk_probe find WORLD                    for each family, "FAMILY X Y COLUMNS" of the chunk with most
//   chunk_probe every WORLD FAMILY X Y ...    a hash of each chunk, at every SIMD level of this machine
//   chunk_probe best WORLD FAMILY X Y ...     the same at the best level
//   chunk_probe sweep WORLD                   one hash of every sixth chunk of every sixth row
//   chunk_probe live WORLD                    a hash of erosion, edits and meshes, at every SIMD level
#include <thalweg/live.h>

#include <array>
#include <cinttypes>
#include <cstdio>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

using World = std::unique_ptr<thalweg_world, decltype(&thalweg_world_close)>;

constexpr std::array kLevels{"scalar", "sse4", "avx2", "avx512", "neon"};

/// Calls a function of the API, and throws its message if it fails.
template <class Function, class... Arguments>
void call(Function function, Arguments... arguments) {
    thalweg_error error;
    if (function(arguments..., &error) != THALWEG_OK) throw std::runtime_error(error.message);
}

/// Null if this machine lacks the level.
World open_world(const std::string& folder, int simd) {
    thalweg_world_desc desc = THALWEG_WORLD_DESC_INIT;
    desc.simd = simd;
    thalweg_world* world = nullptr;
    thalweg_error error;
    const thalweg_status status = thalweg_world_open(folder.c_str(), &desc, &world, &error);
    if (status != THALWEG_OK && status != THALWEG_UNSUPPORTED) throw std::runtime_error(error.message);
    return {world, thalweg_world_close};
}

/// FNV-1a, over values that have no padding.
struct Hash {
    std::uint64_t state = 0xcbf29ce484222325U;

    template <class... Values>
    void add(const Values&... values) {
        (add_bytes(&values, sizeof(values)), ...);
    }
    template <class Value>
    void add_all(const std::vector<Value>& values) {
        add_bytes(values.data(), values.size() * sizeof(Value));
    }
    void add_bytes(const void* bytes, std::size_t count) {
        for (std::size_t i = 0; i < count; ++i)
            state = (state ^ static_cast<const unsigned char*>(bytes)[i]) * 0x100000001b3U;
    }
};

/// The columns of a chunk, its skirt, and the voxels down from its diagonal.
void add_chunk(const thalweg_world* world, int x, int y, Hash& hash) {
    std::vector<thalweg_column> columns(THALWEG_CHUNK_COLUMNS);
    std::vector<float> skirted_m(THALWEG_SKIRTED_COLUMNS);
    thalweg_chunk_buffers buffers = THALWEG_CHUNK_BUFFERS_INIT;
    buffers.count = THALWEG_CHUNK_COLUMNS;
    buffers.columns = columns.data();
    buffers.skirted_m = skirted_m.data();
    buffers.skirted_count = skirted_m.size();
    call(thalweg_world_read_chunk, world, x, y, &buffers);
    hash.add_all(columns);
    hash.add_all(skirted_m);

    std::vector<thalweg_material> voxels(64);
    for (std::size_t i = 0; i < columns.size(); i += THALWEG_CHUNK_SIDE + 1) {
        call(thalweg_world_column_materials, world, &columns[i], columns[i].height_m - 28.0, 0.5,
             voxels.data(), voxels.size());
        hash.add_all(voxels);
    }
}

/// What the other queries say of a place in the chunk.
void add_queries(const thalweg_world* world, int x, int y, Hash& hash) {
    const double x_m = THALWEG_CHUNK_SIDE * x + 30.3;
    const double y_m = THALWEG_CHUNK_SIDE * y + 20.7;
    float height_m = 0;
    float coarse_m = 0;
    std::array<float, 3> normal{};
    thalweg_region region = THALWEG_REGION_INIT;
    call(thalweg_world_height, world, x_m, y_m, &height_m);
    call(thalweg_world_coarse_height, world, x_m, y_m, &coarse_m);
    call(thalweg_world_normal, world, x_m, y_m, normal.data());
    call(thalweg_world_region, world, x_m, y_m, &region);
    const thalweg_ray ray{sizeof(thalweg_ray), 0, {x_m, y_m, height_m + 9.0}, {0.3, 0.7, -1}, 25};
    thalweg_hit hit = THALWEG_HIT_INIT;
    call(thalweg_world_cast_ray, world, &ray, &hit);
    hash.add(height_m, coarse_m, normal, region, hit.distance_m, hit.normal, hit.column);

    std::vector<float> heights_m(64);
    for (int lod = 0; lod <= 6; ++lod) {
        const int across = THALWEG_CHUNK_SIDE >> lod;
        const thalweg_window window{sizeof(thalweg_window), lod, x * across, y * across, 8, 8, 0};
        call(thalweg_world_read_heights, world, &window, heights_m.data(), heights_m.size());
        hash.add_all(heights_m);
    }
}

void find_families(const std::string& folder) {
    const World world = open_world(folder, THALWEG_SIMD_BEST);
    thalweg_facts facts = THALWEG_FACTS_INIT;
    call(thalweg_world_facts, world.get(), &facts);
    std::vector<thalweg_family> families(THALWEG_CHUNK_COLUMNS);
    thalweg_chunk_buffers buffers = THALWEG_CHUNK_BUFFERS_INIT;
    buffers.count = THALWEG_CHUNK_COLUMNS;
    buffers.family = families.data();

    struct Place {
        int x, y, columns;
    };
    std::array<Place, 256> best{};
    // The last row and column may hang over the world's edge.
    for (int y = 0; y + 1 < facts.chunks_down; ++y) {
        for (int x = 0; x + 1 < facts.chunks_across; ++x) {
            call(thalweg_world_read_chunk, world.get(), x, y, &buffers);
            std::array<int, 256> columns{};
            for (const thalweg_family family : families) ++columns[family];
            for (std::size_t i = 0; i < best.size(); ++i) {
                // A chunk of one family would leave its border untried.
                const bool mixed = columns[i] <= THALWEG_CHUNK_COLUMNS * 9 / 10;
                if (mixed && columns[i] > best[i].columns) best[i] = {x, y, columns[i]};
            }
        }
    }
    for (thalweg_family i = 0; thalweg_family_name(i) != nullptr; ++i)
        std::printf("%s %d %d %d\n", thalweg_family_name(i), best[i].x, best[i].y, best[i].columns);
}

/// Returns false if this machine lacks the level.
bool hash_chunks(const std::string& folder, int simd, const std::vector<std::string>& places) {
    const World world = open_world(folder, simd);
    if (!world) return false;
    for (std::size_t i = 0; i + 2 < places.size(); i += 3) {
        const int x = std::stoi(places[i + 1]);
        const int y = std::stoi(places[i + 2]);
        Hash hash;
        add_chunk(world.get(), x, y, hash);
        add_queries(world.get(), x, y, hash);
        std::printf("%s %016" PRIx64 " %s\n", places[i].c_str(), hash.state, kLevels.at(simd - 1));
    }
    return true;
}

void sweep(const std::string& folder) {
    const World world = open_world(folder, THALWEG_SIMD_BEST);
    thalweg_facts facts = THALWEG_FACTS_INIT;
    call(thalweg_world_facts, world.get(), &facts);
    Hash hash;
    // On a cylinder it starts west of the seam.
    for (int y = 0; y < facts.chunks_down; y += 6) {
        for (int x = -facts.wraps; x < facts.chunks_across; x += 6) add_chunk(world.get(), x, y, hash);
    }
    std::printf("%s %016" PRIx64 "\n", folder.c_str(), hash.state);
}

/// The highest of some places all over the world.
std::array<double, 3> find_summit(const thalweg_world* world) {
    thalweg_facts facts = THALWEG_FACTS_INIT;
    call(thalweg_world_facts, world, &facts);
    std::array<double, 3> summit{0, 0, -1e9};
    for (int y = 200; y + 200 < facts.height_m; y += 200) {
        for (int x = 200; x + 200 < facts.width_m; x += 200) {
            float height_m = 0;
            call(thalweg_world_coarse_height, world, x, y, &height_m);
            if (height_m > summit[2]) summit = {1.0 * x, 1.0 * y, height_m};
        }
    }
    return summit;
}

/// A storm over edits of every kind, and the meshes of two levels round them.
void hash_live(const std::string& folder, int simd) {
    const World world = open_world(folder, simd);
    if (!world) return;
    const std::array<double, 3> summit = find_summit(world.get());
    const thalweg_live_desc desc{sizeof(thalweg_live_desc), simd, 100, 1, 0};
    thalweg_live* live = nullptr;
    call(thalweg_live_open, world.get(), &desc, &live);
    call(thalweg_live_cover, live, summit[0], summit[1], nullptr);
    for (std::uint8_t k = 0; k < 9; ++k) {
        const auto third = static_cast<std::uint8_t>(k / 3);
        const auto rest = static_cast<std::uint8_t>(k % 3);
        thalweg_edit edit{sizeof(thalweg_edit),
                          rest,
                          third,
                          third,
                          THALWEG_MATERIAL_CLAY,
                          {summit[0] + 9 * k, summit[1], 0},
                          3,
                          {5, 2, 1},
                          25.0 * k,
                          2};
        float height_m = 0;
        call(thalweg_live_height, live, edit.centre_m[0], edit.centre_m[1], &height_m);
        edit.centre_m[2] = height_m;
        const thalweg_beat beat{sizeof(thalweg_beat), 0, 60, 3};
        call(thalweg_live_edit, live, &edit);
        call(thalweg_live_beat, live, &beat);
    }
    Hash hash;
    call(thalweg_live_hash, live, &hash.state);

    const thalweg_voxels_desc view{sizeof(thalweg_voxels_desc), 2, 0.5, 48};
    thalweg_voxels* voxels = nullptr;
    thalweg_frame frame = THALWEG_FRAME_INIT;
    call(thalweg_voxels_open, live, &view, &voxels);
    call(thalweg_voxels_set_focus, voxels, summit[0], summit[1]);
    call(thalweg_voxels_flush, voxels, &frame);
    for (std::size_t k = 0; k < frame.mesh_count; ++k) {
        const thalweg_mesh& mesh = frame.meshes[k];
        hash.add(mesh.block);
        hash.add_bytes(mesh.vertices, mesh.vertex_count * sizeof(thalweg_vertex));
        hash.add_bytes(mesh.indices, mesh.index_count * sizeof(std::uint32_t));
    }
    thalweg_voxels_close(voxels);
    thalweg_live_close(live);
    std::printf("%s %016" PRIx64 " %s\n", folder.c_str(), hash.state, kLevels.at(simd - 1));
}

/// The library throws and catches within itself, which some tool chains must be told to allow.
void expect_a_refusal(const std::string& folder) {
    thalweg_world* world = nullptr;
    if (thalweg_world_open((folder + "/nothing").c_str(), nullptr, &world, nullptr) != THALWEG_MISSING_WORLD)
        throw std::runtime_error("A missing world did not give its status.");
}

}  // namespace

int main(int argc, char** argv) {
    try {
        if (argc < 3) throw std::runtime_error("Usage: chunk_probe MODE WORLD [FAMILY X Y]...");
        const std::string mode = argv[1];
        expect_a_refusal(argv[2]);
        if (mode == "find") {
            find_families(argv[2]);
        } else if (mode == "live") {
            for (int simd = THALWEG_SIMD_NEON; simd >= THALWEG_SIMD_SCALAR; --simd) hash_live(argv[2], simd);
        } else if (mode == "sweep") {
            sweep(argv[2]);
        } else {
            for (int simd = THALWEG_SIMD_NEON; simd >= THALWEG_SIMD_SCALAR; --simd) {
                if (hash_chunks(argv[2], simd, {argv + 3, argv + argc}) && mode == "best") break;
            }
        }
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
