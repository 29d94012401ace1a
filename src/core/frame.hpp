#pragma once

#include <cstddef>

namespace thalweg {

/// Where a grid's samples lie in the world. World coordinates are metres east (x) and south (y) of the
/// north-west sample of the whole world. Samples are vertices, and row 0 is north.
struct Frame {
    int width = 0;
    int height = 0;
    double cell_m = 1.0;
    /// The rows go right round a cylinder: column `width` is column 0 again.
    bool wraps = false;
    double origin_x_m = 0.0;
    double origin_y_m = 0.0;

    std::size_t size() const { return static_cast<std::size_t>(width) * static_cast<std::size_t>(height); }
    double x_m(double column) const { return origin_x_m + column * cell_m; }
    double y_m(double row) const { return origin_y_m + row * cell_m; }
    int cells_across() const { return wraps ? width : width - 1; }
    /// From the first column to the last, or once round a cylinder.
    double extent_x_m() const { return cells_across() * cell_m; }
    double extent_y_m() const { return (height - 1) * cell_m; }
    /// The distance east at which the world repeats; 0 where it is flat.
    double period_m() const { return wraps ? extent_x_m() : 0.0; }

    /// The column that `x` stands for: wrapped on a cylinder, held at the edge on flat ground.
    int column(int x) const {
        if (x >= 0 && x < width) return x;
        if (wraps) return (x % width + width) % width;
        return x < 0 ? 0 : width - 1;
    }
    /// The row that `y` stands for, held at the edge.
    int row(int y) const { return y < 0 ? 0 : (y < height ? y : height - 1); }
    /// Whether water that reaches this sample leaves the grid.
    bool on_edge(int x, int y) const {
        return y == 0 || y == height - 1 || (!wraps && (x == 0 || x == width - 1));
    }

    /// The same ground with a whole number of cells across it, each as near `nominal_cell_m` as can be.
    Frame with_cell(double nominal_cell_m) const;

    bool operator==(const Frame&) const = default;
};

}  // namespace thalweg
