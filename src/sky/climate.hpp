// What the weather of a place is like, year after year. See docs/weather.md.
#pragma once

#include <array>
#include <vector>

#include "core/frame.hpp"
#include "core/vec2.hpp"
#include "sky/clock.hpp"

namespace thalweg {
class Footing;
}

namespace thalweg::sky {

/// The days on which snow may fall, both included. It may wrap the new year.
struct SnowSeason {
    std::int32_t first_month = 11;
    std::int32_t first_day = 1;
    std::int32_t last_month = 3;
    std::int32_t last_day = 31;

    /// 1 inside and 0 outside, with a ramp over the hour just outside each end.
    double factor(GameTime time) const;
    void keep(Keeper& keeper);
    bool operator==(const SnowSeason&) const = default;
};

enum class ClimateKind : std::uint8_t { temperate, desert, tundra, tropical, alpine };
constexpr std::array<std::string_view, 5> kClimateNames{"temperate", "desert", "tundra", "tropical",
                                                        "alpine"};

/// Temperatures hold at the location's reference height. The seasons reverse south of the equator.
struct Climate {
    double mean_c = 10.4;
    /// From the year's mean up to that of high summer.
    double seasonal_k = 8.8;
    /// From the day's mean up to 15:00, under a clear sky.
    double daily_k = 6;
    /// The standard deviation of warm and cold spells, which last some days.
    double anomaly_k = 1.8;
    /// Relative, in dry weather.
    double humidity = 0.7;
    /// Scheduled weather has the presets' winds where this is 4.
    double wind_m_s = 4;
    /// Clockwise from true north.
    double wind_from_deg = 260;
    double precipitation_mm_yr = 950;
    /// The share of hours in which something falls, up to 0.4.
    double wet_share = 0.092;
    /// How much wetter high summer is than the year's mean: -0.9 to 0.9.
    double summer_rain = 0.15;
    /// From 0 to 1: how cloudy dry weather is, and how prone the place is to each of the others.
    double cloudiness = 0.55;
    double storms = 0.3;
    double fog = 0.4;
    double dust = 0;
    std::optional<SnowSeason> snow_season;

    /// Throws InputError for a member out of range.
    void check() const;
    void keep(Keeper& keeper);
    bool operator==(const Climate&) const = default;
};

/// 1 in high summer, about 20 July in the north, and -1 in deep winter. `share` is as `year_share`.
double summer_at(double share, double latitude_deg);

Climate climate_of(ClimateKind kind);
/// The latitude that such a climate is usual at.
double usual_latitude_deg(ClimateKind kind);
std::optional<ClimateKind> parse_climate(std::string_view name);

/// How much wetter each place is than the climate says. An empty one is 1 everywhere.
struct RainPattern {
    Frame frame;
    /// Row by row.
    std::vector<float> factors;

    double at(Vec2 place) const;
};

/// What a bake knows of a world's climate.
struct BakedClimate {
    double latitude_deg = 45;
    double wind_from_deg = 260;
    /// The mean over the land, which `rain` is relative to.
    double rain_mm_yr = 950;
    /// Of the year, at sea level.
    double temperature_c = 10;
    RainPattern rain;

    void keep(Keeper& keeper);
};

/// All that a world brings to its sky.
struct WorldClimate {
    Location location;
    Climate climate;
    RainPattern rain;
    /// The preset that stands in, for a world that has no climate of its own.
    std::optional<ClimateKind> stand_in;

    /// The means of the warmest and the coldest month, at an absolute height.
    double year_c(double height_m) const {
        return climate.mean_c - 0.0065 * (height_m - location.reference_m);
    }
};

WorldClimate world_climate(const BakedClimate& baked, double sea_level_m);
/// For a world that was made without a climate: the preset that its sites look most like.
WorldClimate world_climate(const Footing& footing);

}  // namespace thalweg::sky
