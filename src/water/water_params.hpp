#pragma once

#include <optional>

#include "core/params.hpp"

namespace thalweg {

/// `declare` documents each member.
struct WaterParams {
    std::optional<double> least_river_km2;
    double runoff_mm_yr = 800;
    double lakes = 1;
};

/// For the group "pipeline.water".
void declare(const ParamGroup& group, WaterParams& params);

}  // namespace thalweg
