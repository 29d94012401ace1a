#include "climate/climate_params.hpp"

namespace thalweg {

void declare(const ParamGroup& group, PlanetClimateParams& params) {
    group.add(
        "axial_tilt_deg", &params.axial_tilt_deg,
        {"degrees", 0, 90, "The tilt of the planet's axis. More gives stronger seasons and milder poles."});
    group.add("warming_c", &params.warming_c,
              {"degrees C", -30, 30,
               "How much warmer the planet is than it would be under the Earth's sun and air. Snow and ice "
               "add to the change."});
    group.add("rain", &params.rain, {"", 0.1, 4, "Scales the planet's rain."});
}

void declare(const ParamGroup& group, LocalClimate& climate) {
    group.add("latitude_deg", &climate.latitude_deg,
              {"degrees", -90, 90, "North of the equator. It sets whichever of the others are \"auto\"."});
    group.add("wind_from_deg", &climate.wind_from_deg,
              {"degrees", 0, 360,
               "Where the prevailing wind comes from, clockwise from north: 270 is a west wind. Slopes that "
               "face it are wet."});
    group.add("rain_mm_yr", &climate.rain_mm_yr,
              {"mm/yr", 1, 12000, "The rain that falls on level ground where the wind arrives."});
    group.add("temperature_c", &climate.temperature_c,
              {"degrees C", -60, 45, "The mean of the year at sea level."});
}

}  // namespace thalweg
