// Slope and local relief, defined once for the figures and the maps. Both see the sea's surface rather than
// its floor, so that a shore is not as steep as the sea is deep.
#pragma once

#include <span>

#include "core/context.hpp"
#include "stats/ground.hpp"

namespace thalweg {

/// Row `y` of the heights, with the sea at its level.
void surface_row(const Ground& ground, int y, std::span<float> surface_m);

/// Along row `y`, by central differences; one-sided at an edge.
void squared_gradient_row(const Ground& ground, int y, std::span<float> squares);

/// The samples that `kReliefWindowM` reaches on each side; at least 1.
int relief_radius(const Frame& frame);

/// Highest less lowest surface within `relief_radius`.
Grid<float> local_relief_m(const Context& ctx, const Frame& frame, const Grid<float>& surface_m);

}  // namespace thalweg
