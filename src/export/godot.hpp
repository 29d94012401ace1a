// How one grid of ground is cut for each of Godot's three terrains, and what each file is called.
#pragma once

#include <string>

#include "core/vec2.hpp"
#include "export/targets.hpp"
#include "export/tile_rows.hpp"

namespace thalweg {

constexpr int kTerrain3dLayers = 32;
constexpr int kHTerrainLayers = 16;

/// All three want square cells, and all three can leave holes. So the ground keeps its own samples, and what
/// fills out the last tiles is a hole.
struct GodotLayout {
    ExportGrid grid;
    /// Godot's X and Z of the north-west sample. It puts the middle near the origin, on a region's corner.
    Vec2 origin_m;

    /// Terrain3D's, in samples.
    int region_size = 0;
    /// The regions from west to east and from north to south, and the place of the first.
    int regions_x = 0;
    int regions_z = 0;
    int first_region_x = 0;
    int first_region_z = 0;
    /// Terrain3D's units in a metre: 1, unless the cells are larger or smaller than it allows.
    double terrain3d_scale = 1.0;
    /// Its pictures. The last of a row or column end with the regions.
    Tiling pictures;

    Tiling hterrain;
    int hterrain_splats = 0;

    Tiling plain;
};

GodotLayout godot_layout(const ExportFacts& facts, const ExportOptions& options);

/// `map` is "height" or "control".
std::string terrain3d_name(const GodotLayout& layout, std::string_view map, int column, int row);
std::string hterrain_height_name(int column, int row);
std::string hterrain_splat_name(int splat, int column, int row);
std::string plain_tile_name(int column, int row);

/// The writers of Terrain3D's and HTerrain's files, from godot_add_ons.cpp. They borrow their arguments.
std::vector<TileFiles> add_on_files(const GodotLayout& layout, const StagedFolder& folder);

/// The plain scene's tiles, and the scenes that place them, from godot_scene.cpp.
TileFiles plain_tile_files(const ExportFacts& facts, const GodotLayout& layout, const StagedFolder& folder);
void write_scatter_resource(const GodotLayout& layout, std::span<const Instance> instances,
                            const StagedFolder& folder);
std::string world_scene(const ExportFacts& facts, const GodotLayout& layout, bool with_scatter);
std::string preview_scene(const ExportFacts& facts, const GodotLayout& layout);

}  // namespace thalweg
