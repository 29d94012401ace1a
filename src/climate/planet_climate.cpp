#include "climate/planet_climate.hpp"

#include "climate/model.hpp"
#include "core/math.hpp"
#include "core/resample.hpp"

namespace thalweg {
namespace {

constexpr int kRows = 72;
constexpr int kColumns = 2 * kRows;
/// Rounds of wind, currents, heat and rain.
constexpr int kRounds = 3;
constexpr float kDaysPerMonth = 365.25F / kMonths;
constexpr float kFreezingSeaC = -1.8F;

/// The shift that puts the edge of a cell under the land's centre of mass.
double grid_shift(const Context& ctx, const Grid<float>& relief_m) {
    std::vector<int> land(relief_m.width());
    constexpr int kStrip = 256;
    parallel_bands(
        ctx, relief_m.width(),
        [&](int first, int end) {
            for (int y = relief_m.height() / 8; y < relief_m.height() - relief_m.height() / 8; ++y) {
                for (int x = first; x < end; ++x) land[x] += relief_m(x, y) > 0 ? 1 : 0;
            }
        },
        kStrip);
    double along = 0;
    double across = 0;
    for (int x = 0; x < relief_m.width(); ++x) {
        const double longitude = 2 * math::kPi * (x + 0.5) / relief_m.width();
        along += land[x] * math::cos(longitude);
        across += land[x] * math::sin(longitude);
    }
    if (math::hypot(along, across) < 1e-3) return 0;
    const double column = math::atan2(across, along) / (2 * math::kPi) * kColumns;
    return column - std::round(column);
}

/// Calls `add(pixel, share)` for each pixel that the stretch from `from` to `to` covers.
template <class Add>
void cover(double from, double to, const Add& add) {
    for (auto pixel = static_cast<int>(std::floor(from)); pixel < to; ++pixel) {
        add(pixel, static_cast<float>((std::min<double>(to, pixel + 1) - std::max<double>(from, pixel)) /
                                      (to - from)));
    }
}

void average_relief(const Context& ctx, const Grid<float>& relief_m, double shift, ClimateModel& model) {
    constexpr float kHighestM = 12000;
    const int width = relief_m.width();
    const int height = relief_m.height();
    parallel_for(ctx, kRows, [&](int y) {
        std::vector<float> land(width);
        std::vector<float> height_m(width);
        std::vector<float> square_m2(width);
        cover(1.0 * y * height / kRows, (y + 1.0) * height / kRows, [&](int row, float share) {
            const float* heights = relief_m.row(row);
            for (int x = 0; x < width; ++x) {
                land[x] += heights[x] > 0 ? share : 0;
                const float above_m = smaller(larger(heights[x], 0), kHighestM);
                height_m[x] += share * above_m;
                square_m2[x] += share * above_m * above_m;
            }
        });
        for (int x = 0; x < kColumns; ++x) {
            float square_km2 = 0;
            cover((x + shift) * width / kColumns, (x + 1 + shift) * width / kColumns,
                  [&](int column, float share) {
                      model.land(x, y) += share * land[(column + width) % width];
                      model.height_km(x, y) += 1e-3F * share * height_m[(column + width) % width];
                      square_km2 += 1e-6F * share * square_m2[(column + width) % width];
                  });
            model.land(x, y) = smaller(model.land(x, y), 1);
            const float spread_km = std::sqrt(larger(square_km2 - math::square(model.height_km(x, y)), 0));
            model.ridge_km(x, y) = model.height_km(x, y) + model.constants.ridge_share * spread_km;
        }
    });
}

/// A calm planet with no land yet, as warm as the Earth.
ClimateModel first_guess(const PlanetClimateParams& params, const ClimateConstants& constants,
                         double radius_m) {
    const Frame frame{kColumns, kRows, math::kPi * kEarthRadiusM / kRows, true};
    ClimateModel model{.params = params,
                       .constants = constants,
                       .cells = {frame, {}},
                       .size = static_cast<float>(std::clamp(radius_m / kEarthRadiusM, 0.5, 3.0)),
                       .land = Grid<float>(frame),
                       .height_km = Grid<float>(frame),
                       .ridge_km = Grid<float>(frame),
                       .mean_c = Grid<float>(frame),
                       .season_c = Grid<Months>(frame),
                       .temperature_c = Grid<Months>(frame),
                       .pressure = Grid<Months>(frame),
                       .wind = Grid<Velocity<Months>>(frame),
                       .sea_excess_c = Grid<float>(frame),
                       .rain_mm_day = Grid<Months>(frame, 2.0F),
                       .dryness = Grid<Months>(frame, 0.4F)};
    for (int y = 0; y < kRows; ++y) {
        const double latitude_deg = 90 - 180 * (y + 0.5) / kRows;
        const Parallel parallel{.latitude_deg = static_cast<float>(latitude_deg),
                                .sine = static_cast<float>(math::sin(math::radians(latitude_deg))),
                                .cosine = static_cast<float>(math::cos(math::radians(latitude_deg))),
                                .sun = sunshine(latitude_deg, params.axial_tilt_deg)};
        model.parallels.push_back(parallel);
        model.cells.widths.push_back(parallel.cosine);
        const float guess_c = 14 + static_cast<float>(params.warming_c) + 0.17F * (mean(parallel.sun) - 340);
        std::fill_n(model.mean_c.row(y), kColumns, guess_c);
        std::fill_n(model.temperature_c.row(y), kColumns, guess_c);
    }
    return model;
}

PlanetClimate results(const Context& ctx, const ClimateModel& model) {
    const auto grid = [&](const auto& value) {
        Grid<float> values(model.frame());
        for (std::size_t i = 0; i < values.size(); ++i) values[i] = value(i);
        return values;
    };
    PlanetClimate climate;
    climate.height_m = grid([&](std::size_t i) { return 1e3F * model.height_km[i]; });
    climate.land = model.land.clone();
    const float rain_days = kDaysPerMonth * static_cast<float>(model.params.rain);
    parallel_for(ctx, kMonths, [&](int m) {
        climate.months[m] = {grid([&](std::size_t i) { return model.temperature_c[i][m]; }),
                             grid([&](std::size_t i) { return rain_days * model.rain_mm_day[i][m]; }),
                             {grid([&](std::size_t i) { return model.wind[i].east[m]; }),
                              grid([&](std::size_t i) { return model.wind[i].north[m]; })}};
    });
    climate.current = {grid([&](std::size_t i) { return model.current[i].east; }),
                       grid([&](std::size_t i) { return model.current[i].north; })};
    climate.sea_temperature_c =
        grid([&](std::size_t i) { return larger(model.mean_c[i] + model.sea_excess_c[i], kFreezingSeaC); });
    return climate;
}

}  // namespace

PlanetClimate solve_climate(const Context& ctx, const Grid<float>& relief_m, double radius_m,
                            const PlanetClimateParams& params, const ClimateConstants& constants) {
    ClimateModel model = first_guess(params, constants, radius_m);
    const double shift = grid_shift(ctx, relief_m);
    average_relief(ctx, relief_m, shift, model);
    balance_heat(ctx, model);
    for (int round = 0; round < kRounds; ++round) {
        blow_winds(ctx, model);
        drive_currents(ctx, model);
        balance_heat(ctx, model);
        make_rain(ctx, model);
        ctx.progress((round + 1.0) / kRounds);
    }
    PlanetClimate climate = results(ctx, model);
    climate.radius_m = radius_m;
    climate.shift = shift;
    return climate;
}

PlanetClimate make_planet_climate(const Context& ctx, const Grid<float>& relief_m, double radius_m,
                                  const PlanetClimateParams& params) {
    return solve_climate(ctx, relief_m, radius_m, params, {});
}

LocalClimate climate_at(const PlanetClimate& climate, double latitude_deg, double longitude_deg) {
    const Frame frame{climate.land.width(), climate.land.height(), 1, true};
    const double turns = (longitude_deg + 180) / 360;
    const auto column = static_cast<float>((turns - std::floor(turns)) * frame.width - 0.5 - climate.shift);
    const auto row = static_cast<float>((90 - latitude_deg) / 180 * frame.height - 0.5);
    const auto at = [&](const Grid<float>& values) {
        return double{sample_linear(frame, values, column, row)};
    };
    double temperature_c = 0;
    double rain_mm = 0;
    double east = 0;
    double north = 0;
    for (const MonthClimate& month : climate.months) {
        temperature_c += at(month.temperature_c) / kMonths;
        rain_mm += at(month.rain_mm);
        // The wind that matters is the one that brings the rain.
        east += at(month.rain_mm) * at(month.wind.east);
        north += at(month.rain_mm) * at(month.wind.north);
    }
    return {.latitude_deg = latitude_deg,
            .wind_from_deg = std::round(180 + math::degrees(math::atan2(east, north))),
            .rain_mm_yr = std::clamp(std::round(rain_mm), 1.0, 12000.0),
            .temperature_c = std::clamp(std::round(10 * temperature_c) / 10, -60.0, 45.0)};
}

}  // namespace thalweg
