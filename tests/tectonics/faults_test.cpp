#include "tectonics/faults.hpp"

#include <gtest/gtest.h>

#include "erosion/solver.hpp"
#include "support/forcing.hpp"
#include "tectonics/lithology.hpp"

namespace thalweg {
namespace {

const Frame kFrame{321, 321, 32};
/// Runs east through the middle, so its south side rises.
const Fault kFault{.centre_m = {5120, 5120}, .strike = {1, 0}, .length_m = 5800, .throw_m = 400};

std::vector<FaultTrace> traced(const Fault& fault) {
    std::vector<FaultTrace> traces;
    trace_fault(fault, Seed(1), traces);
    return traces;
}

TEST(Faults, ALoneFaultStepsByItsThrowWithoutACliff) {
    const Grid<float> raised_m = draw_faults({}, kFrame, 0, traced(kFault)).throw_m;
    EXPECT_NEAR(largest({}, raised_m) - smallest({}, raised_m), 400, 4);
    EXPECT_GT(raised_m(160, 190), 100);
    EXPECT_LT(raised_m(160, 135), -100);
    const Grid<float> steps_m = map_windows({}, kFrame, raised_m, [](Window<float> at) {
        return std::max(std::abs(at(1, 0) - at(0, 0)), std::abs(at(0, 1) - at(0, 0)));
    });
    EXPECT_LT(largest({}, steps_m), 0.8 * kFrame.cell_m);
    // It tapers to nothing at its tips.
    EXPECT_LT(raised_m(75, 190), 0.3 * raised_m(160, 190));
    EXPECT_EQ(raised_m(60, 190), 0);
}

TEST(Faults, ALongFaultWandersAndStepsEnEchelon) {
    Fault fault = kFault;
    fault.length_m = 14000;
    const std::vector<FaultTrace> traces = traced(fault);
    ASSERT_EQ(traces.size(), 3U);
    EXPECT_GT(std::abs(traces[0].fault.centre_m.y - traces[1].fault.centre_m.y), 200);
    EXPECT_LT(traces[1].fault.centre_m.x - traces[0].fault.centre_m.x, traces[0].fault.length_m);
    const auto [left, right] = std::minmax_element(traces[0].wander_m.begin(), traces[0].wander_m.end());
    EXPECT_GT(*right - *left, 50);
}

TEST(Faults, FiveTogetherDoNotGiveFiveThrows) {
    const std::vector<FaultTrace> one = traced(kFault);
    const float alone_m = largest({}, draw_faults({}, kFrame, 0, one).throw_m);
    const float stacked_m = largest({}, draw_faults({}, kFrame, 0, std::vector(5, one[0])).throw_m);
    EXPECT_GT(stacked_m, 1.5 * alone_m);
    EXPECT_LE(stacked_m, 1.6 * alone_m);
}

TEST(Faults, StrikeSlipCarriesTheTwoSidesApart) {
    Fault fault = kFault;
    fault.slip_m = 600;
    const Grid<float> carried_m = draw_faults({}, kFrame, 0, traced(fault)).carried_x_m;
    // Seen from the north, the far side has moved to the right, which is west.
    EXPECT_LT(carried_m(160, 185), -200);
    EXPECT_GT(carried_m(160, 135), 200);
}

TEST(Faults, AWindowAcrossTheSeamSeesTheSameFaultsAndRocks) {
    const Frame planet{320, 321, 32, true};
    const Frame window{60, 40, 32, false, 290 * 32, 150 * 32};
    Fault fault = kFault;
    fault.centre_m.x = 100;
    const auto fields = [&](const Frame& frame) {
        return std::pair(draw_faults({}, frame, planet.period_m(), traced(fault)).throw_m,
                         log_erodibility({}, Positions({}, frame), planet.period_m(), {}, {}, Seed(5)));
    };
    const auto [whole_throw, whole_rock] = fields(planet);
    const auto [part_throw, part_rock] = fields(window);
    EXPECT_GT(largest({}, part_throw), 100);
    for (int x = 0; x < window.width; ++x) {
        EXPECT_EQ(part_throw(x, 30), whole_throw(planet.column(290 + x), 180));
        EXPECT_NEAR(part_rock(x, 30), whole_rock(planet.column(290 + x), 180), 1e-3);
    }
}

TEST(Faults, AScarpSurvivesTheSolveAndFacesTheRightWay) {
    const Grid<float> raised_m = draw_faults({}, kFrame, 0, traced(kFault)).throw_m;
    test::FormulaForcing forcing;
    forcing.uplift_mm_yr = [&](double x, double y) {
        return 0.7 + raised_m(static_cast<int>(x / 32), static_cast<int>(y / 32)) / 400;
    };
    const Grid<float> height_m = erode({}, kFrame, forcing, {.grade = 0}, Seed(1)).height_m;
    double north_m = 0;
    double south_m = 0;
    for (int x = 120; x < 200; ++x) {
        north_m += height_m(x, 125) / 80;
        south_m += height_m(x, 195) / 80;
    }
    EXPECT_GT(south_m, north_m + 25);
}

TEST(Lithology, EachKindTakesAboutItsShare) {
    const Frame wide{300, 300, 400};
    const Grid<float> rock = log_erodibility({}, Positions({}, wide), 0, {}, {3, {0.1, 1, 10}}, Seed(2));
    const auto share = [&](auto holds) {
        return static_cast<double>(std::count_if(rock.begin(), rock.end(), holds)) /
               static_cast<double>(rock.size());
    };
    EXPECT_NEAR(share([](float value) { return value < -1.15F; }), 1.0 / 3, 0.06);
    EXPECT_NEAR(share([](float value) { return value > 1.15F; }), 1.0 / 3, 0.06);
}

}  // namespace
}  // namespace thalweg
