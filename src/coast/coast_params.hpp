#pragma once

#include <optional>

#include "core/params.hpp"

namespace thalweg {

/// `declare` documents each member.
struct CoastParams {
    Range<double> shelf_km{0.6, 3.0};
    std::optional<double> break_m;
    double steep_coast_m = 300;
    double slope_km = 1.6;
    double surf_reach_m = 110;
    double platform_grade = 0.02;
    double cut_fraction = 0.85;
    double deposit_reach_m = 350;
    double drift_m = 300;
    double river_m3_per_km2 = 1.2e5;
};

/// `group` is "pipeline.coast".
void declare(const ParamGroup& group, CoastParams& params);

}  // namespace thalweg
