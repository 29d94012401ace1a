// Voids are NaN samples. A grid must have at least one sample that is not, and fewer than 2^32 in all.
#pragma once

#include <cstddef>

#include "core/context.hpp"
#include "core/grid.hpp"

namespace thalweg {

/// Sets to `sea_level_m` each void that reaches the grid's edge and has at least half its rim within
/// `shore_m` of that level: many surveys stop at the coast. Returns the number of samples set.
std::size_t flood_sea_voids(Grid<float>& height_m, float sea_level_m, float shore_m);

/// Spans every void with a membrane, which meets the rim without a step and has no pit or peak of its own.
void fill_voids(const Context& ctx, Grid<float>& height_m);

}  // namespace thalweg
