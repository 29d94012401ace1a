#pragma once

#include "core/context.hpp"
#include "core/grid.hpp"
#include "detail/detail_params.hpp"

namespace thalweg {

/// `coarse_passes` of rockfall on the geology grid, from faces too steep even for bedrock. It keeps the
/// volume, moves nothing into or out of the sea, and digs no pit.
void shed_coarse_talus(const Context& ctx, const Frame& frame, const ThermalParams& params, const Mask& land,
                       Grid<float>& height_m);

}  // namespace thalweg
