// Where a game can build: flat, dry, connected ground.
#pragma once

#include <vector>

#include "core/context.hpp"
#include "core/grid.hpp"
#include "core/params.hpp"
#include "water/waters.hpp"

namespace thalweg {

/// `declare` documents each member.
struct BuildZoneParams {
    double max_slope_deg = 6;
    double least_area_m2 = 20000;
    double clearance_m = 12;
};

void declare(const ParamGroup& group, BuildZoneParams& params);

struct BuildZone {
    Polygon outline;
    /// Of the outline, in whole square metres.
    double area_m2 = 0.0;
    double mean_slope_deg = 0.0;
    double mean_height_m = 0.0;
};

/// Largest first.
std::vector<BuildZone> find_build_zones(const Context& ctx, const Frame& frame, const BuildZoneParams& params,
                                        const Grid<float>& height_m, const Mask& land, const Waters& waters);

}  // namespace thalweg
