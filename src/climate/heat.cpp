// A seasonal energy balance (North et al. 1983), with heat carried by the wind.
#include "climate/model.hpp"
#include "core/math.hpp"

namespace thalweg {
namespace {

constexpr double kSolarConstantWM2 = 1361;
constexpr float kRadiationWM2K = 2;
constexpr float kTropicalAlbedo = 0.24F;
constexpr float kLandLagMonths = 0.6F;
/// A mixed layer 50 m deep, and how fast it loses a seasonal excess.
constexpr float kSeaLagMonths = 5;
/// A season's excess lies in the lowest air, which mixes far less than the whole column.
constexpr float kSeasonMixingWM2K = 0.03F;

/// The share of the currents' excess that a square metre of sea passes to the year's mean.
constexpr float kCurrentCouplingWM2K = 10;

Months absorbed(const ClimateModel& model, int x, int y) {
    const ClimateConstants& constants = model.constants;
    const Parallel& parallel = model.parallels[y];
    const Months ground_c = model.temperature_c(x, y) - constants.lapse_c_km * model.height_km(x, y);
    const Months albedo = kTropicalAlbedo + constants.polar_albedo * parallel.sine * parallel.sine +
                          constants.snow_albedo * ramp(5, -12, ground_c);
    return parallel.sun * (1.0F - albedo);
}

void balance_year(const Context& ctx, ClimateModel& model, const Grid<Months>& sun) {
    const ClimateConstants& constants = model.constants;
    const float capacity = 1e6F * constants.air_capacity_mj_m2_k;
    const auto flow = make_grid(ctx, model.frame(), [&](int x, int y) {
        // The Hadley cells level the tropics faster than storms do the rest.
        const float tropical = ramp(45, 10, std::abs(model.parallels[y].latitude_deg));
        const float mixing = constants.heat_mixing_w_m2_k * (1 + constants.hadley_mixing * tropical);
        return Flow<float>{capacity * mean(model.wind(x, y).east),
                           capacity * mean(model.wind(x, y).north - model.parallels[y].belt.north),
                           mixing * static_cast<float>(kEarthRadiusM * kEarthRadiusM)};
    });
    const float outgoing =
        constants.outgoing_w_m2 - kRadiationWM2K * static_cast<float>(model.params.warming_c);
    const auto exchange = make_grid(ctx, model.frame(), [&](int x, int y) {
        const float from_sea = kCurrentCouplingWM2K * (1 - model.land(x, y)) * model.sea_excess_c(x, y);
        return Exchange<float>{kRadiationWM2K, mean(sun(x, y)) - outgoing + from_sea};
    });
    Transport<float>(model.cells, flow, Carried::property).solve(exchange, 4, model.mean_c);
}

void balance_seasons(const Context& ctx, ClimateModel& model, const Grid<Months>& sun) {
    const ClimateConstants& constants = model.constants;
    const float capacity = 1e6F * constants.air_capacity_mj_m2_k;
    const float mixing = kSeasonMixingWM2K * static_cast<float>(kEarthRadiusM * kEarthRadiusM);
    const auto flow = make_grid(ctx, model.frame(), [&](int x, int y) {
        return Flow<Months>{capacity * model.wind(x, y).east, capacity * model.wind(x, y).north, mixing};
    });
    const auto exchange = make_grid(ctx, model.frame(), [&](int x, int y) {
        const Months excess = sun(x, y) - mean(sun(x, y));
        const Months sea_c = lagged(excess, kSeaLagMonths) * (1 / constants.sea_damping_w_m2_k);
        // Ice parts the air from the sea, which then behaves as land does.
        const Months open = (1 - model.land(x, y)) * ramp(-14, -2, model.mean_c(x, y) + sea_c);
        const Months coupling = open * constants.sea_coupling_w_m2_k;
        // Warm ground sheds heat by convection; cold ground lies under still air.
        const Months damping = constants.land_damping_w_m2_k *
                               growth(constants.damping_per_c * (model.temperature_c(x, y) - 15.0F));
        return Exchange<Months>{
            coupling + (1.0F - open) * damping,
            coupling * (sea_c + model.sea_excess_c(x, y)) + (1.0F - open) * lagged(excess, kLandLagMonths)};
    });
    Transport<Months>(model.cells, flow, Carried::property).solve(exchange, 2, model.season_c);
}

}  // namespace

Months sunshine(double latitude_deg, double tilt_deg) {
    const double latitude = math::radians(latitude_deg);
    return each_month([&](int month) {
        // The northern summer's solstice falls late in June.
        const double season = math::cos(2 * math::kPi * (month - 5.2) / kMonths);
        const double declination = math::sin(math::radians(tilt_deg)) * season;
        const double noon = math::sin(latitude) * declination;
        const double swing = math::cos(latitude) * std::sqrt(1 - declination * declination);
        const double lit = std::sqrt(std::max(swing * swing - noon * noon, 0.0));
        return static_cast<float>(kSolarConstantWM2 / math::kPi * (math::atan2(lit, -noon) * noon + lit));
    });
}

void balance_heat(const Context& ctx, ClimateModel& model) {
    const auto sun = make_grid(ctx, model.frame(), [&](int x, int y) { return absorbed(model, x, y); });
    balance_year(ctx, model, sun);
    balance_seasons(ctx, model, sun);
    constexpr float kTropicalSunWM2 = 300;
    parallel_cells(ctx, model.frame(), [&](std::size_t i) {
        // Sunshine that evaporates nothing warms the air instead.
        const float warming_c = model.constants.dry_warming_c * model.land[i] / kTropicalSunWM2;
        model.temperature_c[i] = model.mean_c[i] + model.season_c[i] + warming_c * model.dryness[i] * sun[i];
    });
}

}  // namespace thalweg
