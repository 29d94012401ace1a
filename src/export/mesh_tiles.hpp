// The ground in tiles that share their edge samples, and the vertices that stand on them.
#pragma once

#include <functional>

#include "core/colour.hpp"
#include "export/mesh.hpp"
#include "export/source.hpp"

namespace thalweg {

/// Along a whole tile's side, so that its texture is a power of two. The last of a row or column is smaller.
constexpr int kMeshTileSamples = 512;

constexpr int mesh_tile_count(int samples) {
    return (samples - 2) / (kMeshTileSamples - 1) + 1;
}

/// x east, y up, z south.
using Float3 = std::array<float, 3>;

/// Triangles, anticlockwise from above.
struct SurfaceMesh {
    std::vector<Float3> positions;
    std::vector<Float3> normals;
    /// Texture coordinates, or none.
    std::vector<std::array<float, 2>> uvs;
    std::vector<std::uint32_t> indices;
};

struct MeshTile {
    static constexpr int kMargin = 4;

    /// The whole world's.
    ExportGrid grid;
    /// The tile's north-west sample, in `grid`.
    MeshPoint first;
    Grid<float> height_m;
    /// The same with `kMargin` more samples all round. Past the world's edge the slope carries on.
    Grid<float> padded_m;
    /// The layers' colours, mixed by their weights.
    Grid<Colour> colour;

    int width() const { return height_m.width(); }
    int height() const { return height_m.height(); }
    /// Column 0 of row `y` in `padded_m`.
    const float* padded_row(int y) const { return padded_m.row(y + kMargin) + kMargin; }
};

/// The bytes that `stream_mesh_tiles` holds.
double mesh_stream_bytes(const ExportGrid& grid);

/// Calls `take(row, cut)` for each row of tiles, from north to south, in one pass over `source`. During the
/// call any thread may have `cut(column)`. There is a colour for each of the source's layers.
void stream_mesh_tiles(const Context& ctx, const ExportSource& source, const ExportGrid& grid,
                       std::span<const Colour> layer_colours,
                       const std::function<void(int, const std::function<MeshTile(int)>&)>& take);

/// A vertex for each of `points`, and no triangles. Neighbouring tiles give a shared sample the same bits.
/// The texture coordinates put each sample on the middle of its pixel.
SurfaceMesh ground_vertices(const MeshTile& tile, std::span<const MeshPoint> points);

}  // namespace thalweg
