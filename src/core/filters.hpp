// Sliding filters over square windows of 2 * radius + 1 samples. Their cost does not depend on the radius.
// Windows wrap on a cylinder; at a flat edge the last sample repeats.
#pragma once

#include "core/context.hpp"
#include "core/grid.hpp"

namespace thalweg {

Grid<float> sliding_min(const Context& ctx, const Frame& frame, const Grid<float>& values, int radius);
Grid<float> sliding_max(const Context& ctx, const Frame& frame, const Grid<float>& values, int radius);
Grid<float> box_blur(const Context& ctx, const Frame& frame, const Grid<float>& values, int radius);

/// Close to a Gaussian of standard deviation `sigma_m`, for any `sigma_m` from 0 up.
Grid<float> gaussian_blur(const Context& ctx, const Frame& frame, const Grid<float>& values, double sigma_m);

}  // namespace thalweg
