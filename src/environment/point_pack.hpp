// Snow and wetness on one patch of level, open ground. It needs no terrain.
#pragma once

#include "core/keeper.hpp"
#include "sky/conditions.hpp"

namespace thalweg::environment {

constexpr double kNewSnowKgM3 = 100;
constexpr double kSettledSnowKgM3 = 300;
constexpr double kSettlingS = 100 * 3600;
/// For each degree above freezing.
constexpr double kMeltMmS = 3.0 / 86400;

/// The share of a snowfall that stays on a slope, given as rise over run: all up to 35°, none from 60°.
float snow_held(float slope);
/// How much of the ground the snow hides, from 0 to 1.
float snow_cover(float depth_m);
/// How much of the ground lies under a puddle, from 0 to 1. None does under 2 mm.
float puddle_cover(float standing_m);

/// Sunlight melts this much at 0 °C and above, and nothing from -3 °C down.
double sun_melt_mm_s(const sky::Conditions& weather);
/// One over the time in which wetness falls by e: an hour in sun and wind, six under a calm overcast.
double drying_per_s(const sky::Conditions& weather);
/// From open water: 1 to 8 mm a day.
double evaporation_mm_s(const sky::Conditions& weather);

struct PointPack {
    double depth_m = 0;
    /// The snow's water equivalent.
    double water_mm = 0;
    /// From 0 to 1.
    double wetness = 0;
    /// Totals of snow, as water.
    double fallen_mm = 0;
    double melted_mm = 0;

    double density_kg_m3() const { return depth_m > 0 ? water_mm / depth_m : 0; }

    /// What a host may set. Throws InputError for one that cannot be, and changes nothing.
    void set(double new_depth_m, double new_water_mm, double new_wetness);
    /// Through `seconds` of game time. Gives the rain and melt that reached the ground, in mm.
    double advance(const sky::Conditions& weather, double seconds, double height_m);
    double advance(const sky::Conditions& weather, double seconds) {
        return advance(weather, seconds, weather.reference_m);
    }

    void keep(Keeper& keeper);
    bool operator==(const PointPack&) const = default;
};

}  // namespace thalweg::environment
