#include "erosion/solver.hpp"

#include <gtest/gtest.h>

#include "core/math.hpp"
#include "core/noise.hpp"
#include "core/resample.hpp"
#include "core/vec2.hpp"
#include "erosion/existing_ground.hpp"
#include "erosion/ladder.hpp"
#include "support/contexts.hpp"
#include "support/forcing.hpp"
#include "support/golden_scene.hpp"

namespace thalweg {
namespace {

constexpr double kSideM = 6400;

Frame square(int side) {
    return {side, side, kSideM / (side - 1)};
}

/// An oval island with a range along it, turned by `degrees`.
test::FormulaForcing oval(double degrees) {
    const Vec2 axis = Vec2::heading(math::radians(degrees));
    const auto local = [=](double x, double y) {
        const Vec2 offset{x - kSideM / 2, y - kSideM / 2};
        return Vec2{offset.dot(axis), offset.dot(axis.right())};
    };
    test::FormulaForcing forcing;
    forcing.land = [=](double x, double y) {
        return 1 - math::hypot(local(x, y).x / 3000, local(x, y).y / 2000);
    };
    forcing.uplift_mm_yr = [=](double x, double y) { return 0.8 + 2.5 * math::bump(local(x, y).y / 1500); };
    forcing.start_m = [=, noise = Noise(Seed(1), {900, 4})](double x, double y) {
        return 40 + 8 * noise.at(local(x, y).x, local(x, y).y);
    };
    return forcing;
}

double mean_slope(const Frame& frame, const Grid<float>& h) {
    return test::mean(map_windows(
               {}, frame, h,
               [](Window<float> at) { return math::hypot(at(1, 0) - at(-1, 0), at(0, 1) - at(0, -1)); })) /
           (2 * frame.cell_m);
}

TEST(Ladder, ASmallRunRepeatsTheFirstLevelsOfALargeOne) {
    const std::vector<Level> small = plan_ladder({447, 447, 14280.0 / 446}, {}, 1);
    const std::vector<Level> large = plan_ladder({1786, 1786, 8}, {}, 1);
    ASSERT_EQ(small.size(), 4U);
    ASSERT_EQ(large.size(), 6U);
    double age_yr = 0;
    for (const Level& level : large) age_yr += level.steps * level.dt_yr;
    EXPECT_NEAR(age_yr, 1.5e6, 1e4);
    for (std::size_t i = 0; i < small.size(); ++i) {
        EXPECT_EQ(small[i].frame, large[i].frame);
        EXPECT_EQ(small[i].steps, large[i].steps);
        EXPECT_EQ(small[i].dt_yr, large[i].dt_yr);
    }
}

TEST(Ladder, OneLevelIsTheClassicSolve) {
    const std::vector<Level> levels = plan_ladder(square(300), {.dt_yr = 700, .steps = 33, .levels = 1}, 1);
    ASSERT_EQ(levels.size(), 1U);
    EXPECT_EQ(levels[0].steps, 33);
    EXPECT_EQ(levels[0].dt_yr, 700);
    EXPECT_EQ(plan_ladder(square(801), {.levels = 2}, 1).size(), 2U);
}

TEST(Solver, AnIslandTurnedByThirtyDegreesHasTheSameStatistics) {
    const Frame frame = square(401);
    const Grid<float> straight = erode({}, frame, oval(0), {}, Seed(1)).height_m;
    const Grid<float> turned = erode({}, frame, oval(30), {}, Seed(1)).height_m;
    EXPECT_NEAR(test::mean(turned) / test::mean(straight), 1, 0.05);
    EXPECT_NEAR(largest({}, turned) / largest({}, straight), 1, 0.1);
    EXPECT_NEAR(mean_slope(frame, turned) / mean_slope(frame, straight), 1, 0.02);
}

TEST(Solver, AnIslandMovedAcrossTheSeamHasTheSameBits) {
    const Frame frame{128, 129, 50, true};
    const test::FormulaForcing island = oval(20);
    const Mask land = island.sample({}, frame).land;
    const Grid<float> start_m = island.initial_height_m({}, frame);
    for (const int receivers : {1, 2}) {
        const auto solve = [&](int shift) {
            const Mask moved_land = test::rolled(land, shift);
            const Grid<float> moved_m = test::rolled(start_m, shift);
            const auto forcing = make_existing_ground(frame, moved_m, moved_land, 2);
            return erode({}, frame, *forcing, {.steps = 60, .receivers = receivers, .levels = 1}, Seed(1))
                .height_m;
        };
        const Grid<float> inland = solve(0);
        EXPECT_GT(largest({}, inland), 100);
        EXPECT_TRUE(solve(59) == test::rolled(inland, 59));
    }
}

TEST(Solver, LandThatRingsACylinderHasNoSeam) {
    const Frame frame{400, 201, 16, true};
    const Landscape ring = erode({}, frame, test::FormulaForcing(), {}, Seed(2));
    EXPECT_EQ(test::count_pits(frame, ring.height_m, ring.forcing.land), 0);
    const auto step_m = [&](int x) {
        double sum = 0;
        for (int y = 0; y < frame.height; ++y)
            sum += std::abs(ring.height_m(x, y) - ring.height_m(frame.column(x - 1), y));
        return sum;
    };
    double largest_inside_m = 0;
    for (int x = 1; x < frame.width; ++x) largest_inside_m = std::max(largest_inside_m, step_m(x));
    EXPECT_GT(step_m(0), 0);
    EXPECT_LE(step_m(0), largest_inside_m);
}

TEST(Solver, ReachesTheWantedPeakAndTheSameValleysAtAnySize) {
    const FluvialParams params{.peak_m = 600};
    const Landscape fine = erode({}, square(401), oval(10), params, Seed(3));
    EXPECT_NEAR(largest({}, fine.height_m), 600, 6);
    for (const int side : {65, 150, 201}) {
        const Landscape coarse = erode({}, square(side), oval(10), params, Seed(3));
        EXPECT_EQ(test::count_pits(square(side), coarse.height_m, coarse.forcing.land), 0);
        EXPECT_NEAR(largest({}, coarse.height_m), 600, 30) << side;
        EXPECT_GT(test::correlation(coarse.height_m, resample({}, square(401), fine.height_m, square(side),
                                                              Interpolation::linear)),
                  0.99)
            << side;
    }
}

TEST(Solver, GivesTheSameBitsInEveryContext) {
    const Frame frame = square(190);
    const test::FormulaForcing island = oval(50);
    for (const FluvialParams& params :
         {FluvialParams{.peak_m = 500},
          FluvialParams{.k = 4e-5, .m = 0.6, .n = 1.5, .steps = 20, .receivers = 1, .levels = 1}}) {
        const Grid<float> scalar = erode({nullptr, Simd::scalar}, frame, island, params, Seed(4)).height_m;
        for (const Context& ctx : test::every_context()) {
            EXPECT_TRUE(erode(ctx, frame, island, params, Seed(4)).height_m == scalar) << test::describe(ctx);
        }
    }
}

// scripts/prove-portable solves the same scene on other machines.
TEST(Solver, TheGoldenSceneKeepsItsBits) {
    for (const Context& ctx : test::every_context()) {
        EXPECT_EQ(test::solve_golden_scene(ctx), 0xc3658b0d8c4a0273U) << test::describe(ctx);
    }
}

TEST(Solver, CopesWithNoLandAndNoTime) {
    test::FormulaForcing sea;
    sea.land = [](double, double) { return -1.0; };
    EXPECT_EQ(largest({}, erode({}, square(100), sea, {.peak_m = 500}, Seed(1)).height_m), 0);
    const Landscape unborn = erode({}, square(100), oval(0), {.steps = 0}, Seed(1));
    EXPECT_EQ(unborn.cell_steps, 0U);
    EXPECT_EQ(test::count_pits(square(100), unborn.height_m, unborn.forcing.land), 0);
}

TEST(Solver, ReportsProgressUpToTheEnd) {
    std::vector<double> heard;
    erode({.on_progress = [&](double done) { heard.push_back(done); }}, square(100), oval(0), {}, Seed(1));
    EXPECT_TRUE(std::is_sorted(heard.begin(), heard.end()));
    EXPECT_DOUBLE_EQ(heard.back(), 1);
}

}  // namespace
}  // namespace thalweg
