#pragma once

#include <array>

#include "core/context.hpp"
#include "core/grid.hpp"

namespace thalweg {

enum class Interpolation {
    linear,  ///< Never overshoots.
    cubic,   ///< Catmull-Rom: smooth, and passes through the samples.
};

/// The weight of a sample that lies `distance` cells away, 0 or more.
double kernel_weight(Interpolation interpolation, double distance);

/// `values`, which lie on `from`, at the world positions of `to`. Onto a coarser frame the kernel widens,
/// so that it averages rather than aliases. It wraps on a cylinder; at a flat edge the last sample repeats.
Grid<float> resample(const Context& ctx, const Frame& from, const Grid<float>& values, const Frame& to,
                     Interpolation interpolation);

/// The Catmull-Rom weights of four samples, for a point a share `t` of the way from the second to the third.
inline std::array<float, 4> cubic_weights(float t) {
    const float u = 1.0F - t;
    return {-0.5F * t * u * u, 1.0F + t * t * (1.5F * t - 2.5F), 1.0F + u * u * (1.5F * u - 2.5F),
            -0.5F * u * t * t};
}

/// `values` between its samples, at a position counted in cells from sample (0, 0).
float sample_linear(const Frame& frame, const Grid<float>& values, float column, float row);
float sample_cubic(const Frame& frame, const Grid<float>& values, float column, float row);

}  // namespace thalweg
