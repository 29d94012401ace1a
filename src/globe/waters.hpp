#pragma once

#include "globe/globe.hpp"

namespace thalweg {

/// Moves the sea until `land_share` of the planet is dry. Hollows too small to be seas silt up, and the sea
/// stays shallow as far as `platform` is 1.
void pour_sea(const Context& ctx, double land_share, const RegionField<float>& platform, Globe& globe);

/// Routes the rain to the sea and cuts valleys by stream power. No land sinks below the sea.
void cut_valleys(const Context& ctx, double erosion, Globe& globe);

}  // namespace thalweg
