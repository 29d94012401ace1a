// Winds, and the currents that they drive.
#include "climate/model.hpp"
#include "core/math.hpp"

namespace thalweg {
namespace {

/// Twice the Earth's rate of turning, per second.
constexpr float kPolarCoriolis = 1.458e-4F;

/// The latitude at which the trade winds meet: the middle of the warmest parallels.
Months rain_belt_deg(const ClimateModel& model, const std::vector<Months>& zonal_c) {
    constexpr float kWarmestC = 4;
    constexpr float kFurthestDeg = 22;
    Months warmest = -1e3F;
    for (const Months& parallel_c : zonal_c) warmest = larger(warmest, parallel_c);
    Months moment = 0.0F;
    Months total = 0.0F;
    for (std::size_t y = 0; y < zonal_c.size(); ++y) {
        const Months weight = growth((zonal_c[y] - warmest) * (1 / kWarmestC)) * model.parallels[y].cosine;
        moment += weight * model.parallels[y].latitude_deg;
        total += weight;
    }
    const Months free = model.constants.rain_belt_swing * moment / total;
    return free / root(1.0F + free * free * (1 / (kFurthestDeg * kFurthestDeg)));
}

/// Three cells on each side of the rain belt.
void lay_belts(ClimateModel& model, const Months& meeting_deg) {
    constexpr float kWesterliesDeg = 40;
    constexpr float kWesterlySwing = 0.2F;
    constexpr float kStormEdgeDeg = 12;
    constexpr float kTradeTurning = 5;
    constexpr float kWesterlyTurning = 0.12F;
    const ClimateConstants& constants = model.constants;
    for (Parallel& parallel : model.parallels) {
        for (int month = 0; month < kMonths; ++month) {
            const float meeting = meeting_deg[month];
            const float side = parallel.latitude_deg > meeting ? 1 : -1;
            const float edge = side * constants.tropics_deg + kWesterlySwing * meeting;
            const float beyond = side * (parallel.latitude_deg - edge) / kWesterliesDeg;
            float& east = parallel.belt.east[month];
            float& north = parallel.belt.north[month];
            if (beyond < 0) {
                // The winter's cell is the wider and the stronger. Its wind veers as it crosses the equator.
                const float out = (parallel.latitude_deg - meeting) / (edge - meeting);
                const float strength = math::square((edge - meeting) / constants.tropics_deg);
                north = -side * constants.hadley_m_s * strength * 6.75F * out * math::square(1 - out);
                east = kTradeTurning * north * parallel.sine - constants.trades_m_s * (1 - out * out * out);
            } else {
                const auto wave = static_cast<float>(math::sin(math::kPi * beyond));
                east = constants.westerlies_m_s * wave * (beyond < 1 ? 1 : parallel.cosine);
                north = side * kWesterlyTurning * east;
            }
            parallel.storms[month] =
                ramp(-kStormEdgeDeg, kStormEdgeDeg,
                     side * (parallel.latitude_deg - kWesterlySwing * meeting) - constants.storms_deg);
        }
        // Storms feed on the contrast between the tropics and the pole, which is greatest in winter.
        parallel.storms =
            parallel.storms * growth(constants.winter_storms * 0.01F * (mean(parallel.sun) - parallel.sun));
    }
}

/// How a wind held back by friction answers a fall in pressure: straight down it, and across it.
struct Response {
    float down;
    float across;
};

Response response(float sine, float friction) {
    const float coriolis = kPolarCoriolis * sine;
    const float scale = 1 / (friction * friction + coriolis * coriolis);
    return {friction * scale, coriolis * scale};
}

/// Gill's (1980) answer to heating that differs along a parallel. The low spreads west as a Rossby wave, and
/// east along the equator, so air comes poleward and rises on a warm continent's east side and sinks on its
/// west.
void settle_pressure(const Context& ctx, ClimateModel& model, float friction) {
    const ClimateConstants& constants = model.constants;
    const float decay = friction / math::square(constants.gravity_wave_m_s);
    // The moving layer is thin over mountains, so they steer it.
    const auto depths = make_grid(ctx, model.frame(), [&](int x, int y) {
        return growth(-constants.steering_per_km * model.ridge_km(x, y));
    });
    const auto depth = [&](int x, int y) { return depths(x, y); };
    const auto flow = make_grid(ctx, model.frame(), [&](int x, int y) {
        const auto across = [&](int i, int j) {
            return depth(i, j) * response(model.parallels[j].sine, friction).across;
        };
        return Flow<Months>{model.northward(x, y, across), -model.eastward(x, y, across),
                            depth(x, y) * response(model.parallels[y].sine, friction).down};
    });
    const auto lift = make_grid(ctx, model.frame(), [&](int x, int y) {
        const Parallel& parallel = model.parallels[y];
        const Months summer = larger(parallel.sun - 340.0F, 0.0F) * 0.01F;
        const Months heated =

            constants.lift_per_mm_day * smaller(model.rain_mm_day(x, y), 12.0F) +
            (constants.lift_per_km * model.height_km(x, y) + constants.lift_over_land * model.land(x, y)) *
                summer;
        const Months barred = parallel.belt.east * model.eastward(x, y, depth) +
                              parallel.belt.north * model.northward(x, y, depth);
        return heated * (1 / kDayS) + constants.deflection * barred;
    });
    const std::vector<Months> zonal = zonal_means(lift);
    const auto exchange = make_grid(ctx, model.frame(), [&](int x, int y) {
        return Exchange<Months>{decay, zonal[y] - lift(x, y)};
    });
    Transport<Months>(model.cells, flow, Carried::property).solve(exchange, 2, model.pressure);
}

/// Stommel's (1948) gyres: the stream function, in m2/s, of the water that `stress` drives.
Grid<float> gyres(const Context& ctx, const ClimateModel& model, const Grid<Velocity<float>>& stress) {
    constexpr float kDepthM = 150;
    constexpr float kDragPerS = 4e-6F;
    constexpr float kShore = 1e-14F;
    const auto flow = make_grid(ctx, model.frame(), [&](int, int y) {
        return Flow<float>{-kPolarCoriolis * model.parallels[y].cosine / static_cast<float>(kEarthRadiusM), 0,
                           kDragPerS};
    });
    const auto exchange = make_grid(ctx, model.frame(), [&](int x, int y) {
        const auto turned = [&](int i, int j) {
            return Velocity<float>{stress(i, j).north, -stress(i, j).east};
        };
        // With no shore to lean on, drag alone holds the water back.
        const float decay = kShore * (3e-5F + math::square(model.land(x, y)));
        return Exchange<float>{decay, -model.divergence(x, y, turned) / kDepthM};
    });
    Grid<float> stream(model.frame());
    Transport<float>(model.cells, flow, Carried::property).solve(exchange, 4, stream);
    return stream;
}

}  // namespace

void blow_winds(const Context& ctx, ClimateModel& model) {
    constexpr float kFastestMS = 10;
    std::vector<Months> zonal_c = zonal_means(model.season_c);
    const std::vector<float> yearly_c = zonal_means(model.mean_c);
    for (std::size_t y = 0; y < zonal_c.size(); ++y) zonal_c[y] += yearly_c[y];
    lay_belts(model, rain_belt_deg(model, zonal_c));
    const float friction = 1 / (model.constants.friction_days * kDayS);
    settle_pressure(ctx, model, friction);

    model.wind = make_grid(ctx, model.frame(), [&](int x, int y) {
        const auto pressure = [&](int i, int j) { return model.pressure(i, j); };
        const Months to_east = model.eastward(x, y, pressure);
        const Months to_north = model.northward(x, y, pressure);
        const Parallel& parallel = model.parallels[y];
        const auto [down, across] = response(parallel.sine, friction);
        const Months east = -down * to_east - across * to_north;
        const Months north = across * to_east - down * to_north;
        // Drag grows faster than the wind does.
        const Months held =
            1.0F / root(1.0F + (east * east + north * north) * (1 / (kFastestMS * kFastestMS)));
        return Velocity<Months>{parallel.belt.east + held * east, parallel.belt.north + held * north};
    });
}

void drive_currents(const Context& ctx, ClimateModel& model) {
    // The wind's stress over the water's density, for each m/s, with gusts of 8 m/s.
    constexpr float kStressMS = 1.5e-5F;
    constexpr float kWindDrift = 0.004F;
    constexpr float kEkmanFrictionPerS = 1e-5F;
    constexpr float kMixedLayerM = 50;
    constexpr float kDeepWaterC = 8;
    constexpr float kMemoryS = 150 * kDayS;
    constexpr float kEddiesM2S = 1e4F;
    const Frame& frame = model.frame();
    const auto stress = make_grid(ctx, frame, [&](int x, int y) {
        return Velocity<float>{kStressMS * mean(model.wind(x, y).east),
                               kStressMS * mean(model.wind(x, y).north)};
    });
    const Grid<float> stream = gyres(ctx, model, stress);
    model.current = make_grid(ctx, frame, [&](int x, int y) {
        const auto at = [&](int i, int j) { return stream(i, j); };
        const float sea = 1 - model.land(x, y);
        return Velocity<float>{sea * (kWindDrift / kStressMS * stress(x, y).east - model.northward(x, y, at)),
                               sea * model.eastward(x, y, at)};
    });

    // Where the wind drives surface water from a shore, or from the equator, cold water rises (Ekman 1905).
    const auto ekman = [&](int x, int y) {
        const float across =
            response(model.parallels[y].sine, kEkmanFrictionPerS).across * (1 - model.land(x, y));
        return Velocity<float>{across * stress(x, y).north, -across * stress(x, y).east};
    };
    const std::vector<float> zonal_c = zonal_means(model.mean_c);
    const auto exchange = make_grid(ctx, frame, [&](int x, int y) {
        const float rising =
            model.constants.upwelling * larger(model.divergence(x, y, ekman), 0) / kMixedLayerM;
        const float carried = model.constants.gyre_heat * model.current(x, y).north *
                              model.northward(x, y, [&](int, int j) { return zonal_c[j]; });
        return Exchange<float>{1 / kMemoryS + rising,
                               -carried - rising * 0.5F * larger(zonal_c[y] - kDeepWaterC, 0)};
    });
    const auto flow = make_grid(ctx, frame, [&](int x, int y) {
        return Flow<float>{model.current(x, y).east, model.current(x, y).north, kEddiesM2S};
    });
    Grid<float>& excess_c = model.sea_excess_c;
    Transport<float>(model.cells, flow, Carried::property).solve(exchange, 3, excess_c);
    // The energy balance already holds what the sea does to a whole parallel.
    const std::vector<float> zonal_excess_c = zonal_means(excess_c);
    parallel_rows(ctx, frame.height, [&](int y) {
        for (int x = 0; x < frame.width; ++x) excess_c(x, y) -= zonal_excess_c[y];
    });
}

}  // namespace thalweg
