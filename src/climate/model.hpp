// The planet's climate as it is being solved. Each part reads what the others last left.
#pragma once

#include "climate/constants.hpp"
#include "climate/planet_climate.hpp"
#include "climate/transport.hpp"
#include "core/parallel.hpp"

namespace thalweg {

constexpr double kEarthRadiusM = 6.371e6;
constexpr float kDayS = 86400;

template <class V>
struct Velocity {
    V east;
    V north;
};

struct Parallel {
    float latitude_deg = 0;
    float sine = 0;
    float cosine = 0;
    /// At the top of the air, W/m2.
    Months sun;
    /// The winds that the parallel would have if it were the same all the way round.
    Velocity<Months> belt;
    /// About 1 under the storm track, and 0 in the tropics.
    Months storms;
};

struct ClimateModel {
    PlanetClimateParams params;
    ClimateConstants constants;
    /// Of the Earth's size: the belts keep their latitudes on any planet.
    Cells cells;
    /// The planet's radius over the Earth's. Moisture has that much further to go.
    float size = 1;
    std::vector<Parallel> parallels;
    Grid<float> land;
    Grid<float> height_km;
    /// The height of the crests that air must cross.
    Grid<float> ridge_km;

    /// Of the air at sea level, without the warmth of dry ground: the year's mean, and each month's excess.
    Grid<float> mean_c;
    Grid<Months> season_c;
    /// The same with that warmth.
    Grid<Months> temperature_c;
    Grid<Months> pressure;
    Grid<Velocity<Months>> wind;
    Grid<Velocity<float>> current;
    /// What currents and upwelling add to the sea's temperature.
    Grid<float> sea_excess_c;
    Grid<Months> water_mm;
    Grid<Months> rain_mm_day;
    /// Of the soil: 0 where it evaporates all that the heat allows, 1 where nothing.
    Grid<Months> dryness;

    const Frame& frame() const { return cells.frame; }

    /// The rise per metre of `value(x, y)`.
    template <class Value>
    auto eastward(int x, int y, const Value& value) const {
        const auto run_m = static_cast<float>(2 * frame().cell_m) * std::max(cells.widths[y], 0.2F);
        return (value(frame().column(x + 1), y) - value(frame().column(x - 1), y)) * (1 / run_m);
    }
    template <class Value>
    auto northward(int x, int y, const Value& value) const {
        return (value(x, frame().row(y - 1)) - value(x, frame().row(y + 1))) *
               static_cast<float>(0.5 / frame().cell_m);
    }
    /// Of the `Velocity` that `at(x, y)` gives.
    template <class At>
    auto divergence(int x, int y, const At& at) const {
        return eastward(x, y, [&](int i, int j) { return at(i, j).east; }) +
               northward(x, y, [&](int i, int j) { return at(i, j).north * cells.widths[j]; }) *
                   (1 / std::max(cells.widths[y], 0.2F));
    }
};

/// The mean of each row.
template <class V>
std::vector<V> zonal_means(const Grid<V>& values) {
    std::vector<V> means(values.height(), V(0.0F));
    for (int y = 0; y < values.height(); ++y) {
        for (int x = 0; x < values.width(); ++x) means[y] += values(x, y);
        means[y] = means[y] * (1 / static_cast<float>(values.width()));
    }
    return means;
}

/// The mean of a day's sunshine at the top of the air in each month, W/m2, on a circular orbit.
Months sunshine(double latitude_deg, double tilt_deg);

void balance_heat(const Context& ctx, ClimateModel& model);
void blow_winds(const Context& ctx, ClimateModel& model);
void drive_currents(const Context& ctx, ClimateModel& model);
void make_rain(const Context& ctx, ClimateModel& model);

/// `make_planet_climate` with other constants, for fitting them.
PlanetClimate solve_climate(const Context& ctx, const Grid<float>& relief_m, double radius_m,
                            const PlanetClimateParams& params, const ClimateConstants& constants);

}  // namespace thalweg
