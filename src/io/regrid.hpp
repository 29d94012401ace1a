// Resampling of a file's pixels, which need not be square or north-up, as a `Frame`'s cells are.
#pragma once

#include <array>
#include <functional>
#include <optional>

#include "core/context.hpp"
#include "core/grid.hpp"

namespace thalweg {

/// Where each sample of a new grid lies among those of the source.
struct Sampling {
    /// Sample (x, y) is at source column `across(x)` and row `down(y)`, unless one of these holds.
    std::function<double(int)> across;
    std::function<double(int)> down;
    /// `across` gives the row, and `down` the column.
    bool transposed = false;
    /// With u = `across(x)` and v = `down(y)`, the column is t[0] + t[1] u + t[2] v, and the row likewise.
    std::optional<std::array<double, 6>> rotation;
};

/// Cubic where it enlarges, and averaging where it shrinks. It never overshoots the samples around a
/// position, so a level sea stays level, and it returns a sample that it lands on unchanged.
Grid<float> regrid(const Context& ctx, Grid<float> source, const Sampling& sampling, const Frame& to);

}  // namespace thalweg
