#pragma once

#include <optional>

#include "core/params.hpp"

namespace thalweg {

/// What sets a whole planet's climate, beside its relief. `declare` documents each member.
struct PlanetClimateParams {
    double axial_tilt_deg = 23.44;
    double warming_c = 0;
    double rain = 1;
};

void declare(const ParamGroup& group, PlanetClimateParams& params);

/// A manifest's `climate` block: the climate of one place. `declare` documents each member.
struct LocalClimate {
    double latitude_deg = 45;
    std::optional<double> wind_from_deg;
    std::optional<double> rain_mm_yr;
    std::optional<double> temperature_c;

    bool operator==(const LocalClimate&) const = default;
};

/// For the group "climate".
void declare(const ParamGroup& group, LocalClimate& climate);

}  // namespace thalweg
