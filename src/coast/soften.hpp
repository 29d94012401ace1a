#pragma once

#include "core/context.hpp"
#include "core/grid.hpp"

namespace thalweg::coast {

/// A Gaussian blur into `result`, which may be `values` itself. It is quicker than `gaussian_blur` and needs
/// less memory, but is no narrower than about 0.6 of a cell.
void soften(const Context& ctx, const Frame& frame, const Grid<float>& values, double sigma_m,
            Grid<float>& result);

inline void soften(const Context& ctx, const Frame& frame, Grid<float>& values, double sigma_m) {
    soften(ctx, frame, values, sigma_m, values);
}

}  // namespace thalweg::coast
