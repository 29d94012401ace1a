// Unity's terrains: RAW tiles, splat maps, and what integrations/unity reads. See docs/export-unity.md.
#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <memory>

#include "core/embedded.hpp"
#include "core/error.hpp"
#include "core/height_steps.hpp"
#include "export/mesh_textures.hpp"
#include "export/names.hpp"
#include "export/targets.hpp"
#include "export/tile_rows.hpp"
#include "io/png.hpp"
#include "store/output_file.hpp"

namespace thalweg {

std::span<const EmbeddedFile> unity_files();

namespace {

static_assert(std::endian::native == std::endian::little);

constexpr int kLeastCells = 32;
constexpr int kMostCells = 4096;
constexpr int kHdrpLayers = 8;

/// A terrain's width and length are set apart, so the tiles cover exactly the window and nothing is padded.
struct Layout {
    ExportGrid grid;
    Tiling tiling;
    double tile_x_m = 0;
    double tile_z_m = 0;
};

/// The tiles that hold `wanted` most cheaply. With `exact`, tiles that fit its longer side win if they are
/// few.
Tiling choose_tiles(const ExportGrid& wanted, bool exact) {
    // What one more terrain costs the engine, in samples.
    constexpr double kTerrainCost = 256.0 * 256;
    constexpr int kFewTiles = 16;
    constexpr int kMostColumns = 64;
    const int longer = std::max(wanted.width, wanted.height) - 1;
    const auto rank = [&](const Tiling& tiling) {
        const bool fits = exact && longer % tiling.step == 0 && longer / tiling.step <= kFewTiles;
        return std::pair(!fits, (kTerrainCost + tiling.step * tiling.step) * tiling.columns * tiling.rows);
    };
    Tiling best = Tiling::sharing_edges(wanted, kMostCells);
    for (int cells = kMostCells / 2; cells >= kLeastCells; cells /= 2) {
        const Tiling tiling = Tiling::sharing_edges(wanted, cells);
        if (tiling.columns <= kMostColumns && rank(tiling) < rank(best)) best = tiling;
    }
    return best;
}

Layout choose_layout(const Frame& frame, const ExportOptions& options) {
    if (options.size && *options.size <= kLeastCells) {
        throw InputError(
            fmt::format("--size {}: Unity's smallest terrain has {} samples a side. Give that or more.",
                        *options.size, kLeastCells + 1));
    }
    const Tiling tiling = choose_tiles(
        options.size ? square_cells(frame, *options.size) : ExportGrid::of(frame), options.size.has_value());
    const int width = tiling.columns * tiling.step + 1;
    const int height = tiling.rows * tiling.step + 1;
    const bool own = width == frame.width && height == frame.height;
    return {own ? ExportGrid::of(frame) : ExportGrid::over(frame, width, height), tiling,
            frame.extent_x_m() / tiling.columns, frame.extent_y_m() / tiling.rows};
}

// Unity counts z from the south.
std::string height_name(int x, int z) {
    return fmt::format("heights/height_x{}_z{}.raw", x, z);
}
std::string splat_name(int splat, int x, int z) {
    return fmt::format("splats/splat{}_x{}_z{}.png", splat, x, z);
}

/// Rows arrive from the north and the file starts in the south, so it fills from its end.
class RawTile {
public:
    RawTile(const std::filesystem::path& path, int side, const HeightSteps& steps)
        : file_(path), side_(side), steps_(steps), held_(kHeldRows * side_) {}

    void take(const TileRow& row) {
        ++held_rows_;
        std::uint16_t* first = &held_[(kHeldRows - held_rows_) * side_];
        steps_(row.height_m, first);
        const std::size_t south = side_ - 1 - row.index;
        if (held_rows_ < kHeldRows && south > 0) return;
        const std::size_t row_bytes = side_ * sizeof(std::uint16_t);
        file_.seek(south * row_bytes);
        file_.write(first, held_rows_ * row_bytes);
        held_rows_ = 0;
        if (south == 0) file_.close();
    }

private:
    static constexpr std::size_t kHeldRows = 64;

    OutputFile file_;
    std::size_t side_;
    HeightSteps steps_;
    std::vector<std::uint16_t> held_;
    std::size_t held_rows_ = 0;
};

/// `share` of `b`, in 256ths.
std::uint8_t mix(std::uint8_t a, std::uint8_t b, std::uint16_t share) {
    return static_cast<std::uint16_t>(a * (256 - share) + b * share + 128) >> 8;
}

/// An alphamap has one texel fewer a side than the heights, yet its first and last lie on the tile's edges.
/// So texel i is i / (texels - 1) of the way from sample i to the next, and neighbours agree where they meet.
class SplatTile {
public:
    SplatTile(const std::filesystem::path& path, int texels, int first_layer)
        : png_(path, {texels, texels, PngFormat::rgba8}),
          texels_(texels),
          first_layer_(first_layer),
          shares_(4 * texels),
          samples_(4 * (texels + 1)),
          above_(4 * texels),
          here_(4 * texels) {
        for (int i = 0; i < 4 * texels; ++i) shares_[i] = share(i / 4);
    }

    void take(const TileRow& row) {
        pack_splat(row, first_layer_, samples_);
        const std::size_t size = here_.size();
        const std::uint8_t* samples = samples_.data();
        const std::uint16_t* shares = shares_.data();
        std::uint8_t* here = here_.data();
        for (std::size_t i = 0; i < size; ++i) here[i] = mix(samples[i], samples[i + 4], shares[i]);
        if (row.index > 0) {
            const std::uint16_t down = share(row.index - 1);
            std::uint8_t* above = above_.data();
            for (std::size_t i = 0; i < size; ++i) above[i] = mix(above[i], here[i], down);
            png_.write_rows({}, std::as_bytes(std::span(above_)));
        }
        above_.swap(here_);
        if (row.index == texels_) png_.finish();
    }

private:
    std::uint16_t share(int texel) const { return (256 * texel + texels_ / 2) / (texels_ - 1); }

    PngWriter png_;
    int texels_;
    int first_layer_;
    std::vector<std::uint16_t> shares_;
    std::vector<std::uint8_t> samples_;
    std::vector<std::uint8_t> above_;
    std::vector<std::uint8_t> here_;
};

std::vector<TileFiles> tile_files(const ExportFacts& facts, const Tiling& tiling,
                                  const StagedFolder& folder) {
    const int splats = splat_count(static_cast<int>(facts.layers.size()));
    std::vector<TileFiles> sets;
    sets.reserve(splats + 1);
    for (int splat = 0; splat < splats; ++splat) {
        sets.push_back({tiling, [&, splat](int column, int row) {
                            const std::string name = splat_name(splat, column, tiling.rows - 1 - row);
                            return tile_writer<SplatTile>(folder.file(name), tiling.step, 4 * splat);
                        }});
    }
    sets.push_back({tiling, [&](int column, int row) {
                        const std::string name = height_name(column, tiling.rows - 1 - row);
                        return tile_writer<RawTile>(folder.file(name), tiling.side,
                                                    HeightSteps(facts.elevation_m));
                    }});
    return sets;
}

/// In the shapes that Unity's JsonUtility reads: no maps, and no arrays of arrays.
Json import_json(const ExportFacts& facts, const Layout& layout) {
    const Tiling& tiling = layout.tiling;
    const auto triple = [](double x, double y, double z) { return Json::array({x, y, z}); };
    Json layers = Json::array();
    const std::vector<std::string> stems = layer_stems(facts.layers);
    for (std::size_t i = 0; i < stems.size(); ++i) {
        const Colour colour = natural_colour(facts.layers[i]);
        layers.items.push_back(Json::object({{"name", facts.layers[i]},
                                             {"asset", stems[i]},
                                             {"colour", Json::array({colour.r, colour.g, colour.b})}}));
    }
    Json tiles = Json::array();
    for (int z = 0; z < tiling.rows; ++z) {
        for (int x = 0; x < tiling.columns; ++x) {
            Json splats = Json::array();
            for (int splat = 0; splat < splat_count(static_cast<int>(stems.size())); ++splat)
                splats.items.emplace_back(splat_name(splat, x, z));
            tiles.items.push_back(Json::object(
                {{"x", x},
                 {"z", z},
                 {"position", triple(x * layout.tile_x_m, facts.elevation_m.lo, z * layout.tile_z_m)},
                 {"heights", height_name(x, z)},
                 {"splats", splats}}));
        }
    }
    Json document = Json::object(
        {{"format", "thalweg-unity"},
         {"version", 1},
         {"level", facts.level},
         {"asset_folder", layer_stems(std::span(&facts.level, 1)).front()},
         {"heightmap_resolution", tiling.side},
         {"alphamap_resolution", tiling.step},
         {"tiles_x", tiling.columns},
         {"tiles_z", tiling.rows},
         {"size", triple(layout.tile_x_m, facts.elevation_m.hi - facts.elevation_m.lo, layout.tile_z_m)},
         {"sea_level_m", facts.sea_level_m}});
    if (const auto& pad = facts.spawn_pad)
        document.set("spawn", triple(pad->x_m, pad->level_m, facts.frame.extent_y_m() - pad->y_m));
    document.set("layers", std::move(layers));
    document.set("tiles", std::move(tiles));
    return document;
}

std::string import_page(const ExportFacts& facts, const Layout& layout,
                        const std::vector<std::string>& notes) {
    const Tiling& tiling = layout.tiling;
    // Unity's dialog divides a sample by 65536.
    const double typed_height_m = (facts.elevation_m.hi - facts.elevation_m.lo) * 65536 / 65535;
    std::string page = fmt::format("# {} in Unity\n\n", markdown_code(facts.level));
    page += fmt::format(
        "Terrains: {} from west to east by {} from south to north. X is east, Z is north, and a unit is "
        "a metre. The sea is at Y = {:.9g}.\n\n",
        tiling.columns, tiling.rows, facts.sea_level_m);
    for (const std::string& note : notes) page += note + "\n\n";
    page += fmt::format(R"(## With the script

1. Copy `Editor/ThalwegImporter.cs` into an `Editor` folder under your project's `Assets`, once. The rest can stay here.
2. Choose **Tools > Thalweg > Import Terrain...** and open this folder's `import.json`.
3. Give the terrain layers in `Assets/Thalweg` your own textures.

Importing again updates the same terrains. It keeps your sculpting, textures, own trees and objects, and replaces the
layers' weights.

## By hand

Make a terrain for each file in `heights`. In its settings, choose **Import Raw...** and type:

| Field | Value |
|---|---|
| Depth | Bit 16 |
| Resolution | {0} |
| Byte Order | Windows |
| Flip Vertically | Off |
| Terrain Size X | {1:.9g} |
| Terrain Size Y | {2:.9g} |
| Terrain Size Z | {3:.9g} |

Put the terrain of `height_xI_zJ.raw` at X = I × {1:.9g}, Y = {4:.9g}, Z = J × {3:.9g}, and tick **Auto Connect**.
)",
                        tiling.side, layout.tile_x_m, typed_height_m, layout.tile_z_m, facts.elevation_m.lo);
    if (facts.layers.empty()) return page;
    page += fmt::format(
        "\nSet **Control Texture Resolution** to {} and add the layers in this order. Import the "
        "pictures in `splats` uncompressed, at full size, with sRGB off.\n\n"
        "| Layer | Picture | Channel |\n|---|---|---|\n",
        tiling.step);
    for (std::size_t i = 0; i < facts.layers.size(); ++i)
        page += fmt::format("| {} | `splat{}_xI_zJ.png` | {} |\n", markdown_cell(facts.layers[i]), i / 4,
                            "RGBA"[i % 4]);
    return page;
}

std::vector<std::string> notes_on(const ExportFacts& facts, const Layout& layout,
                                  const ExportOptions& options) {
    std::vector<std::string> notes;
    const ExportGrid& grid = layout.grid;
    if (options.size && *options.size != std::max(grid.width, grid.height)) {
        notes.push_back(fmt::format(
            "Unity's terrains have a power of two and one samples a side, so --size {} became {}.",
            *options.size, std::max(grid.width, grid.height)));
    }
    if (grid.width != facts.frame.width || grid.height != facts.frame.height) {
        notes.push_back(
            fmt::format("The ground was resampled from {} x {} to {} x {} samples, {:.4g} by {:.4g} m apart, "
                        "to fill terrains of {}.",
                        facts.frame.width, facts.frame.height, grid.width, grid.height, grid.cell_x_m,
                        grid.cell_y_m, layout.tiling.side));
    }
    if (facts.layers.size() > kHdrpLayers) {
        notes.push_back(fmt::format(
            "HDRP draws only the first {} of the {} layers. URP and the built-in pipeline draw all.",
            kHdrpLayers, facts.layers.size()));
    }
    return notes;
}

}  // namespace

ExportResult export_unity(const Context& ctx, const ExportSource& source, const ExportOptions& options,
                          const StagedFolder& folder) {
    const ExportFacts& facts = source.facts();
    const Layout layout = choose_layout(facts.frame, options);
    const std::vector<Instance> instances = source.instances(ctx);
    if (!instances.empty()) write_instance_list(folder.file(kInstanceFile), instances);
    write_tiles(ctx, source, layout.grid, tile_files(facts, layout.tiling, folder));

    ExportResult result{notes_on(facts, layout, options),
                        Json::object({{"samples", Json::array({layout.grid.width, layout.grid.height})},
                                      {"terrains", Json::array({layout.tiling.columns, layout.tiling.rows})},
                                      {"heightmap_resolution", layout.tiling.side}})};
    for (const EmbeddedFile& file : unity_files()) folder.write(file.path, file.bytes);
    Json settings = import_json(facts, layout);
    if (!instances.empty()) settings.set("scatter", instance_list_json(instances));
    folder.write("import.json", to_document(settings));
    folder.write(
        "IMPORT.md",
        import_page(facts, layout, result.notes) +
            describe_instances(
                instances,
                "The script adds those of `scatter.bin` to the terrains as trees. Put your own models into "
                "the prefabs\nin `Assets/Thalweg/LEVEL/Scatter`, and keep their LOD Groups.",
                result));
    return result;
}

}  // namespace thalweg
