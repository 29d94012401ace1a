#pragma once

#include "core/context.hpp"
#include "core/grid.hpp"
#include "core/hash.hpp"

namespace thalweg {

/// Sinks eroded ground, unevenly, until the sea has taken `share` of the land. The shore is then a contour
/// of the valleys and spurs. With `breakup` it sinks most along a web of troughs, which part it into islands.
/// Without it the summit keeps its height. The sea's samples are left at 0. Returns how far below the sea
/// they lie; an empty grid if nothing drowns.
Grid<float> drown(const Context& ctx, const Frame& frame, double share, double breakup, Seed seed, Mask& land,
                  Grid<float>& height_m);

}  // namespace thalweg
