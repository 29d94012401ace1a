#include "environment/point_pack.hpp"

namespace thalweg::environment {
namespace {

constexpr double kIceKgM3 = 917;

bool possible(double depth_m, double water_mm, double wetness) {
    return depth_m >= 0 && water_mm >= 0 && depth_m <= 1e6 && wetness >= 0 && wetness <= 1 &&
           water_mm >= 10 * depth_m && water_mm <= kIceKgM3 * depth_m;
}

/// From 0 under a calm overcast to 1 in sun and wind.
double drying_power(const sky::Conditions& weather) {
    return 0.6 * std::clamp((weather.sunlight_w_m2 - 100) / 600, 0.0, 1.0) +
           0.4 * std::clamp((weather.wind_m_s.length() - 1) / 7, 0.0, 1.0);
}

}  // namespace

// After Fearing (2000). The bounds are the tangents of the two angles.
float snow_held(float slope) {
    return math::smoothstep(1.7320508F, 0.7002075F, slope);
}

float snow_cover(float depth_m) {
    return math::smoothstep(0.0F, 0.04F, depth_m);
}

float puddle_cover(float standing_m) {
    return math::smoothstep(0.002F, 0.008F, standing_m);
}

double sun_melt_mm_s(const sky::Conditions& weather) {
    // Snow takes in a fifth of the light, and loses half of that again to the sky.
    constexpr double kFusionJKg = 334'000;
    return 0.1 * weather.sunlight_w_m2 / kFusionJKg;
}

double drying_per_s(const sky::Conditions& weather) {
    return math::lerp(1.0 / 6, 1.0, drying_power(weather)) / 3600;
}

double evaporation_mm_s(const sky::Conditions& weather) {
    const double thirst = std::clamp((1 - weather.humidity) / 0.5, 0.0, 1.0);
    return math::lerp(1.0, 8.0, drying_power(weather) * thirst) / 86400;
}

void PointPack::set(double new_depth_m, double new_water_mm, double new_wetness) {
    if (!possible(new_depth_m, new_water_mm, new_wetness)) {
        throw InputError(
            "no snowpack is like that. Give a depth of 0 or more, from 10 to 917 mm of water for each metre "
            "of it, "
            "and a wetness from 0 to 1.");
    }
    depth_m = new_depth_m;
    water_mm = new_water_mm;
    wetness = new_wetness;
}

// `weather_tile` does the same to each cell of the maps.
double PointPack::advance(const sky::Conditions& weather, double seconds, double height_m) {
    if (!(seconds > 0)) return 0;
    const double air_c = weather.temperature_at(height_m);
    const double snow_mm = weather.snow_mm_h(height_m) * seconds / 3600;
    const double rain_mm = weather.rain_mm_h(height_m) * seconds / 3600;

    const double settling = 1 - math::exp(-seconds / kSettlingS);
    if (depth_m > 0)
        depth_m = water_mm / (density_kg_m3() + std::max(kSettledSnowKgM3 - density_kg_m3(), 0.0) * settling);
    // New snow has lain for half of the step, on average.
    depth_m += snow_mm / math::lerp(kNewSnowKgM3, kSettledSnowKgM3, settling / 2);
    water_mm += snow_mm;
    fallen_mm += snow_mm;

    const double melting_mm_s =
        kMeltMmS * std::max(air_c, 0.0) + sun_melt_mm_s(weather) * std::clamp(1 + air_c / 3, 0.0, 1.0);
    const double melt_mm = std::min(water_mm, melting_mm_s * seconds);
    if (melt_mm > 0) depth_m *= (water_mm - melt_mm) / water_mm;
    water_mm -= melt_mm;
    melted_mm += melt_mm;

    // The exact solution of dw/dt = (1 - w) supply / 1 mm - w / tau.
    const double liquid_mm = rain_mm + melt_mm;
    const double turnover = liquid_mm + drying_per_s(weather) * seconds;
    if (turnover > 0) wetness = math::lerp(liquid_mm / turnover, wetness, math::exp(-turnover));
    wetness = wetness < 1e-9 ? 0 : std::min(wetness, 1.0);
    return liquid_mm;
}

void PointPack::keep(Keeper& keeper) {
    keeper(depth_m, water_mm, wetness, fallen_mm, melted_mm);
    keeper.require(depth_m >= 0 && depth_m <= 1e6 && water_mm >= 0 && water_mm <= 1e9 && wetness >= 0 &&
                   wetness <= 1);
}

}  // namespace thalweg::environment
