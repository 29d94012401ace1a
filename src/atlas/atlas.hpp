// A planet with its climate, as maps. They are equirectangular: samples are the centres of pixels, row 0 lies
// along the north pole and the left edge is 180 degrees west.
#pragma once

#include <optional>
#include <vector>

#include "atlas/atlas_params.hpp"
#include "climate/climate_maps.hpp"
#include "globe/globe.hpp"

namespace thalweg {

struct Atlas {
    double radius_km = kEarthRadiusKm;
    /// None where the relief was given.
    std::optional<Globe> globe;
    /// Land is above 0.
    Grid<float> elevation_m;
    std::optional<PlanetClimate> climate;
    /// As large as `elevation_m`; empty without a climate.
    ClimateMaps climate_maps;

    /// True to scale along the equator and every meridian.
    Frame frame() const { return map_frame(elevation_m.width()); }
    Frame map_frame(int width) const {
        return {width, map_height(width), 2e3 * math::kPi * radius_km / width, true};
    }
    static int map_height(int width) { return (width + 1) / 2; }
};

inline double row_latitude_deg(double row, int rows) {
    return 90 - 180 * (row + 0.5) / rows;
}
inline double column_longitude_deg(double column, int columns) {
    return 360 * (column + 0.5) / columns - 180;
}
/// From -180 up to 180.
inline double wrapped_longitude_deg(double longitude_deg) {
    return longitude_deg - 360 * std::floor((longitude_deg + 180) / 360);
}
/// How wide a row's pixels are, against those on the equator.
inline double row_width(int row, int rows) {
    return math::cos(math::radians(row_latitude_deg(row, rows)));
}

/// The same map at another size.
Grid<float> resize_map(const Context& ctx, const Grid<float>& map, int width, int height);

/// It does not depend on the size of any map, so a place's climate is the same in every command.
PlanetClimate climate_of(const Context& ctx, const Globe& globe, const PlanetClimateParams& params);

/// Shares are of area.
struct AtlasFigures {
    static constexpr int kLowestM = -11000;
    static constexpr int kStepM = 250;
    static constexpr int kSteps = 84;

    double land_share = 0;
    Range<double> elevation_m;
    double mean_land_m = 0;
    double mean_sea_m = 0;
    /// Of the surface, in steps from `kLowestM`. The two ends take what lies beyond them.
    std::vector<double> height_shares;

    // With a climate.
    double mean_temperature_c = 0;
    double land_rain_mm_yr = 0;
    /// Of the land, by the indices of `koppen_classes()` and `biomes()`.
    std::vector<double> koppen_shares;
    std::vector<double> biome_shares;
};

AtlasFigures measure_atlas(const Context& ctx, const Atlas& atlas);

}  // namespace thalweg
