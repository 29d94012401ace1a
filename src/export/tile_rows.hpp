// Cuts one stream of ground into the tiles of any number of files, a row at a time.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "export/source.hpp"

namespace thalweg {

/// Square cells, with `size` samples along the longer side of `frame` and enough to cover the other.
ExportGrid square_cells(const Frame& frame, int size);

/// Square tiles over a grid, from its north-west sample.
struct Tiling {
    /// From one tile's first sample to the next one's.
    int step = 0;
    /// `step`, or one more where neighbours share their edge.
    int side = 0;
    int columns = 0;
    int rows = 0;

    /// As few tiles as cover `grid`, of `cells` + 1 samples.
    static Tiling sharing_edges(const ExportGrid& grid, int cells) {
        return {cells, cells + 1, (grid.width + cells - 2) / cells, (grid.height + cells - 2) / cells};
    }
    /// As few tiles as cover `grid`, of `samples`.
    static Tiling apart(const ExportGrid& grid, int samples) {
        return {samples, samples, (grid.width + samples - 1) / samples,
                (grid.height + samples - 1) / samples};
    }
};

/// One row of one tile. It is shorter than the tile where the grid ends.
struct TileRow {
    /// From the tile's north edge.
    int index = 0;
    /// It lies south of the grid, whose last row it repeats.
    bool beyond = false;
    std::span<const float> height_m;
    /// Each as long as `height_m`.
    std::vector<const std::uint8_t*> layers;
};

/// Takes each row of a tile once, from north to south. It is dropped after the last.
using TileWriter = std::function<void(const TileRow&)>;

/// A writer that owns a `Tile` and calls its `take`.
template <class Tile, class... Arguments>
TileWriter tile_writer(const Arguments&... arguments) {
    return [tile = std::make_shared<Tile>(arguments...)](const TileRow& row) { tile->take(row); };
}

/// One file for each tile.
struct TileFiles {
    Tiling tiling;
    /// Called from any thread.
    std::function<TileWriter(int column, int row)> open;
};

/// Streams the ground once. Writers run side by side, one for each column of each set.
void write_tiles(const Context& ctx, const ExportSource& source, const ExportGrid& grid,
                 const std::vector<TileFiles>& sets);

/// Fills `rgba` with four layers of `row` from `first` on. Layers that do not exist are 0, and where `row` is
/// the shorter its last sample repeats.
void pack_splat(const TileRow& row, int first, std::span<std::uint8_t> rgba);

constexpr int splat_count(int layers) {
    return (layers + 3) / 4;
}

}  // namespace thalweg
