#pragma once

#include "tectonics/plate_params.hpp"
#include "tectonics/positions.hpp"

namespace thalweg {

/// The low, rough ground that erosion starts from. `rank` runs from 0 on plains to 1 in ranges; keep faults
/// out of it, or the noise grows tall enough on their blocks to survive as ribs.
Grid<float> initial_relief_m(const Context& ctx, const Frame& frame, double period_m, const Grid<float>& rank,
                             const ReliefParams& params, Seed seed);

}  // namespace thalweg
