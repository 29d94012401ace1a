#pragma once

#include "tectonics/plate_params.hpp"
#include "tectonics/positions.hpp"

namespace thalweg {

/// The natural logarithm of the rock's erodibility multiplier: provinces of each kind of rock, with graded
/// contacts and some variation inside. It depends on position alone, never on a statistic of the frame.
///
/// `exhumed`, which may be empty, runs from -1 in basins, which keep their young soft cover, to 1 in the
/// cores of ranges, where erosion has reached the hardest kind. `period_m` is that of the whole world.
Grid<float> log_erodibility(const Context& ctx, const Positions& positions, double period_m,
                            const Grid<float>& exhumed, const LithologyParams& params, Seed seed);

}  // namespace thalweg
