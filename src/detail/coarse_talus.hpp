#pragma once

#include "core/context.hpp"
#include "core/grid.hpp"
#include "detail/detail_params.hpp"

namespace thalweg {

/// `coarse_passes` of rockfall on the geology grid, from faces too steep even for bedrock. The sea is left
/// alone. Rubble that would dam a valley is carried off, so no pit is made.
void shed_coarse_talus(const Context& ctx, const Frame& frame, const ThermalParams& params, const Mask& land,
                       Grid<float>& height_m);

}  // namespace thalweg
