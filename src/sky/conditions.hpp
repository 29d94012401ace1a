// The weather near the focus as plain numbers: all that snow, water and trails need to know of the sky.
#pragma once

#include <algorithm>
#include <cstdint>

#include "core/vec2.hpp"

namespace thalweg::sky {

enum class CloudType : std::uint8_t { cumulus, stratus, nimbostratus, cumulonimbus, thin };

/// Of the air that defines clear weather, in which one sees 40 km.
constexpr double kClearExtinctionPerM = 3.912 / 40'000;

/// The weather at one moment, or its mean over a piece of time. By default a mild, dry, still night.
struct Conditions {
    /// Of the air at `reference_m`.
    double temperature_c = 15;
    /// An absolute height.
    double reference_m = 0;
    /// How much colder each metre above that is.
    double lapse_k_m = 0.0065;
    /// Relative, 0 to 1.
    double humidity = 0.6;

    /// Rain and snow together, as liquid.
    double precipitation_mm_h = 0;
    /// 1 in the snow season or where there is none, and 0 outside it.
    double snow_season = 1;
    /// The share that is snow whatever the temperature and the season, because the host has forced snow.
    double forced_snow = 0;

    /// The velocity at 10 m over open ground, without gusts: where the air goes to.
    Vec2 wind_m_s;
    double cloud_cover = 0;
    CloudType cloud_type = CloudType::cumulus;
    /// At the ground, with the clear air's.
    double extinction_per_m = kClearExtinctionPerM;
    /// Airborne dust: 1 in a dust storm.
    double dust = 0;
    /// On level ground, through the cloud: about 1000 under a high, clear sun.
    double sunlight_w_m2 = 0;

    double temperature_at(double height_m) const {
        return temperature_c - lapse_k_m * (height_m - reference_m);
    }

    /// The share of the precipitation that is snow where the air has `local_c`: half at 1 °C, over a band of
    /// 3 K (Jennings et al. 2018).
    double snow_fraction(double local_c) const {
        const double by_cold = snow_season * std::clamp((2.5 - local_c) / 3, 0.0, 1.0);
        return by_cold + (1 - by_cold) * forced_snow;
    }
    double snow_mm_h(double height_m) const {
        return precipitation_mm_h * snow_fraction(temperature_at(height_m));
    }
    double rain_mm_h(double height_m) const { return precipitation_mm_h - snow_mm_h(height_m); }

    /// For a `Keeper`.
    template <class Keeper>
    void keep(Keeper& keeper) {
        keeper(temperature_c, reference_m, lapse_k_m, humidity, precipitation_mm_h, snow_season, forced_snow,
               wind_m_s, cloud_cover, cloud_type, extinction_per_m, dust, sunlight_w_m2);
        keeper.require(cloud_type <= CloudType::thin);
    }
    bool operator==(const Conditions&) const = default;
};

/// The sand that a wind of `wind_m_s` at 10 m carries across a metre, in kg/s (Bagnold 1941). `wetness` runs
/// from 0 to 1. Nothing moves below the threshold, on soaked ground or under a centimetre of snow.
double sand_flux_kg_m_s(double wind_m_s, double wetness, double snow_depth_m);

}  // namespace thalweg::sky
