// Grids cut into square tiles, of which (0, 0) starts at sample (0, 0).
#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "core/frame.hpp"
#include "detail/window.hpp"

namespace thalweg {

/// A whole tile's samples, row by row, or none where all are as constructed.
template <class T>
using Tile = std::shared_ptr<const std::vector<T>>;

/// The tiles that a window touches, numbered row by row.
struct TileCut {
    SampleWindow whole;
    int side = 1;

    TileCut(const SampleWindow& window, int tile_side) : whole(window), side(tile_side) {}
    TileCut(const Frame& frame, int tile_side) : whole{0, 0, frame.width, frame.height}, side(tile_side) {}

    int columns() const { return (whole.end_x() - 1) / side - whole.x / side + 1; }
    int rows() const { return (whole.end_y() - 1) / side - whole.y / side + 1; }
    std::size_t count() const { return static_cast<std::size_t>(columns()) * rows(); }
    /// Of the tile that holds a sample.
    std::size_t number_at(int x, int y) const {
        return static_cast<std::size_t>(y / side - whole.y / side) * columns() + (x / side - whole.x / side);
    }
    /// The part of `whole` in a tile.
    SampleWindow window(std::size_t number) const {
        const int x = (whole.x / side + static_cast<int>(number % columns())) * side;
        const int y = (whole.y / side + static_cast<int>(number / columns())) * side;
        const int west = std::max(x, whole.x);
        return SampleWindow{west, y, std::min(x + side, whole.end_x()) - west, side}.rows(whole.y,
                                                                                          whole.end_y());
    }
};

/// Copies `window`, which lies within `frame` but may run past its seam, from the tiles that `tile(number)`
/// gives.
template <class T, class TileOf>
void copy_from_tiles(const Frame& frame, int side, const TileOf& tile, const SampleWindow& window, T* out,
                     std::size_t stride) {
    const TileCut cut(frame, side);
    for (int y = window.y, rows = 0; y < window.end_y(); y += rows) {
        rows = std::min(side - y % side, window.end_y() - y);
        for (int x = window.x, columns = 0; x < window.end_x(); x += columns) {
            const int column = frame.column(x);
            columns = std::min({side - column % side, frame.width - column, window.end_x() - x});
            const Tile<T> from = tile(cut.number_at(column, y));
            for (int row = 0; row < rows; ++row) {
                T* to = out + (y - window.y + row) * stride + (x - window.x);
                if (from->empty()) {
                    std::fill_n(to, columns, T{});
                } else {
                    std::copy_n(from->data() + (y % side + row) * side + column % side, columns, to);
                }
            }
        }
    }
}

}  // namespace thalweg
