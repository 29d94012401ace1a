#pragma once

#include <functional>
#include <span>

#include "core/context.hpp"
#include "core/grid.hpp"
#include "core/params.hpp"

namespace thalweg {

/// How a grid becomes pixels. A large one is pooled in square blocks, so that no copy of it is ever made,
/// and a small one is then enlarged.
struct View {
    Frame cells;
    /// Cells along a block's side.
    int block = 1;
    Frame blocks;
    Frame pixels;
};

/// The picture's longer side falls within `side_px`.
View make_view(const Frame& frame, Range<int> side_px);

/// Fills a row of cells. It is called from many threads.
using RowSource = std::function<void(int y, std::span<float> row)>;
RowSource rows_of(const Grid<float>& grid);

enum class Pooling { mean, max };

/// On `view.blocks`.
Grid<float> pool(const Context& ctx, const View& view, const RowSource& source,
                 Pooling pooling = Pooling::mean);
/// From `view.blocks` to `view.pixels`.
Grid<float> enlarge(const Context& ctx, const View& view, Grid<float> pooled);
/// Both in turn.
Grid<float> to_pixels(const Context& ctx, const View& view, const RowSource& source,
                      Pooling pooling = Pooling::mean);

/// The index of the cell under a pixel, for what cannot be averaged.
std::size_t nearest_cell(const View& view, int x, int y);

}  // namespace thalweg
