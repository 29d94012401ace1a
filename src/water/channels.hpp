#pragma once

#include "core/hash.hpp"
#include "erosion/domain.hpp"

namespace thalweg {

/// Lets rivers wander across the sediment and cuts their channels, each inside a shallow floodplain.
/// The ground may be left with small pits.
void cut_channels(const Context& ctx, const Domain& domain, const Grid<float>& sediment_m, float least_slope,
                  Seed seed, Grid<float>& height_m);

}  // namespace thalweg
