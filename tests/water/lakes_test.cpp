#include <gtest/gtest.h>

#include "support/contexts.hpp"
#include "support/river_ground.hpp"
#include "water/hollows.hpp"

namespace thalweg {
namespace {

using test::RiverGround;

std::vector<Lake> found_in(const RiverGround& ground, double amount = 1) {
    return find_lakes({}, ground.frame, {.lakes = amount}, ground.land, ground.height_m);
}

TEST(FoundLakes, AHollowIsALakeWithItsIsland) {
    const std::vector<Lake> lakes = found_in(test::valley_with_hollow());
    ASSERT_EQ(lakes.size(), 1U);
    EXPECT_NEAR(lakes[0].level_m, 54.5, 0.2);
    EXPECT_NEAR(lakes[0].depth_m, 15, 3);
    EXPECT_EQ(lakes[0].shore.rings.size(), 2U);
    EXPECT_TRUE(found_in(test::valley_with_hollow(), 0).empty());
}

TEST(FoundLakes, ADeadFlatSurfaceIsALakeButALevelFieldOnASlopeIsNot) {
    RiverGround ground = test::valley_with_hollow();
    for (int y = 50; y < 120; ++y) {
        for (int x = 40; x < 120; ++x) ground.height_m(x, y) = std::max(ground.height_m(x, y), 54.0F);
    }
    const std::vector<Lake> lakes = found_in(ground);
    ASSERT_EQ(lakes.size(), 1U);
    EXPECT_EQ(lakes[0].level_m, 54);
    EXPECT_EQ(lakes[0].depth_m, 0);
    EXPECT_TRUE(found_in(test::ground_of({100, 100, 10}, 0, [](double x, double y) {
                    return math::hypot(x - 500, y - 500) < 300 ? 60 : 10 + 0.1 * y;
                })).empty());
}

TEST(FoundLakes, NoiseAndBridgesAreNotLakes) {
    const RiverGround ground = test::ground_of({161, 161, 10}, 0, [](double x, double y) {
        const double valley_m = 50 + 0.02 * y + 0.06 * std::abs(x - 800);
        return std::max(valley_m, y == 400 ? 75.0 : 0.0) +
               Seed(1)[std::lround(x)][std::lround(y)].uniform(-1, 1);
    });
    ASSERT_GT(flooded({}, ground.frame, ground.land, ground.height_m)(80, 45), ground.height_m(80, 45) + 10);
    EXPECT_TRUE(found_in(ground).empty());
}

struct Made {
    RiverGround ground;
    Grid<float> sediment_m;
    std::vector<Lake> lakes;
};

/// Gentle hills 10 km across, which drain.
Made make(double amount, float uplift_mm_yr, float sediment_m, const Context& ctx = {}, bool wraps = false) {
    Made made{test::rough_coast(60, 0.015, wraps)};
    RiverGround& ground = made.ground;
    const Domain domain(ctx, ground.frame, ground.land);
    FlowTree(ctx, domain, ground.height_m).breach(ground.height_m);
    made.sediment_m = Grid<float>(ground.frame, sediment_m);
    made.lakes = make_lakes(ctx, ground.frame, {.lakes = amount}, Seed(3), ground.sea_level_m, ground.land,
                            Grid<float>(ground.frame, uplift_mm_yr), made.sediment_m, ground.height_m);
    return made;
}

TEST(MadeLakes, NeedSubsidenceOrSediment) {
    const Made none = make(0, 0, 30);
    EXPECT_TRUE(none.lakes.empty());
    const Made rising = make(1, 1, 0);
    EXPECT_TRUE(rising.lakes.empty());
    EXPECT_TRUE(rising.ground.height_m == none.ground.height_m);
    EXPECT_FALSE(make(1, 0, 0).lakes.empty());
    const Made dammed = make(1, 1, 30);
    EXPECT_FALSE(dammed.lakes.empty());
    EXPECT_LT(smallest({}, dammed.sediment_m), 25);
    EXPECT_GT(make(3, 0, 30).lakes.size(), make(0.3, 0, 30).lakes.size());
}

TEST(MadeLakes, AreTrueBasinsFullToTheBrim) {
    for (const bool wraps : {false, true}) {
        const Made made = make(1, 0, 30, {}, wraps);
        const RiverGround& ground = made.ground;
        const Grid<float> water_m = flooded({}, ground.frame, ground.land, ground.height_m);
        ASSERT_FALSE(made.lakes.empty());
        double area_m2 = 0;
        for (const Lake& lake : made.lakes) {
            area_m2 += lake.area_m2;
            for_samples(runs_inside(ground.frame, lake.shore), [&](int x, int y) {
                EXPECT_NEAR(water_m(x, y), lake.level_m, 0.01);
                EXPECT_LT(ground.height_m(x, y), lake.level_m + 0.01);
                EXPECT_GT(ground.height_m(x, y), ground.sea_level_m);
            });
        }
        EXPECT_LT(area_m2,
                  0.025 * 3600 * static_cast<double>(std::count(ground.land.begin(), ground.land.end(), 1)));
        for (const Lake& lake :
             trace_rivers({}, ground.frame, {}, 100, ground.land, ground.height_m, made.lakes).lakes)
            EXPECT_NE(lake.outlet, kNoId);
    }
}

TEST(MadeLakes, AreTheSameInEveryContext) {
    const Made expected = make(1, 0, 30);
    for (const Context& ctx : test::every_context()) {
        const Made made = make(1, 0, 30, ctx);
        EXPECT_TRUE(made.lakes == expected.lakes && made.ground.height_m == expected.ground.height_m)
            << test::describe(ctx);
    }
}

}  // namespace
}  // namespace thalweg
