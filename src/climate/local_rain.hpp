// The rain of a flat or painted world: one prevailing wind, wrung out by the ground. See docs/climate.md.
#pragma once

#include "climate/climate_params.hpp"
#include "core/context.hpp"
#include "core/grid.hpp"

namespace thalweg {

/// A `LocalClimate` with what is usual at its latitude in place of each "auto".
struct SettledClimate {
    double wind_from_deg;
    double rain_mm_yr;
    double temperature_c;

    /// The height above the sea at which snow lies all year.
    double snow_line_m() const;
};
SettledClimate settle(const LocalClimate& climate);

/// Rain varies smoothly, so it lies on coarse cells of its own.
struct RainMap {
    Frame frame;
    Grid<float> rain_mm_yr;
};

/// `height_m` lies on `frame`, at any cell size. Whatever is below `sea_level_m` counts as level sea.
RainMap rain_over(const Context& ctx, const Frame& frame, const Grid<float>& height_m, double sea_level_m,
                  const SettledClimate& climate);

/// For `ForcingGrids::rainfall`: the rain on `frame` over the mean of each of `groups`, so that it shifts a
/// group's erosion from its dry side to its wet one and leaves the total as it was.
Grid<float> relative_rain(const Context& ctx, const RainMap& rain, const Frame& frame, const Mask& land,
                          const Grid<std::uint8_t>& groups);

/// Rain over the sum of rain and what the heat could evaporate: 0 in a desert, 0.5 where the two are equal.
float moisture_of(float rain_mm_yr, float sea_level_c, float height_m);

/// The rain that does not evaporate.
float runoff_mm_yr(float rain_mm_yr, float moisture);

}  // namespace thalweg
