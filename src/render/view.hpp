#pragma once

#include <cmath>
#include <functional>
#include <span>

#include "core/context.hpp"
#include "core/grid.hpp"
#include "core/parallel.hpp"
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

/// The same, but an oblong picture may run longer, up to `longest_px`, while its shorter side fits.
View make_view(const Frame& frame, Range<int> side_px, int longest_px);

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

/// The sample of `from` that lies nearest each of `to`'s, for what cannot be averaged.
template <class T>
Grid<T> nearest_samples(const Context& ctx, const Frame& from, const Grid<T>& values, const Frame& to) {
    const auto nearest = [&](double offset_m) {
        return static_cast<int>(std::lround(offset_m / from.cell_m));
    };
    std::vector<int> columns(to.width);
    for (int x = 0; x < to.width; ++x) columns[x] = from.column(nearest(to.x_m(x) - from.origin_x_m));
    Grid<T> samples(to);
    parallel_rows(ctx, to.height, [&](int y) {
        const T* row = values.row(from.row(nearest(to.y_m(y) - from.origin_y_m)));
        std::ranges::transform(columns, samples.row(y), [row](int column) { return row[column]; });
    });
    return samples;
}

}  // namespace thalweg
