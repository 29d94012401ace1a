#include <gtest/gtest.h>

#include "coast/shoreline.hpp"
#include "coast/shores.hpp"
#include "coast/soften.hpp"
#include "core/distance.hpp"
#include "core/regions.hpp"
#include "support/contexts.hpp"

namespace thalweg {
namespace {

using test::calm;
using test::island;
using test::Shores;
using test::straight;

constexpr Frame kIsland{251, 251, 16.0};
constexpr Frame kStrip{16, 400, 8.0, true};
constexpr Frame kLongStrip{8, 400, 25.0, true};

template <class T>
Grid<T> rolled(const Grid<T>& grid, int shift) {
    return make_grid({}, Frame{grid.width(), grid.height()},
                     [&](int x, int y) { return grid((x + shift) % grid.width(), y); });
}

/// Land is what stands above the sea, and each cell of it has a lower neighbour.
void expect_sound(const Shores& world) {
    const Frame& frame = world.frame;
    int wrong = 0;
    int pits = 0;
    for (int y = 0; y < frame.height; ++y) {
        for (int x = 0; x < frame.width; ++x) {
            const float here_m = world.height_m(x, y);
            const float exposure = world.painted.depth_m.empty() ? world.coast.exposure(x, y) : 0;
            wrong += !std::isfinite(here_m) || (world.land(x, y) != 0) != (here_m > world.sea_level_m) ||
                     !(exposure >= 0 && exposure <= 1) || !(world.sediment_m(x, y) >= 0);
            if (world.land(x, y) == 0 || frame.on_edge(x, y)) continue;
            bool drains = false;
            for (int k = 0; k < 9; ++k)
                drains |= world.height_m(frame.column(x + k % 3 - 1), y + k / 3 - 1) < here_m;
            pits += !drains;
        }
    }
    EXPECT_EQ(wrong, 0);
    EXPECT_EQ(pits, 0);
}

/// A plain with one valley, whose river meets the sea at x = 1500 m.
double valley(double x_m, double y_m) {
    return (1500 - y_m) * (y_m > 1500 ? 0.02 : 0.004 + 4e-5 * std::abs(x_m - 1500));
}

TEST(Coast, LeavesDrainedLandAboveTheSeaAndNoSpecks) {
    for (const double level_m : {0.0, 1234.56, -77.1}) {
        Shores world(kIsland, island, level_m);
        expect_sound(world.shape());
        EXPECT_EQ(find_regions({}, kIsland, world.land, 0).regions.size(), 1U);
        for (const auto& region : find_regions({}, kIsland, world.land, 1).regions)
            EXPECT_GE(region.cells, 3U);
    }
}

TEST(Coast, BudgetMatchesTheChangeInTheGrid) {
    Shores before(kIsland, island);
    Shores after(kIsland, island);
    const SedimentBudget still = before.shape(calm()).coast.figures.budget;
    const SedimentBudget budget = after.shape().coast.figures.budget;
    double gain_m3 = still.laid_m3 - still.cut_m3;
    double sand_m3 = 0;
    for (std::size_t i = 0; i < kIsland.size(); ++i) {
        gain_m3 += (after.height_m[i] - before.height_m[i]) * 256.0;
        sand_m3 += after.sediment_m[i] * 256.0;
    }
    const double supply_m3 = budget.cut_m3 + budget.rivers_m3;
    EXPECT_GT(budget.cut_m3, 1e5);
    EXPECT_GT(budget.rivers_m3, 1e5);
    EXPECT_GT(budget.laid_m3, 5e4);
    EXPECT_GT(budget.exported_m3, 0);
    EXPECT_NEAR(gain_m3, budget.rivers_m3 - budget.exported_m3, 1e-3 * supply_m3);
    EXPECT_NEAR(sand_m3, budget.laid_m3, 0.05 * budget.laid_m3);
    EXPECT_LT(budget.imbalance(), 1e-3);
}

TEST(Coast, IsTheSameAcrossTheSeam) {
    constexpr Frame kCylinder{334, 334, 12.0, true};
    Shores home(kCylinder, island);
    home.shape();
    for (const int shift : {61, 167, 255}) {
        Shores moved(kCylinder, island);
        moved.height_m = rolled(moved.height_m, shift);
        moved.land = rolled(moved.land, shift);
        moved.shape();
        EXPECT_TRUE(moved.height_m == rolled(home.height_m, shift)) << shift;
        EXPECT_TRUE(moved.sediment_m == rolled(home.sediment_m, shift)) << shift;
        EXPECT_TRUE(moved.coast.exposure == rolled(home.coast.exposure, shift)) << shift;
        EXPECT_TRUE(moved.coast.figures == home.coast.figures) << shift;
    }
}

TEST(Coast, IsTheSameOnAnyThreadsAndSimd) {
    constexpr Frame kSmall{161, 161, 25.0};
    Shores first(kSmall, island);
    first.shape();
    for (const Context& ctx : test::every_context()) {
        Shores again(kSmall, island);
        again.shape({}, ctx);
        EXPECT_TRUE(again.height_m == first.height_m && again.coast.figures == first.coast.figures)
            << test::describe(ctx);
    }
}

TEST(Coast, IsAlikeOnCoarseAndFineCells) {
    Shores fine({501, 501, 8.0}, island);
    Shores coarse({126, 126, 32.0}, island);
    const CoastFigures a = fine.shape().coast.figures;
    const CoastFigures b = coarse.shape().coast.figures;
    EXPECT_NEAR(b.shoreline_km, a.shoreline_km, 0.1 * a.shoreline_km);
    EXPECT_NEAR(b.exposure_median, a.exposure_median, 0.05);
    EXPECT_NEAR(b.budget.cut_m3, a.budget.cut_m3, 0.25 * a.budget.cut_m3);
    double differ = 0;
    double error_m = 0;
    for (int y = 0; y < 126; ++y) {
        for (int x = 0; x < 126; ++x) {
            differ += coarse.land(x, y) != fine.land(4 * x, 4 * y);
            error_m += std::abs(coarse.height_m(x, y) - fine.height_m(4 * x, 4 * y));
        }
    }
    EXPECT_LT(differ * 32, 0.6 * a.shoreline_km * 1e3) << "the waterlines lie within 0.6 of a coarse cell";
    EXPECT_LT(error_m / (126 * 126), 1.0);
}

TEST(Coast, CopesWithOddGroundAndSettings) {
    const std::vector<test::Relief> grounds{
        island, [](double, double) { return 5.0; }, [](double, double) { return -5.0; },
        [](double x, double y) { return x == 2000 && y == 2000 ? 3.0 : -500.0; },
        [](double x, double y) { return 40 * math::sin(x * 0.37) * math::sin(y * 0.91 + x * x); }};
    const std::vector<CoastParams> settings{
        {}, {{0, 0}, 0, 1, 0, 0, 0, 0, 0, 0, 0}, {{500, 500}, 2000, 9000, 500, 5000, 1, 1, 2e4, 2e4, 1e8}};
    for (const Frame& frame :
         {Frame{65, 65, 62.5}, {65, 65, 250.0, true}, {2, 40, 100.0}, {3, 2, 2000.0, true}}) {
        for (const auto& ground : grounds) {
            for (const CoastParams& params : settings) expect_sound(Shores(frame, ground).shape(params));
        }
    }
}

TEST(Coast, EveryKeyMatters) {
    const auto heights = [](const CoastParams& params) {
        return std::move(Shores({161, 161, 25.0}, island).shape(params).height_m);
    };
    const Grid<float> usual = heights({});
    CoastParams params;
    std::vector<Param> declared;
    declare(ParamGroup(declared), params);
    for (const Param& param : declared) {
        params = {};
        if (const auto* number = std::get_if<double*>(&param.target)) **number *= 0.5;
        if (param.key == "shelf_km") params.shelf_km.hi = 1;
        if (param.key == "break_m") params.break_m = 60;
        EXPECT_FALSE(heights(params) == usual) << param.key;
    }
}

TEST(SeaFloor, ShelfIsNarrowOffHighGroundAndLeadsToTheDeep) {
    Shores low(kLongStrip, straight(0.005));
    Shores high(kLongStrip, straight(0.3));
    low.shape(calm());
    high.shape(calm());
    EXPECT_NEAR(low.at(0, 1500 + 2900), -30, 4);
    EXPECT_NEAR(high.at(0, 1500 + 550), -30, 6);
    EXPECT_NEAR(high.at(0, 1500 + 2900), -180, 1);
    for (const Shores* world : {&low, &high}) {
        for (int y = 61; y < 400; ++y)
            EXPECT_LE(world->height_m(0, y), world->height_m(0, y - 1) + 1e-3) << y;
    }
}

TEST(SeaFloor, MarginNarrowsInAStraitWithoutACrease) {
    Shores open(kLongStrip, straight(0.005));
    Shores strait(kLongStrip, [](double, double y_m) { return 0.005 * (std::abs(y_m - 4000) - 2500); });
    EXPECT_GT(open.shape(calm()).at(0, 4000), -30);
    EXPECT_LT(strait.shape(calm()).at(0, 4000), -150);
    EXPECT_NEAR(strait.at(0, 4025), strait.at(0, 4000), 0.1);
}

TEST(Surf, CutsACliffIntoAHighShoreAndSparesALowOne) {
    const CoastParams params{.deposit_reach_m = 0};
    Shores high(kStrip, straight(0.5));
    Shores low(kStrip, straight(0.01));
    const double foot_m = high.shape(params).waterline_m(0);
    EXPECT_NEAR(foot_m, 1500 - 60, 15);
    EXPECT_GT(high.at(0, foot_m - 48), 50);
    EXPECT_NEAR(high.at(0, foot_m + 40), -2, 1.5);
    EXPECT_NEAR(low.shape(params).waterline_m(0), 1500, 2);
    EXPECT_NEAR(high.coast.figures.shoreline_km, 0.128, 1e-3);
    EXPECT_NEAR(high.coast.figures.backshore_median_m, 0.5 * (1500 - foot_m + 165), 5);
}

TEST(Surf, ReachFollowsRockAndExposure) {
    const auto retreat_m = [](float softness, double far_shore_m) {
        Shores world(kStrip,
                     [&](double, double y_m) { return 0.5 * std::max(1500 - y_m, y_m - far_shore_m); });
        world.erodibility = Grid<float>(kStrip, softness);
        return 1500 - world.shape({.deposit_reach_m = 0}).waterline_m(0);
    };
    EXPECT_GT(retreat_m(3, 1e5), 1.5 * retreat_m(0.5, 1e5));
    EXPECT_LT(retreat_m(1, 1900), 0.3 * retreat_m(1, 1e5));
}

TEST(Waterline, IsStraightBetweenTheSamplesOfASlantedShore) {
    for (const double slope : {0.01, 0.5}) {
        Shores world({300, 260, 8.0},
                     [&](double x_m, double y_m) { return (1200 + 0.13 * x_m - y_m) * slope; });
        world.shape({.deposit_reach_m = 0});
        std::vector<double> aside_m;
        for (int x_m = 1000; x_m < 1400; x_m += 8) aside_m.push_back(world.waterline_m(x_m) - 0.13 * x_m);
        // The land mask's own outline steps by a whole cell.
        for (std::size_t i = 1; i < aside_m.size(); ++i)
            EXPECT_NEAR(aside_m[i], aside_m[i - 1], 8.0 / 6) << slope;
    }
}

TEST(Sediment, ARiverBuildsADeltaWithinReach) {
    Shores world({188, 170, 16.0}, valley);
    expect_sound(world.shape({.river_m3_per_km2 = 5e5}));
    const double tip_m = world.waterline_m(1500) - 1500;
    EXPECT_GT(tip_m, 120);
    EXPECT_LT(tip_m, 350 + 32);
    EXPECT_LT(world.waterline_m(300), 1500 + 0.25 * tip_m);
    EXPECT_GT(world.sediment_m(94, 100), 1);
}

TEST(Sediment, SandGathersInABayAndNotOnItsHeadlands) {
    Shores world({200, 220, 12.0, true}, [](double x_m, double y_m) {
        const double bay = math::bump((x_m - 1200) / 450);
        return (1800 - 500 * bay - y_m) * math::lerp(0.4, 0.04, std::min(2 * bay, 1.0));
    });
    world.shape({.river_m3_per_km2 = 0});
    EXPECT_GT(world.waterline_m(1200), 1300 + 15);
    EXPECT_LT(world.waterline_m(0), 1800 - 30);
    EXPECT_LT(world.coast.exposure(100, 112) + 0.2, world.coast.exposure(0, 146));
}

/// As a painting gives it: the sea lies at its surface, over a floor 20 m down.
Shores painted(const Frame& frame, const test::Relief& relief, double level_m = 0) {
    Shores world(
        frame, [&](double x_m, double y_m) { return std::max(relief(x_m, y_m), 0.0); }, level_m);
    const Frame coarse = frame.with_cell(4 * frame.cell_m);
    world.painted = {coarse, Grid<float>(coarse, 20.0F)};
    return world;
}

std::size_t pieces(const Shores& world, std::uint8_t land) {
    return find_regions({}, world.frame, world.land, land).regions.size();
}

TEST(PaintedShore, DrainsAndLiesOverItsFloorOnAnyThreads) {
    constexpr Frame kWide{401, 380, 16.0, true};
    for (const double level_m : {0.0, 1234.5}) {
        Shores world = painted(kWide, island, level_m);
        expect_sound(world.shape());
        EXPECT_NEAR(world.at(5500, 5500), level_m - 20, 1e-3);
        EXPECT_GT(world.coast.figures.land_lost_km2, 0.02);
        EXPECT_EQ(painted(kWide, island, level_m).shape({}, {make_thread_pool(7)}).height_m, world.height_m);
    }
}

TEST(PaintedShore, KeepsIsletsPondsAndStraits) {
    const auto relief = [](double x_m, double y_m) {
        const double islet = 3 * (14 - math::hypot(x_m - 800, y_m - 2600));
        const double pond = 0.02 * (math::hypot(x_m - 600, y_m - 900) - 30);
        const double strait = 0.02 * (std::abs(x_m - 2000) - 20);
        return std::max(islet, std::min({pond, strait, 0.3 * (1000 - std::abs(y_m - 1200))}));
    };
    Shores world = painted({376, 376, 8.0}, relief);
    ASSERT_EQ(pieces(world, 1), 3U);
    expect_sound(world.shape());
    EXPECT_EQ(pieces(world, 1), 3U);
    EXPECT_EQ(pieces(world, 0), 2U);
    EXPECT_LT(world.at(600, 900), 0);
}

TEST(PaintedShore, MovesLittleHoweverLongItIs) {
    const auto islands = [](double x_m, double y_m) {
        return 90 * (math::sin(x_m / 170) * math::sin(y_m / 150) - 0.25);
    };
    const CoastFigures figures = painted({376, 376, 8.0}, islands).shape().coast.figures;
    EXPECT_LT(figures.land_lost_km2 + figures.land_gained_km2, 0.01 * 9);
}

TEST(PaintedShore, LetsAWorldWithoutOnePassThrough) {
    EXPECT_NEAR(painted(kStrip, [](double, double) { return -1.0; }).shape().at(0, 0), -20, 1e-3);
    EXPECT_EQ(painted(kStrip, [](double, double y_m) { return 5 + y_m; }).shape().at(0, 800), 805);
}

TEST(Band, MeasuresAndBlursAsTheWholeFrameDoesNearItsCells) {
    constexpr Frame kFrame{208, 150, 1.0, true};
    Mask marked(kFrame);
    const std::vector<std::size_t> cells{marked.index(2, 40), marked.index(200, 52), marked.index(100, 149)};
    const Band band({}, kFrame, cells, 20);
    ASSERT_LT(band.size(), kFrame.size() * 3 / 4);
    Mask packed = band.packed_grid<std::uint8_t>();
    for (const std::size_t cell : cells) marked[cell] = packed[band.find(cell)] = 1;

    const Grid<float> whole_m = distance_transform({}, kFrame, marked).distance_m;
    const Grid<float> banded_m = distance_transform({}, band, packed).distance_m;
    Grid<float> whole_blur(kFrame);
    Grid<float> banded_blur = band.packed_grid<float>();
    coast::soften({}, Band(kFrame), whole_m, 2, whole_blur);
    coast::soften({}, band, banded_m, 2, banded_blur);
    for (std::size_t i = 0; i < kFrame.size(); ++i) {
        if (whole_m[i] > 20) continue;
        ASSERT_EQ(banded_m[band.find(i)], whole_m[i]);
        if (whole_m[i] < 10 && i / kFrame.width < 140) {
            ASSERT_NEAR(banded_blur[band.find(i)], whole_blur[i], 0.05);
        }
    }
}

TEST(Shoreline, MeasuresACircleAndSmoothsWithoutLoss) {
    // The second circle runs off the frame, so its chain is open.
    for (const double x_m : {2000.0, 0.0}) {
        Shores world(kIsland, [&](double x, double y) { return 1000 - math::hypot(x - x_m, y - 2000); });
        const coast::Shoreline line = coast::trace_shoreline({}, {kIsland, 0, world.height_m, world.land});
        EXPECT_NEAR(line.length_m(), (x_m > 0 ? 2000 : 1000) * math::kPi, 10);
        std::vector<float> values(line.size());
        values[3] = 1e4F / line.points[3].length_m;
        values = coast::smooth_along({}, line, values, 200);
        double sum = 0;
        for (std::size_t i = 0; i < line.size(); ++i) sum += values[i] * line.points[i].length_m;
        EXPECT_NEAR(sum, 1e4, 200);
        EXPECT_LT(std::ranges::max(values), 45);
    }
}

}  // namespace
}  // namespace thalweg
