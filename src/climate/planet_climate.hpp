// A planet's climate from its relief. Every grid here is equirectangular: samples are the centres of pixels,
// row 0 lies along the north pole and the left edge is 180 degrees west. The sea is whatever is at or below
// 0.
#pragma once

#include <array>

#include "climate/climate_params.hpp"
#include "climate/months.hpp"
#include "core/context.hpp"
#include "core/grid.hpp"

namespace thalweg {

/// The heights of the northern winter and summer.
constexpr int kJanuary = 0;
constexpr int kJuly = 6;

/// A wind or a current, in m/s.
struct Drift {
    Grid<float> east;
    Grid<float> north;
};

struct MonthClimate {
    /// Of the air, reduced to sea level.
    Grid<float> temperature_c;
    Grid<float> rain_mm;
    Drift wind;
};

/// All on one coarse grid, whose size does not depend on the relief's.
struct PlanetClimate {
    double radius_m = 0;
    /// How far east of their pixels' centres the samples lie, in cells: under a half. The grid is tied to the
    /// land, not to a meridian, so that a turned planet has the same climate.
    double shift = 0;
    /// Each cell's mean height, with the sea at 0, and the share of it that is land.
    Grid<float> height_m;
    Grid<float> land;
    std::array<MonthClimate, kMonths> months;
    /// Means of the year. The current is 0 on land, where the sea's temperature means nothing.
    Drift current;
    Grid<float> sea_temperature_c;
};

/// `relief_m` may have any size from 2 x 1 up.
PlanetClimate make_planet_climate(const Context& ctx, const Grid<float>& relief_m, double radius_m,
                                  const PlanetClimateParams& params);

/// The climate at a place, as a flat world's `climate` block with nothing left "auto".
LocalClimate climate_at(const PlanetClimate& climate, double latitude_deg, double longitude_deg);

}  // namespace thalweg
