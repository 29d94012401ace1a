#pragma once

#include "core/band.hpp"

namespace thalweg::coast {

/// A Gaussian blur of a packed grid into `result`, which may be `values` itself. It is quicker than
/// `gaussian_blur` and needs less memory, but is no narrower than about 0.6 of a cell.
void soften(const Context& ctx, const Band& band, const Grid<float>& values, double sigma_m,
            Grid<float>& result);

inline void soften(const Context& ctx, const Band& band, Grid<float>& values, double sigma_m) {
    soften(ctx, band, values, sigma_m, values);
}

}  // namespace thalweg::coast
