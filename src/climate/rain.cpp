// The planet's water cycle: what the air can hold, what makes it rain, and what the ground gives back.
#include "climate/model.hpp"
#include "climate/moisture.hpp"

namespace thalweg {
namespace {

constexpr int kNewtonSteps = 3;
/// A saturated column at 0 degrees C, and its growth with warmth by Clausius and Clapeyron.
constexpr float kFreezingCapacityMm = 12;
constexpr float kCapacityPerC = 0.066F;
constexpr float kThinningPerKm = 0.1F;
constexpr float kSeaHumidity = 0.9F;
constexpr float kSoilLagMonths = 1;

Months capacity_mm(const Months& temperature_c) {
    return kFreezingCapacityMm * growth(kCapacityPerC * temperature_c);
}

Grid<Flow<Months>> moist_flow(const Context& ctx, const ClimateModel& model) {
    const ClimateConstants& constants = model.constants;
    return make_grid(ctx, model.frame(), [&](int x, int y) {
        // Vapour lies low, so high ground bars its way.
        const float open = growth(-constants.blocking_per_km * model.ridge_km(x, y)) / model.size;
        const Parallel& parallel = model.parallels[y];
        const auto carried = [&](const Months& wind, const Months& belt) {
            return open * (belt + constants.monsoon_carry * (wind - belt));
        };
        return Flow<Months>{carried(model.wind(x, y).east, parallel.belt.east),
                            carried(model.wind(x, y).north, parallel.belt.north),
                            1e6F * open * constants.vapour_mixing_km2_s};
    });
}

/// Rain comes sooner under storms and over sunlit ground, and later over cold water and in thin air.
Months fallout(const ClimateModel& model, int x, int y) {
    const ClimateConstants& constants = model.constants;
    const Parallel& parallel = model.parallels[y];
    const Months lift = constants.inversion_per_c * model.sea_excess_c(x, y) +
                        constants.sun_fallout * model.land(x, y) * (parallel.sun - 340.0F) * 0.01F;
    return growth(lift / root(1.0F + lift * lift * (1.0F / 9))) *
           (1.0F + constants.storm_fallout * parallel.storms) *
           (growth(-constants.blocking_per_km * model.height_km(x, y)) / (constants.fallout_days * kDayS));
}

/// What land gives back, in mm a day: the lesser of its water and what the heat could take (Budyko 1974).
Months evaporate(ClimateModel& model, std::size_t i) {
    constexpr float kMmPerDayPerC = 0.14F;
    constexpr float kRecycled = 0.95F;
    const Months ground_c = model.temperature_c[i] - model.constants.lapse_c_km * model.height_km[i];
    const Months demand = kMmPerDayPerC * larger(ground_c + 3.0F, 0.1F);
    const Months soil = lagged(model.rain_mm_day[i], kSoilLagMonths);
    const Months met = soil / root(soil * soil + demand * demand);
    model.dryness[i] = 1.0F - met;
    return kRecycled * met * demand;
}

}  // namespace

void make_rain(const Context& ctx, ClimateModel& model) {
    const ClimateConstants& constants = model.constants;
    const Frame& frame = model.frame();

    auto air = make_grid(ctx, frame, [&](int x, int y) {
        return AirColumn<Months>{
            capacity_mm(model.temperature_c(x, y)) * growth(-kThinningPerKm * model.ridge_km(x, y)),
            fallout(model, x, y), 0.0F, (1 - model.land(x, y)) / (constants.evaporation_days * kDayS)};
    });
    if (model.water_mm.empty()) {
        model.water_mm = make_grid(ctx, frame, [&](int x, int y) { return 0.6F * air(x, y).capacity; });
    }
    Transport<Months> transport(model.cells, moist_flow(ctx, model), Carried::amount);
    for (int step = 0; step < kNewtonSteps; ++step) {
        parallel_cells(ctx, frame, [&](std::size_t i) {
            air[i].supply = air[i].uptake * kSeaHumidity * air[i].capacity;
            if (model.land[i] > 0) air[i].supply += model.land[i] / kDayS * evaporate(model, i);
        });
        carry_moisture(ctx, frame, transport, air, model.water_mm);
        parallel_cells(ctx, frame,
                       [&](std::size_t i) { model.rain_mm_day[i] = kDayS * air[i].rain(model.water_mm[i]); });
    }
}

}  // namespace thalweg
