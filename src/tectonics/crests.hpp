#pragma once

#include "core/context.hpp"
#include "core/grid.hpp"
#include "core/hash.hpp"

namespace thalweg {

/// Lets soil creep off whatever is convex, while streams carry away all that reaches them. So it only lowers:
/// hills become domes between sharp valleys, and steep, bare ranges keep their edges.
void round_crests(const Context& ctx, const Frame& frame, double rounding, Seed seed, Grid<float>& height_m);

}  // namespace thalweg
