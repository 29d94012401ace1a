// Sea, lakes and rivers as meshes, and what they ask of the ground's mesh.
#pragma once

#include "core/regions.hpp"
#include "export/mesh_tiles.hpp"

namespace thalweg {

/// On a tile's samples.
struct TileWater {
    /// Of the lake that a sample is in or at the shore of; elsewhere of the sea.
    Grid<float> level_m;
    /// How much of a sample a river covers, 0 to 255.
    Grid<std::uint8_t> river;
    /// How far a mesh may stray without bridging a river's channel; infinite away from rivers.
    Grid<float> bed_tolerance_m;
};

/// How far a mesh may stray from each sample, if it may in general by `loosening` times `max_error_m`. It is
/// less in rivers, and along shores, so that they stay in place.
Grid<float> ground_tolerances(const MeshTile& tile, const TileWater& water, float max_error_m,
                              float loosening);

struct StillWater {
    SurfaceMesh sea;
    SurfaceMesh lakes;
};

/// It never changes, so any thread may call it.
class MeshWaters {
public:
    MeshWaters(const Waters& waters, const ExportFacts& facts, const ExportGrid& grid);

    /// Neighbouring tiles agree on the samples that they share.
    TileWater lay(const MeshTile& tile) const;

    /// The part of each of the ground's triangles that is under water, raised to the surface. So the water
    /// ends exactly where this mesh of the ground rises out of it, round islands too, and none lies under
    /// land. `ground` has a vertex for each of `points`.
    StillWater flood(const TileWater& water, std::span<const MeshPoint> points, const SurfaceMesh& ground,
                     std::span<const std::uint32_t> triangles) const;

    /// A ribbon for each reach, whose edges and ends turn down into the bed. The first texture coordinate
    /// runs from 0 to 1 across it, and the second is the distance downstream in tens of metres.
    SurfaceMesh rivers() const;

private:
    /// Of a river's line, within one tile's reach.
    struct Piece {
        const RiverPoint* from;
        const RiverPoint* to;
    };

    /// Of the level part of the ribbon.
    double half_width_m(const RiverPoint& point) const;
    /// The north-west and south-east samples that a piece affects, in the whole grid.
    std::array<MeshPoint, 2> bounds(const Piece& piece) const;
    std::size_t tile_index(MeshPoint sample) const;
    void lay_river(const Piece& piece, const MeshTile& tile, TileWater& water) const;
    void add_ribbon(const Reach& reach, SurfaceMesh& mesh) const;

    const Waters& waters_;
    ExportGrid grid_;
    /// Of the grid that the channels were carved in.
    double cell_m_;
    float sea_level_m_;
    /// North to south. A run's region is its place in `waters_.lakes`.
    std::vector<Regions::Run> lake_runs_;
    /// For each tile, row by row.
    std::vector<std::vector<Piece>> pieces_;
};

}  // namespace thalweg
