#pragma once

#include "globe/setting.hpp"

namespace thalweg {

/// Fills the fields of `globe` with everything but hotspots and rivers. Heights are from a provisional sea
/// level. Returns how far each region belongs to a continent's platform, where the sea stays shallow.
RegionField<float> raise_landforms(const Skeleton& skeleton, Seed seed, const GlobeParams& params,
                                   const Settings& settings, Globe& globe);

/// Adds chains of volcanoes, each trailing from a fixed plume along its plate's motion (Wilson 1963).
void raise_hotspots(const Skeleton& skeleton, Seed seed, const GlobeParams& params, const PlateMap& map,
                    Globe& globe);

}  // namespace thalweg
