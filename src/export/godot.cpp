// Godot 4: the layout, import.json and IMPORT.md. See docs/export-godot.md.
#include "export/godot.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "core/embedded.hpp"
#include "core/error.hpp"
#include "export/mesh_textures.hpp"
#include "export/names.hpp"

namespace thalweg {

std::span<const EmbeddedFile> godot_files();

namespace {

constexpr int kLeastSamples = 33;
// Terrain3D's limits.
constexpr int kMostRegions = 32;
constexpr int kLargestRegion = 2048;
constexpr int kMostSamples = kMostRegions * kLargestRegion;
constexpr Range<double> kVertexSpacing{0.25, 100};
/// Half of what Godot allows, so that the import script holds 512 MB at most.
constexpr int kLargestPicture = 8192;

/// The least power of two from `least` to `most` that reaches `wanted`.
int power_of_two(int wanted, int least, int most) {
    return static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::clamp(wanted, least, most))));
}

Json layers_json(const ExportFacts& facts) {
    Json layers = Json::array();
    for (const std::string& name : facts.layers) {
        const Colour colour = natural_colour(name);
        layers.items.push_back(
            Json::object({{"name", name}, {"colour", Json::array({colour.r, colour.g, colour.b})}}));
    }
    return layers;
}

Json terrain3d_json(const GodotLayout& layout) {
    const int regions = layout.pictures.step / layout.region_size;
    Json pictures = Json::array();
    for (int row = 0; row < layout.pictures.rows; ++row) {
        for (int column = 0; column < layout.pictures.columns; ++column) {
            pictures.items.push_back(
                Json::object({{"first_region", Json::array({layout.first_region_x + column * regions,
                                                            layout.first_region_z + row * regions})},
                              {"height", terrain3d_name(layout, "height", column, row)},
                              {"control", terrain3d_name(layout, "control", column, row)}}));
        }
    }
    return Json::object({{"region_size", layout.region_size},
                         {"vertex_spacing", layout.grid.cell_x_m * layout.terrain3d_scale},
                         {"units_per_m", layout.terrain3d_scale},
                         {"pictures", pictures}});
}

Json hterrain_json(const GodotLayout& layout) {
    const Tiling& tiling = layout.hterrain;
    const double cell_m = layout.grid.cell_x_m;
    Json tiles = Json::array();
    for (int row = 0; row < tiling.rows; ++row) {
        for (int column = 0; column < tiling.columns; ++column) {
            const int west = column * tiling.step;
            const int north = row * tiling.step;
            Json splats = Json::array();
            for (int splat = 0; splat < layout.hterrain_splats; ++splat)
                splats.items.emplace_back(hterrain_splat_name(splat, column, row));
            tiles.items.push_back(Json::object(
                {{"x", column},
                 {"z", row},
                 {"position",
                  Json::array({layout.origin_m.x + west * cell_m, 0, layout.origin_m.y + north * cell_m})},
                 {"samples", Json::array({std::min(tiling.side, layout.grid.width - west),
                                          std::min(tiling.side, layout.grid.height - north)})},
                 {"height", hterrain_height_name(column, row)},
                 {"splats", splats}}));
        }
    }
    return Json::object(
        {{"resolution", tiling.side}, {"map_scale", Json::array({cell_m, 1, cell_m})}, {"tiles", tiles}});
}

Json import_json(const ExportFacts& facts, const GodotLayout& layout) {
    return Json::object({{"format", "thalweg-godot"},
                         {"version", 1},
                         {"level", facts.level},
                         {"data_folder", layer_stems(std::span(&facts.level, 1)).front()},
                         {"samples", Json::array({layout.grid.width, layout.grid.height})},
                         {"cell_m", layout.grid.cell_x_m},
                         {"origin", Json::array({layout.origin_m.x, 0, layout.origin_m.y})},
                         {"sea_level_m", facts.sea_level_m},
                         {"layers", layers_json(facts)},
                         {"terrain3d", terrain3d_json(layout)},
                         {"hterrain", hterrain_json(layout)}});
}

std::string terrain3d_section(const GodotLayout& layout) {
    const double spacing = layout.grid.cell_x_m * layout.terrain3d_scale;
    std::string text = fmt::format(R"(## Terrain3D

Open your scene, open `import/terrain3d.gd` in the script editor, and choose **File > Run**. Then save the scene.

By hand, open `addons/terrain_3d/tools/importer.tscn`. Set **Region Size** to {} and **Vertex Spacing** to {:.9g}, leave
**Import Scale** at 1 and **Height Offset** at 0, and run the import with:

| Height File Name | Control File Name | Import Position (samples) |
|---|---|---|
)",
                                   layout.region_size, spacing);
    for (int row = 0; row < layout.pictures.rows; ++row) {
        for (int column = 0; column < layout.pictures.columns; ++column) {
            text += fmt::format("| `{}` | `{}` | {}, {} |\n", terrain3d_name(layout, "height", column, row),
                                terrain3d_name(layout, "control", column, row),
                                layout.first_region_x * layout.region_size + column * layout.pictures.step,
                                layout.first_region_z * layout.region_size + row * layout.pictures.step);
        }
    }
    return text +
           fmt::format(
               "\nIf your version of the importer counts the position in metres, multiply it by {:.9g}.\n",
               spacing);
}

std::string hterrain_section(const GodotLayout& layout) {
    const double cell_m = layout.grid.cell_x_m;
    return fmt::format(R"(## HTerrain

Run `import/hterrain.gd` in the same way, and save. Then give the terrains a texture set.

By hand, make a terrain of {0} for each `hterrain/height_xI_zJ.exr` and use **Terrain > Import maps**, which takes the
heights and `splat0` alone. Set **Map Scale** to {1:.9g}, 1, {1:.9g}, leave **Centered** off, and put the terrain at
X = {2:.9g} + I × {4:.9g}, Y = 0, Z = {3:.9g} + J × {4:.9g}.
)",
                       layout.hterrain.side, cell_m, layout.origin_m.x, layout.origin_m.y,
                       layout.hterrain.step * cell_m);
}

std::string import_page(const ExportFacts& facts, const GodotLayout& layout,
                        const std::vector<std::string>& notes) {
    std::string page = fmt::format(
        "# {} in Godot 4\n\nPut this folder anywhere in your project. It holds the same ground three times; "
        "delete "
        "what you do not use.\nX is east, Z is south, and a unit is a metre. There are {} x {} samples, "
        "{:.9g} m apart, "
        "the first at X = {:.9g}, Z = {:.9g}.\nThe sea is at Y = {:.9g}.\n\n",
        markdown_code(facts.level), layout.grid.width, layout.grid.height, layout.grid.cell_x_m,
        layout.origin_m.x, layout.origin_m.y, facts.sea_level_m);
    for (const std::string& note : notes) page += note + "\n\n";
    page +=
        "## With no add-on\n\nDrag `world.tscn` into your scene; it has the mesh and the collision, from "
        "`scene`. "
        "Run `preview.tscn` to see it all.\nCameras see only 4000 m until you raise their **Far**.\n\n";
    page += terrain3d_section(layout) + "\n" + hterrain_section(layout);
    if (facts.layers.empty()) return page;
    page += "\n## Layers\n\n| Layer | Terrain3D texture | HTerrain slot |\n|---|---|---|\n";
    for (int i = 0; i < std::ssize(facts.layers); ++i) {
        page += fmt::format("| {} | {} | {} |\n", markdown_cell(facts.layers[i]),
                            i < kTerrain3dLayers ? i : 0, i < kHTerrainLayers ? i : 0);
    }
    return page;
}

std::vector<std::string> notes_on(const ExportFacts& facts, const GodotLayout& layout) {
    std::vector<std::string> notes;
    const ExportGrid& grid = layout.grid;
    if (grid.width != facts.frame.width || grid.height != facts.frame.height) {
        notes.push_back(
            fmt::format("The ground was resampled from {} x {} to {} x {} samples, {:.4g} m apart.",
                        facts.frame.width, facts.frame.height, grid.width, grid.height, grid.cell_x_m));
    }
    const int padded_x = layout.regions_x * layout.region_size;
    const int padded_z = layout.regions_z * layout.region_size;
    if (padded_x != grid.width || padded_z != grid.height) {
        notes.push_back(fmt::format(
            "Terrain3D takes whole regions, so holes to the east and south fill it out to {} x {}.", padded_x,
            padded_z));
    }
    if (layout.terrain3d_scale != 1) {
        notes.push_back(
            fmt::format("Terrain3D's samples must be {} to {} m apart, so its ground, heights too, is {:.9g} "
                        "times life size.",
                        kVertexSpacing.lo, kVertexSpacing.hi, layout.terrain3d_scale));
    }
    for (const auto& [add_on, most] :
         {std::pair("Terrain3D", kTerrain3dLayers), {"HTerrain", kHTerrainLayers}}) {
        if (std::ssize(facts.layers) <= most) continue;
        notes.push_back(fmt::format(
            "{} holds {} of the {} layers, so there the bottom layer stands in for the rest. To choose, give "
            "those that you can spare a weight of 0.",
            add_on, most, facts.layers.size()));
    }
    return notes;
}

}  // namespace

GodotLayout godot_layout(const ExportFacts& facts, const ExportOptions& options) {
    if (options.size && (*options.size < kLeastSamples || *options.size > kMostSamples)) {
        throw InputError(
            fmt::format("--size {}: Godot's terrains take at least {} samples, and Terrain3D at most {}.",
                        *options.size, kLeastSamples, kMostSamples));
    }
    const int longer =
        options.size.value_or(std::min(std::max(facts.frame.width, facts.frame.height), kMostSamples));
    GodotLayout layout;
    layout.grid = square_cells(facts.frame, longer);
    const ExportGrid& grid = layout.grid;
    const double cell_m = grid.cell_x_m;

    // Up to half of the regions allowed, where that can be, which leaves room to add more.
    layout.region_size = power_of_two((longer - 1) / (kMostRegions / 2) + 1, 256, kLargestRegion);
    const Tiling regions = Tiling::apart(grid, layout.region_size);
    layout.regions_x = regions.columns;
    layout.regions_z = regions.rows;
    layout.first_region_x = -(regions.columns / 2);
    layout.first_region_z = -(regions.rows / 2);
    layout.origin_m = {layout.first_region_x * layout.region_size * cell_m,
                       layout.first_region_z * layout.region_size * cell_m};
    layout.terrain3d_scale = std::clamp(cell_m, kVertexSpacing.lo, kVertexSpacing.hi) / cell_m;
    layout.pictures = Tiling::apart(grid, power_of_two(longer, layout.region_size, kLargestPicture));

    // As few terrains as can be, unless a narrow window would leave them nearly empty.
    const int hterrain_cells =
        std::clamp(2 * (std::min(grid.width, grid.height) - 1), longer / 16, longer - 1);
    layout.hterrain = Tiling::sharing_edges(grid, power_of_two(hterrain_cells, 64, 4096));
    layout.hterrain_splats = splat_count(std::min(static_cast<int>(facts.layers.size()), kHTerrainLayers));
    layout.plain = Tiling::sharing_edges(grid, power_of_two((longer + 2) / 4, 64, 512));
    return layout;
}

std::string terrain3d_name(const GodotLayout& layout, std::string_view map, int column, int row) {
    if (layout.pictures.columns * layout.pictures.rows == 1) return fmt::format("terrain3d/{}.exr", map);
    return fmt::format("terrain3d/{}_x{}_z{}.exr", map, column, row);
}
std::string hterrain_height_name(int column, int row) {
    return fmt::format("hterrain/height_x{}_z{}.exr", column, row);
}
std::string hterrain_splat_name(int splat, int column, int row) {
    return fmt::format("hterrain/splat{}_x{}_z{}.png", splat, column, row);
}
std::string plain_tile_name(int column, int row) {
    return fmt::format("scene/tile_x{}_z{}.res", column, row);
}

ExportResult export_godot(const Context& ctx, const ExportSource& source, const ExportOptions& options,
                          const StagedFolder& folder) {
    const ExportFacts& facts = source.facts();
    const GodotLayout layout = godot_layout(facts, options);
    std::vector<TileFiles> sets = add_on_files(layout, folder);
    sets.push_back(plain_tile_files(facts, layout, folder));
    const std::vector<Instance> instances = source.instances(ctx);
    if (!instances.empty()) write_scatter_resource(layout, instances, folder);
    write_tiles(ctx, source, layout.grid, sets);

    ExportResult result{
        notes_on(facts, layout),
        Json::object({{"samples", Json::array({layout.grid.width, layout.grid.height})},
                      {"cell_m", layout.grid.cell_x_m},
                      {"terrain3d_regions", Json::array({layout.regions_x, layout.regions_z})},
                      {"hterrain_tiles", Json::array({layout.hterrain.columns, layout.hterrain.rows})},
                      {"scene_tiles", Json::array({layout.plain.columns, layout.plain.rows})}})};
    for (const EmbeddedFile& file : godot_files()) folder.write(file.path, file.bytes);
    // Otherwise the editor would spend minutes making textures of these pictures.
    folder.write("terrain3d/.gdignore", "");
    folder.write("hterrain/.gdignore", "");
    folder.write("world.tscn", world_scene(facts, layout, !instances.empty()));
    folder.write("preview.tscn", preview_scene(facts, layout));
    folder.write("import.json", to_document(import_json(facts, layout)));
    folder.write("IMPORT.md",
                 import_page(facts, layout, result.notes) +
                     describe_instances(
                         instances,
                         "The node `Scatter` of `world.tscn` draws them. Copy it to use it with an add-on's "
                         "terrain. Give its\n**Meshes** a mesh of your own under the name of each kind.",
                         result));
    return result;
}

}  // namespace thalweg
