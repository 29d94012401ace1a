#pragma once

#include "core/params.hpp"

namespace thalweg {

constexpr double kEarthRadiusKm = 6371.0;

/// `declare` documents each member.
struct GlobeParams {
    int regions = 204'000;
    int plates = 18;
    double land_share = 0.29;
    double radius_km = kEarthRadiusKm;
    double mountains = 1.0;
    int hotspots = 24;
    double erosion = 1.0;
};

void declare(const ParamGroup& group, GlobeParams& params);

}  // namespace thalweg
