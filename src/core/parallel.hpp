// Parallel loops whose results do not depend on the number of threads: the work is cut by the grid alone,
// and partial results merge in index order.
#pragma once

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "core/context.hpp"
#include "core/grid.hpp"

namespace thalweg {

/// Calls `task(i)` for each i in [0, count).
template <class Task>
void parallel_for(const Context& ctx, int count, const Task& task) {
    if (count > 1 && ctx.threads() > 1) {
        ctx.executor->run(count, std::cref(task));
    } else {
        for (int i = 0; i < count; ++i) task(i);
    }
}

constexpr int kBandRows = 32;

constexpr int band_count(int rows, int band_rows = kBandRows) {
    return (rows + band_rows - 1) / band_rows;
}

/// Calls `task(first, end)` for each band of [0, rows).
template <class Task>
void parallel_bands(const Context& ctx, int rows, const Task& task, int band_rows = kBandRows) {
    parallel_for(ctx, band_count(rows, band_rows),
                 [&](int band) { task(band * band_rows, std::min(rows, (band + 1) * band_rows)); });
}

/// Calls `task(y)` for each y in [0, rows).
template <class Task>
void parallel_rows(const Context& ctx, int rows, const Task& task) {
    parallel_bands(ctx, rows, [&](int first, int end) {
        for (int y = first; y < end; ++y) task(y);
    });
}

/// Calls `task(i)` for the index of each sample of `frame`.
template <class Task>
void parallel_cells(const Context& ctx, const Frame& frame, const Task& task) {
    const auto width = static_cast<std::size_t>(frame.width);
    parallel_bands(ctx, frame.height, [&](int first, int end) {
        for (std::size_t i = first * width; i < end * width; ++i) task(i);
    });
}

/// Folds `part(first, end)` of each band into `total`, north to south, with `merge(total, part)`.
template <class T, class Part, class Merge>
T parallel_reduce(const Context& ctx, int rows, T total, const Part& part, const Merge& merge,
                  int band_rows = kBandRows) {
    std::vector<decltype(part(0, 0))> parts(band_count(rows, band_rows));
    parallel_bands(
        ctx, rows, [&](int first, int end) { parts[first / band_rows] = part(first, end); }, band_rows);
    for (auto& each : parts) merge(total, each);
    return total;
}

/// A grid with `value(x, y)` at each sample of `frame`.
template <class Value>
auto make_grid(const Context& ctx, const Frame& frame, const Value& value) {
    Grid<decltype(value(0, 0))> grid(frame);
    parallel_rows(ctx, frame.height, [&](int y) {
        auto* row = grid.row(y);
        for (int x = 0; x < frame.width; ++x) row[x] = value(x, y);
    });
    return grid;
}

/// A 3 x 3 window of a grid: `around(dx, dy)`, each from -1 to 1.
template <class T>
struct Window {
    std::array<const T*, 3> rows;
    std::array<int, 3> columns;

    T operator()(int dx, int dy) const { return rows[dy + 1][columns[dx + 1]]; }
};

/// A grid with `value(window)` for the window of `values` round each sample. Windows wrap on a cylinder; at a
/// flat edge the last sample repeats. The inner columns vectorise where `value` has no branch.
template <class T, class Value>
Grid<T> map_windows(const Context& ctx, const Frame& frame, const Grid<T>& values, const Value& value) {
    Grid<T> mapped(frame);
    parallel_rows(ctx, frame.height, [&](int y) {
        const std::array<const T*, 3> rows{values.row(frame.row(y - 1)), values.row(y),
                                           values.row(frame.row(y + 1))};
        const Value own = value;
        T* out = mapped.row(y);
        const int last = frame.width - 1;
        for (int x = 1; x < last; ++x) out[x] = own(Window<T>{rows, {x - 1, x, x + 1}});
        for (const int x : {0, last})
            out[x] = own(Window<T>{rows, {frame.column(x - 1), x, frame.column(x + 1)}});
    });
    return mapped;
}

/// The first of a grid's values in the order that `before` gives. The grid must not be empty.
template <class T, class Before>
T extreme(const Context& ctx, const Grid<T>& grid, Before before) {
    const auto pick = [&](T& best, T value) { best = before(value, best) ? value : best; };
    const auto band = [&](int first, int end) {
        // A running extreme for each column, which vectorises.
        std::vector<T> columns(grid.row(first), grid.row(first) + grid.width());
        for (int y = first + 1; y < end; ++y) {
            for (int x = 0; x < grid.width(); ++x) pick(columns[x], grid(x, y));
        }
        return *std::min_element(columns.begin(), columns.end(), before);
    };
    return parallel_reduce(ctx, grid.height(), grid[0], band, pick);
}

template <class T>
T largest(const Context& ctx, const Grid<T>& grid) {
    return extreme(ctx, grid, std::greater<T>());
}

template <class T>
T smallest(const Context& ctx, const Grid<T>& grid) {
    return extreme(ctx, grid, std::less<T>());
}

/// 1 where `holds(i)` for the index of a sample.
template <class Holds>
Mask make_mask(const Context& ctx, const Frame& frame, const Holds& holds) {
    Mask mask(frame);
    std::uint8_t* cells = mask.data();
    parallel_cells(ctx, frame, [&holds, cells](std::size_t i) { cells[i] = holds(i) ? 1 : 0; });
    return mask;
}

}  // namespace thalweg
