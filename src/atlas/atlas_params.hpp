#pragma once

#include "climate/climate_params.hpp"
#include "globe/globe_params.hpp"

namespace thalweg {

constexpr int kLeastMapWidth = 64;

/// A manifest's `globe` block. `declare` documents each member.
struct AtlasParams {
    GlobeParams surface;
    bool has_climate = true;
    PlanetClimateParams climate;
    int map_width = 0;
};

void declare(const ParamGroup& group, AtlasParams& params);

}  // namespace thalweg
