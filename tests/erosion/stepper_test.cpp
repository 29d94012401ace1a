// The solver's physics, against closed forms and invariants.
#include "erosion/stepper.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "core/error.hpp"
#include "core/math.hpp"
#include "core/noise.hpp"
#include "erosion/flow_tree.hpp"
#include "erosion/routing.hpp"
#include "support/forcing.hpp"

namespace thalweg {
namespace {

const Context kSerial;

/// The stream-power law and nothing else.
FluvialParams bare_law() {
    return {.diffusion_m2_yr = 0,
            .receivers = 1,
            .hillslope_area_m2 = 0,
            .max_slope_deg = 90,
            .deposition = 0,
            .grade = 0,
            .gullying = 0};
}

Grid<float> drained_noise(const Domain& domain, int seed) {
    Grid<float> height_m = make_grid({}, domain.frame(), [&](int x, int y) {
        return static_cast<float>(domain.inside()(x, y) * Seed(seed)[x][y].unit());
    });
    FlowTree(kSerial, domain, height_m).fill(height_m);
    return height_m;
}

double slope_at(const Frame& frame, Way way, const Grid<float>& height_m, std::uint32_t cell) {
    const WaySteps steps(frame.width);
    const double share = share_of(way);
    const auto below =
        math::lerp<double>(height_m[cell + steps.first(way)], height_m[cell + steps.second(way)], share);
    return (height_m[cell] - below) / (frame.cell_m * math::hypot(1.0, share));
}

TEST(Stepper, UniformUpliftReachesTheSteadyStateOfTheLaw) {
    const Frame frame{49, 49, 20};
    const ForcingGrids forcing{Mask(frame, 1), Grid<float>(frame, 0.5F)};
    const Domain domain(kSerial, frame, forcing.land);
    struct Case {
        double m, n, hillslope_area_m2;
        int receivers;
    };
    for (const Case& law : {Case{0.5, 1, 0, 1},
                            {0.5, 1, 3e4, 2},
                            {0.4, 1, 1e3, 1},
                            {0.9, 2, 1e3, 1},
                            {1.2, 3, 5e3, 2},
                            {0.35, 0.7, 1e4, 1}}) {
        FluvialParams params = bare_law();
        params.m = law.m;
        params.n = law.n;
        params.hillslope_area_m2 = law.hillslope_area_m2;
        params.receivers = law.receivers;
        params.k = 5e-4 / (math::pow(1e4, law.m) * math::pow(0.1, law.n));
        Grid<float> height_m = drained_noise(domain, 1);
        Stepper stepper(kSerial, domain, forcing, params, 2000);
        for (int i = 0; i < 3000; ++i) stepper.step(height_m);

        const Grid<float> area_m2 = stepper.ledger(height_m).area_m2;
        Grid<Route> routes(frame);
        for (int y = 0; y < frame.height; ++y)
            route_row(kSerial.simd, domain, height_m, y, law.receivers, routes.row(y));
        double worst = 0;
        for (std::uint32_t cell = 0; cell < frame.size(); ++cell) {
            if (domain.inside()[cell] == 0) continue;
            const double erosion =
                params.k * math::pow(area_m2[cell] + law.hillslope_area_m2, law.m) *
                math::pow(slope_at(frame, static_cast<Way>(routes[cell]), height_m, cell), law.n);
            worst = std::max(worst, std::abs(erosion / 5e-4 - 1));
        }
        // A share moves in steps of 1/128, and can flicker between two of them.
        EXPECT_LT(worst, law.receivers == 1 ? 0.001 : 0.02) << "m " << law.m << ", n " << law.n;
    }
}

TEST(Stepper, AKnickpointClimbsAtTheSpeedOfTheLaw) {
    // A cylinder's columns are parallel rivers. A large hillslope area makes K (A + A0)^m all but uniform.
    const Frame frame{8, 801, 2, true};
    const ForcingGrids forcing{Mask(frame, 1), Grid<float>(frame)};
    const Domain domain(kSerial, frame, forcing.land);
    FluvialParams params = bare_law();
    params.hillslope_area_m2 = 4e6;
    Grid<float> height_m =
        make_grid({}, frame, [](int, int y) { return y == 0 ? 0.0F : 10 + 1e-4F * static_cast<float>(y); });
    Stepper stepper(kSerial, domain, forcing, params, 10);
    for (int i = 0; i < 800; ++i) stepper.step(height_m);
    int row = 0;
    while (height_m(3, row) < 5) ++row;
    EXPECT_NEAR(frame.y_m(row), params.k * std::sqrt(4e6) * 8000, 6);
}

TEST(Stepper, ADiffusingHillMatchesItsClosedForm) {
    const Frame frame{81, 81, 5};
    const ForcingGrids forcing{Mask(frame, 1), Grid<float>(frame)};
    const Domain domain(kSerial, frame, forcing.land);
    FluvialParams params = bare_law();
    params.k = 1e-15;
    params.diffusion_m2_yr = 0.05;
    const auto hill = [&](double years) {
        const double variance = 900 + 2 * params.diffusion_m2_yr * years;
        return make_grid({}, frame, [&](int x, int y) {
            const double squared = math::square(frame.x_m(x) - 200) + math::square(frame.y_m(y) - 200);
            return static_cast<float>(50 * 900 / variance * math::exp(-squared / (2 * variance)));
        });
    };
    Grid<float> height_m = hill(0);
    FlowTree(kSerial, domain, height_m).fill(height_m);
    // Each step is eight times the explicit limit, so this needs the sub-steps.
    Stepper stepper(kSerial, domain, forcing, params, 1000);
    for (int i = 0; i < 10; ++i) stepper.step(height_m);
    const Grid<float> exact = hill(10000);
    for (std::size_t i = 0; i < frame.size(); ++i) ASSERT_NEAR(height_m[i], exact[i], 0.05);
}

TEST(Stepper, NoSlopeStandsAboveTheCap) {
    const Frame frame{41, 41, 10};
    const ForcingGrids forcing{Mask(frame, 1), Grid<float>(frame, 5.0F)};
    const Domain domain(kSerial, frame, forcing.land);
    FluvialParams params = bare_law();
    params.max_slope_deg = 30;
    params.receivers = 2;
    Grid<float> height_m = drained_noise(domain, 2);
    Stepper stepper(kSerial, domain, forcing, params, 1000);
    for (int i = 0; i < 200; ++i) stepper.step(height_m);
    EXPECT_NEAR(height_m(20, 20), 200 * math::tan(math::radians(30)), 1);
}

TEST(Stepper, DepositionSteepensRiversByItsShare) {
    // In steady state a river must cut through uplift and its own deposit: (1 + G) U.
    const Frame frame{8, 60, 20, true};
    const ForcingGrids forcing{Mask(frame, 1), Grid<float>(frame, 0.5F)};
    const Domain domain(kSerial, frame, forcing.land);
    const auto summit_m = [&](double deposition) {
        FluvialParams params = bare_law();
        params.deposition = deposition;
        Grid<float> height_m =
            make_grid({}, frame, [](int, int y) { return static_cast<float>(std::min(y, 59 - y)); });
        Stepper stepper(kSerial, domain, forcing, params, 3000);
        for (int i = 0; i < 1500; ++i) stepper.step(height_m);
        return largest(kSerial, height_m);
    };
    EXPECT_NEAR(summit_m(0.4) / summit_m(0), 1.4, 0.005);
}

TEST(Stepper, SubsidingGroundFillsAndRecordsIt) {
    const Frame frame{31, 31, 10};
    const ForcingGrids forcing{Mask(frame, 1), Grid<float>(frame, -1.0F)};
    const Domain domain(kSerial, frame, forcing.land);
    Grid<float> height_m = drained_noise(domain, 3);
    Grid<float> fill_m(frame);
    Stepper stepper(kSerial, domain, forcing, bare_law(), 1000);
    for (int i = 0; i < 20; ++i) stepper.step(height_m, &fill_m);
    EXPECT_NEAR(height_m(15, 15), 0, 1e-3);
    EXPECT_NEAR(fill_m(15, 15), 19.5, 0.5);
}

TEST(Stepper, RefusesCreepThatWouldNeverFinish) {
    const Frame frame{9, 9, 1};
    const ForcingGrids forcing{Mask(frame, 1), Grid<float>(frame)};
    const Domain domain(kSerial, frame, forcing.land);
    EXPECT_THROW(Stepper(kSerial, domain, forcing, {.diffusion_m2_yr = 10}, 1e6), InputError);
}

RC_GTEST_PROP(Stepper, KeepsItsInvariantsUnderRandomForcing, (int number)) {
    const Seed seed(number);
    const Frame frame{seed["w"].between(5, 70), seed["h"].between(5, 50), seed["cell"].uniform(4, 100),
                      seed["wraps"].sign() > 0};
    const auto field = [&](const char* name, float lo, float hi) {
        Grid<float> values =
            Noise(seed[name], {9 * frame.cell_m, 2, 0.7, frame.period_m()}).grid(kSerial, frame);
        for (float& value : values) value = math::lerp(lo, hi, math::smoothstep(-2.0F, 2.0F, value));
        return values;
    };
    const Grid<float> shore = field("shore", -0.3F, 1);
    const ForcingGrids forcing{make_mask(kSerial, frame, [&](std::size_t i) { return shore[i] > 0; }),
                               field("uplift", -2, 5),
                               field("rock", 0.2F, 4),
                               field("hillslope", 0, 2),
                               field("soil", 0, 2),
                               field("rain", 0.1F, 3)};
    const FluvialParams params{.m = seed["m"].uniform(0.3, 0.8),
                               .n = seed["linear"].sign() > 0 ? 1 : seed["n"].uniform(0.5, 3),
                               .receivers = seed["receivers"].between(1, 2),
                               .deposition = seed["g"].uniform(0.01, 1)};
    const Domain domain(kSerial, frame, forcing.land);
    double rain_m2 = 0;
    for (std::size_t i = 0; i < frame.size(); ++i)
        rain_m2 += domain.inside()[i] * forcing.rainfall[i] * frame.cell_m * frame.cell_m;

    Grid<float> height_m = drained_noise(domain, number);
    Stepper stepper(kSerial, domain, forcing, params, seed["dt"].uniform(10, 20000));
    for (int step = 0; step < 12; ++step) {
        stepper.step(height_m);
        RC_ASSERT(test::count_pits(frame, height_m, forcing.land) == 0);
        const Stepper::Ledger ledger = stepper.ledger(height_m);
        double arrived_m2 = 0;
        for (std::size_t i = 0; i < frame.size(); ++i) {
            if (domain.inside()[i] != 0) continue;
            RC_ASSERT(height_m[i] == 0.0F);
            arrived_m2 += ledger.area_m2[i];
        }
        RC_ASSERT(std::abs(arrived_m2 - rain_m2) <= 1e-4 * rain_m2);
        RC_ASSERT(std::abs(ledger.eroded_m3 - ledger.laid_m3 - ledger.exported_m3) <=
                  1e-4 * (ledger.eroded_m3 + ledger.laid_m3) + 1e-3);
    }
}

TEST(Stepper, ExportsTheVolumeThatTheGroundLost) {
    const Frame frame{40, 40, 10};
    const ForcingGrids forcing{Mask(frame, 1), Grid<float>(frame, 2.0F)};
    const Domain domain(kSerial, frame, forcing.land);
    Grid<float> height_m = drained_noise(domain, 5);
    Stepper stepper(kSerial, domain, forcing, {.diffusion_m2_yr = 0, .deposition = 0.5}, 1000);
    for (int i = 0; i < 10; ++i) stepper.step(height_m);
    const double before_m = test::mean(height_m);
    stepper.step(height_m);
    const double raised_m3 = 2.0 * 100 * static_cast<double>(domain.cells());
    const double gained_m3 = (test::mean(height_m) - before_m) * 100 * static_cast<double>(frame.size());
    EXPECT_NEAR(stepper.ledger(height_m).exported_m3 / (raised_m3 - gained_m3), 1, 1e-4);
}

}  // namespace
}  // namespace thalweg
