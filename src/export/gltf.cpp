// world.glb and its coarser copies. See docs/export-gltf.md.
#include <fmt/core.h>

#include <deque>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "export/gltf_file.hpp"
#include "export/mesh_textures.hpp"
#include "export/names.hpp"
#include "export/targets.hpp"
#include "pipeline/memory.hpp"
#include "render/jpeg.hpp"

namespace thalweg {
namespace {

constexpr int kLevels = 3;
/// Each level's error, in `--max-error`s. Its textures have half the pixels of the last each way.
constexpr std::array<float, kLevels> kLoosenings{1, 4, 16};
constexpr std::array<const char*, kLevels> kFileNames{"world.glb", "world_lod1.glb", "world_lod2.glb"};
/// Land takes about two bytes a sample, so more than this cannot be expected to fit in one file.
constexpr double kMostSamples = 0x1p31;
/// Of a tile at work, if every sample becomes a vertex.
constexpr double kTileBytes = 100e6;
constexpr const char* kSmaller = "Export a --window, or fewer samples with --size";

/// A tile as it goes into one level's file.
struct PackedTile {
    PackedMesh ground, sea, lakes;
    std::string colour_jpeg, normal_jpeg;
};

struct LevelTally {
    double max_error_m = 0;
    /// Of the ground.
    std::size_t triangles = 0;
    std::uint64_t bytes = 0;
};

ExportGrid choose_grid(const Frame& frame, const ExportOptions& options) {
    const int longer = std::max(frame.width, frame.height);
    const int size = options.size.value_or(longer);
    if (size < 2 || std::min(frame.width, frame.height) < 2)
        throw InputError("a mesh needs 2 samples or more each way. Give a larger --size or --window.");
    if (size == longer) return ExportGrid::of(frame);
    const auto scaled = [&](int samples) {
        return std::max(2, static_cast<int>(std::lround((samples - 1.0) * (size - 1) / (longer - 1))) + 1);
    };
    return ExportGrid::over(frame, scaled(frame.width), scaled(frame.height));
}

/// How many tiles to work on at once. It changes no byte of the result.
int tiles_at_once(const Context& ctx, const ExportGrid& grid) {
    if (static_cast<double>(grid.width) * grid.height > kMostSamples) {
        throw InputError(
            fmt::format("{} x {} samples are too many for a .glb, which holds 4 GiB at most. {}.", grid.width,
                        grid.height, kSmaller));
    }
    // The source's band takes about as much again as the rows that are held here.
    const double rows_bytes = 2 * mesh_stream_bytes(grid);
    const MemoryLimit limit = memory_limit();
    if (rows_bytes + kTileBytes > limit.bytes) {
        throw InputError(fmt::format(
            "a mesh {} samples wide needs about {:.2f} GB, but {} allows {:.2f} GB. {}.", grid.width,
            (rows_bytes + kTileBytes) / 1e9, limit.set_by, limit.bytes / 1e9, kSmaller));
    }
    return static_cast<int>(std::min(8.0 * ctx.threads(), (limit.bytes - rows_bytes) / kTileBytes));
}

/// A little under the bound, which must still hold once positions and heights are rounded to floats. Unless
/// that costs over a tenth of it, it holds against the rounded heights of height.png too.
float aim_of(double max_error_m, const ExportFacts& facts) {
    if (!(max_error_m >= 0.001 && max_error_m <= 1e6))
        throw InputError(fmt::format("--max-error is {}. Give metres, from 0.001 to 1000000.", max_error_m));
    const double largest_m = std::max({facts.frame.extent_x_m(), facts.frame.extent_y_m(),
                                       std::abs(facts.elevation_m.lo), std::abs(facts.elevation_m.hi)});
    const double half_step_m = (facts.elevation_m.hi - facts.elevation_m.lo) / 65535 / 2;
    const double margin_m = 0x1p-22 * largest_m + std::min(half_step_m, max_error_m / 10);
    return static_cast<float>(std::max(max_error_m / 2, 0.999 * max_error_m - margin_m));
}

std::array<PackedTile, kLevels> pack_tile(Simd simd, const MeshTile& tile, const MeshWaters& waters,
                                          float aim_m, std::int64_t seed) {
    const TileWater water = waters.lay(tile);
    std::array<Grid<float>, kLevels> tolerances_m;
    for (int level = 0; level < kLevels; ++level)
        tolerances_m[level] = ground_tolerances(tile, water, aim_m, kLoosenings[level]);
    const Triangulation mesh = triangulate(tile.height_m, tolerances_m);
    const SurfaceMesh vertices = ground_vertices(tile, mesh.points);
    const Grid<Colour> colours = paint_tile(simd, tile, water, seed);

    std::array<PackedTile, kLevels> packed;
    for (int level = 0; level < kLevels; ++level) {
        const std::vector<std::uint32_t>& triangles = mesh.levels[level];
        const StillWater still = waters.flood(water, mesh.points, vertices, triangles);
        const int step = 1 << level;
        constexpr JpegStyle kStyle{.quality = 90, .sharp_hue = true};
        packed[level] = {
            // world.glb has the coarser levels' triangles too.
            PackedMesh::of(vertices, std::span(mesh.levels).subspan(level, level == 0 ? kLevels : 1), true),
            PackedMesh::of(still.sea), PackedMesh::of(still.lakes),
            level == 0 ? to_jpeg(colours, kStyle) : to_jpeg(thin_out(colours, step), kStyle),
            to_jpeg(bake_normals(tile, mesh.points, vertices.normals, triangles, step), kStyle)};
    }
    return packed;
}

std::string instructions(const ExportFacts& facts, const ExportGrid& grid, std::span<const LevelTally> levels,
                         std::span<const Colour> colours) {
    const double east_m = facts.frame.extent_x_m();
    const double south_m = facts.frame.extent_y_m();
    std::string text = fmt::format(
        "# {} as glTF\n\n"
        "Import **one** of these files. Each is the whole world, with its textures, and needs no scaling.\n\n"
        "| File | Furthest from any sample | Triangles of ground | Size |\n|---|---|---|---|\n",
        markdown_code(facts.level));
    for (int level = 0; level < kLevels; ++level) {
        text +=
            fmt::format("| `{}` | {:g} m | {} | {:.1f} MB |\n", kFileNames[level], levels[level].max_error_m,
                        levels[level].triangles, static_cast<double>(levels[level].bytes) / 1e6);
    }
    text += fmt::format(
        "\n## Where it lies\n\n"
        "Units are metres. The origin is the **north-west corner**, at height 0. The sea is at {sea:g} m.\n\n"
        "| | East, 0 to {east:.2f} | South, 0 to {south:.2f} | Up | To centre it, move the top node to |\n"
        "|---|---|---|---|---|\n"
        "| glTF, Godot, three.js | +X | +Z | +Y | ({west:.2f}, 0, {north:.2f}) |\n"
        "| Blender | +X | -Y | +Z | ({west:.2f}, {half:.2f}, 0) |\n\n"
        "## Blender\n\n"
        "1. File > Import > glTF 2.0, and choose `world.glb`.\n"
        "2. Press N, and under View set Clip Start to 1 m and End to {clip:.0f} m. Do the same for the "
        "camera.\n"
        "3. Press Home to frame the world, and choose Material Preview to see its colours.\n\n"
        "Debian 12's Blender 3.4 stops at `numpy.bool` on any file with normals. There, set Shading to "
        "Smooth\n"
        "Shading in the import dialog.\n\n"
        "## Levels of detail\n\n"
        "The ground is {across} x {down} tiles, named `Ground_COLUMN_ROW` from the north-west. A tile of any "
        "level\n"
        "meets its neighbours of any level without a crack, so make each tile's LOD group from the three "
        "files.\n"
        "Only `world.glb` has the rivers as meshes; the others have them in their textures.\n\n"
        "For a loader of your own, `world.glb` holds the coarser meshes too. No node draws them: a tile's "
        "node\n"
        "lists them in `extras.lod_meshes`, with their bounds in `extras.lod_errors_m`.\n\n"
        "## Colours\n\n| Layer | sRGB |\n|---|---|\n",
        fmt::arg("sea", facts.sea_level_m), fmt::arg("east", east_m), fmt::arg("south", south_m),
        fmt::arg("west", -east_m / 2), fmt::arg("north", -south_m / 2), fmt::arg("half", south_m / 2),
        fmt::arg("clip", 1000 * std::ceil(std::max(east_m, south_m) / 200)),
        fmt::arg("across", mesh_tile_count(grid.width)), fmt::arg("down", mesh_tile_count(grid.height)));
    for (std::size_t layer = 0; layer < colours.size(); ++layer) {
        text += fmt::format("| {} | #{:02x}{:02x}{:02x} |\n", markdown_cell(facts.layers[layer]),
                            colours[layer].r, colours[layer].g, colours[layer].b);
    }
    return text;
}

ExportResult summarise(const Frame& frame, const ExportGrid& grid, std::span<const LevelTally> levels) {
    ExportResult result;
    if (grid.width != frame.width || grid.height != frame.height) {
        result.notes.push_back(fmt::format(
            "Resampled from {} x {} to {} x {} samples. --max-error is measured against the new ones.",
            frame.width, frame.height, grid.width, grid.height));
    }
    std::vector<Json> files;
    files.reserve(kLevels);
    for (int level = 0; level < kLevels; ++level) {
        files.push_back(Json::object({{"file", kFileNames[level]},
                                      {"max_error_m", levels[level].max_error_m},
                                      {"triangles", levels[level].triangles},
                                      {"bytes", levels[level].bytes}}));
    }
    result.figures =
        Json::object({{"samples", Json::array({grid.width, grid.height})},
                      {"tiles", Json::array({mesh_tile_count(grid.width), mesh_tile_count(grid.height)})},
                      {"levels", Json::array(std::move(files))}});
    return result;
}

}  // namespace

ExportResult export_gltf(const Context& ctx, const ExportSource& source, const ExportOptions& options,
                         const StagedFolder& folder) {
    const ExportFacts& facts = source.facts();
    const ExportGrid grid = choose_grid(facts.frame, options);
    const float aim_m = aim_of(options.max_error_m, facts);
    const int batch = tiles_at_once(ctx, grid);
    const std::vector<Instance> instances = source.instances(ctx);
    if (!instances.empty()) write_instance_glb(folder.file("scatter.glb"), instances);
    const ExportVectors vectors = source.vectors();
    const MeshWaters waters(vectors.waters, facts, grid);
    std::vector<Colour> colours(facts.layers.size());
    std::ranges::transform(facts.layers, colours.begin(), natural_colour);

    std::vector<double> errors_m(kLevels);
    for (int level = 0; level < kLevels; ++level) errors_m[level] = options.max_error_m * kLoosenings[level];
    std::deque<GlbFile> files;
    for (int level = 0; level < kLevels; ++level) {
        files.emplace_back(folder.file(kFileNames[level]), facts.level,
                           std::vector(errors_m.begin() + level, errors_m.end()));
    }
    files[0].add_water(WaterKind::rivers, "all", PackedMesh::of(waters.rivers()));

    std::array<LevelTally, kLevels> levels;
    const auto add_tile = [&](int column, int row, const std::array<PackedTile, kLevels>& tile) {
        const std::string place = fmt::format("{}_{}", column, row);
        for (int level = 0; level < kLevels; ++level) {
            const PackedTile& own = tile[level];
            files[level].add_ground(place, own.ground, own.colour_jpeg, own.normal_jpeg);
            files[level].add_water(WaterKind::sea, place, own.sea);
            files[level].add_water(WaterKind::lakes, place, own.lakes);
            levels[level].triangles += own.ground.triangles();
            if (files[level].bytes() <= kLargestGlbBytes) continue;
            throw InputError(fmt::format(
                "{} passed 4 GiB, the most that the format holds, in row {} of {} of its tiles. {}, or allow "
                "a "
                "--max-error above {:g}.",
                kFileNames[level], row + 1, mesh_tile_count(grid.height), kSmaller, options.max_error_m));
        }
    };
    const int across = mesh_tile_count(grid.width);
    stream_mesh_tiles(ctx, source, grid, colours, [&](int row, const std::function<MeshTile(int)>& cut) {
        for (int first = 0; first < across; first += batch) {
            const int count = std::min(batch, across - first);
            std::vector<std::array<PackedTile, kLevels>> tiles(count);
            parallel_for(ctx, count, [&](int i) {
                tiles[i] = pack_tile(ctx.simd, cut(first + i), waters, aim_m, facts.seed);
            });
            for (int i = 0; i < count; ++i) add_tile(first + i, row, tiles[i]);
        }
    });

    parallel_for(ctx, kLevels, [&](int level) {
        levels[level].max_error_m = errors_m[level];
        levels[level].bytes = files[level].finish();
    });
    ExportResult result = summarise(facts.frame, grid, levels);
    folder.write("IMPORT.md",
                 instructions(facts, grid, levels, colours) +
                     describe_instances(
                         instances,
                         "`scatter.glb` lies over any of the others. It needs a reader of "
                         "`EXT_mesh_gpu_instancing`. Blender makes an\nobject of each instance, so give it a "
                         "small `--window`. Replace the plain mesh of each kind with your own.",
                         result));
    return result;
}

}  // namespace thalweg
