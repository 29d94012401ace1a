#include "render/view.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/parallel.hpp"
#include "core/resample.hpp"

namespace thalweg {
namespace {

template <class Join>
void pool_row(const View& view, const RowSource& source, int y, float* pooled, Join join) {
    std::vector<float> joined(view.cells.width);
    std::vector<float> row(view.cells.width);
    source(y * view.block, joined);
    // A block that overhangs the edge repeats the last sample.
    for (int i = 1; i < view.block; ++i) {
        source(view.cells.row(y * view.block + i), row);
        std::transform(joined.begin(), joined.end(), row.begin(), joined.begin(), join);
    }
    joined.resize(static_cast<std::size_t>(view.blocks.width) * view.block, joined.back());
    for (int x = 0; x < view.blocks.width; ++x) pooled[x] = joined[x * view.block];
    for (int i = 1; i < view.block; ++i) {
        for (int x = 0; x < view.blocks.width; ++x) pooled[x] = join(pooled[x], joined[x * view.block + i]);
    }
}

}  // namespace

View make_view(const Frame& frame, Range<int> side_px) {
    const auto divide_up = [](int a, int b) { return (a + b - 1) / b; };
    View view{.cells = frame, .block = divide_up(std::max(frame.width, frame.height), side_px.hi)};
    const double middle = (view.block - 1) / 2.0;
    view.blocks = {.width = divide_up(frame.width, view.block),
                   .height = divide_up(frame.height, view.block),
                   .cell_m = frame.cell_m * view.block,
                   .origin_x_m = frame.x_m(middle),
                   .origin_y_m = frame.y_m(middle)};
    view.pixels = view.blocks;
    const int longest = std::max(view.blocks.width, view.blocks.height);
    if (longest < side_px.lo) {
        const double zoom = (side_px.lo - 1.0) / std::max(longest - 1, 1);
        view.pixels.width = static_cast<int>(std::lround((view.blocks.width - 1) * zoom)) + 1;
        view.pixels.height = static_cast<int>(std::lround((view.blocks.height - 1) * zoom)) + 1;
        view.pixels.cell_m /= zoom;
    }
    return view;
}

View make_view(const Frame& frame, Range<int> side_px, int longest_px) {
    const auto [shorter, longer] = std::minmax(frame.width, frame.height);
    side_px.hi =
        static_cast<int>(std::min<std::int64_t>(std::int64_t{side_px.hi} * longer / shorter, longest_px));
    return make_view(frame, side_px);
}

RowSource rows_of(const Grid<float>& grid) {
    return [&grid](int y, std::span<float> row) { std::copy_n(grid.row(y), row.size(), row.begin()); };
}

Grid<float> pool(const Context& ctx, const View& view, const RowSource& source, Pooling pooling) {
    Grid<float> pooled(view.blocks);
    const float per_cell = 1.0F / static_cast<float>(view.block * view.block);
    parallel_rows(ctx, view.blocks.height, [&](int y) {
        const std::span row(pooled.row(y), pooled.width());
        if (view.block == 1) {
            source(y, row);
        } else if (pooling == Pooling::max) {
            pool_row(view, source, y, row.data(), [](float a, float b) { return std::max(a, b); });
        } else {
            pool_row(view, source, y, row.data(), std::plus());
            for (float& sum : row) sum *= per_cell;
        }
    });
    return pooled;
}

Grid<float> enlarge(const Context& ctx, const View& view, Grid<float> pooled) {
    if (view.pixels == view.blocks) return pooled;
    return resample(ctx, view.blocks, pooled, view.pixels, Interpolation::cubic);
}

Grid<float> to_pixels(const Context& ctx, const View& view, const RowSource& source, Pooling pooling) {
    return enlarge(ctx, view, pool(ctx, view, source, pooling));
}

}  // namespace thalweg
