// Slope and local relief, defined once for the figures and the maps. Neither sees the sea floor.
#pragma once

#include <span>

#include "core/context.hpp"
#include "stats/ground.hpp"

namespace thalweg {

/// Row `y` of the heights, with the sea at its level.
void surface_row(const Ground& ground, int y, std::span<float> surface_m);

/// Along row `y`, by central differences; 0 at sea. One-sided at an edge or a shore, since the "sea" of an
/// elevation file may be just where its survey stops.
void squared_gradient_row(const Ground& ground, int y, std::span<float> squares);

double slope_deg(double squared_gradient);

/// The samples that `kReliefWindowM` reaches on each side; at least 1.
int relief_radius(const Frame& frame);

/// Highest less lowest surface within `relief_radius`.
Grid<float> local_relief_m(const Context& ctx, const Frame& frame, const Grid<float>& surface_m);

}  // namespace thalweg
