#pragma once

#include "core/context.hpp"
#include "core/grid.hpp"

namespace thalweg {

enum class Interpolation {
    linear,  ///< Never overshoots.
    cubic,   ///< Catmull-Rom: smooth, and passes through the samples.
};

/// `values`, which lie on `from`, at the world positions of `to`. Onto a coarser frame the kernel widens,
/// so that it averages rather than aliases. It wraps on a cylinder; at a flat edge the last sample repeats.
Grid<float> resample(const Context& ctx, const Frame& from, const Grid<float>& values, const Frame& to,
                     Interpolation interpolation);

}  // namespace thalweg
