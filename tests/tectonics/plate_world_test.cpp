#include "tectonics/plate_world.hpp"

#include <gtest/gtest.h>

#include <set>

#include "support/forcing.hpp"
#include "tectonics/plates.hpp"

namespace thalweg {
namespace {

const Frame kWorld{225, 225, 14280.0 / 224};

TEST(Plates, EverySeedHasACollisionAndSeedsShowEveryKind) {
    std::set<BoundaryKind> seen;
    for (int seed = 0; seed < 100; ++seed) {
        double colliding_m = 0;
        for (const Boundary& boundary : plate_boundaries(14280, {}, Seed(seed))) {
            seen.insert(boundary.kind());
            if (boundary.kind() == BoundaryKind::convergent) colliding_m += boundary.length_m();
        }
        EXPECT_GT(colliding_m, 6000) << seed;
    }
    EXPECT_EQ(seen.size(), 3U);
}

TEST(PlateWorld, IslandsKeepOffTheEdgeHaveTheirShareAndDiffer) {
    Grid<float> previous;
    for (int seed = 100; seed < 108; ++seed) {
        ForcingGrids grids =
            make_plate_world({}, kWorld, {.continent = {.drowned = 0}}, Seed(seed))->sample({}, kWorld);
        int land = 0;
        int quiet = 0;
        for (int y = 0; y < kWorld.height; ++y) {
            for (int x = 0; x < kWorld.width; ++x) {
                if (grids.land(x, y) == 0) continue;
                ASSERT_FALSE(kWorld.on_edge(x, y));
                ++land;
                quiet += grids.uplift_mm_yr(x, y) / grids.erodibility(x, y) < 0.8F ? 1 : 0;
            }
        }
        EXPECT_NEAR(land / static_cast<double>(kWorld.size()), 0.545, 0.045) << seed;
        EXPECT_NEAR(static_cast<double>(quiet) / land, 0.3, 0.15) << seed;
        if (!previous.empty()) {
            EXPECT_LT(test::correlation(previous, grids.uplift_mm_yr), 0.6) << seed;
        }
        previous = std::move(grids.uplift_mm_yr);
    }
}

TEST(PlateWorld, InitialReliefIsLowAndIgnoresHowFarFaultsThrow) {
    TectonicParams unfaulted;
    unfaulted.faults.throw_major_m = unfaulted.faults.throw_minor_m = {0, 0};
    const Grid<float> height_m = make_plate_world({}, kWorld, {}, Seed(1))->initial_height_m({}, kWorld);
    EXPECT_TRUE(height_m == make_plate_world({}, kWorld, unfaulted, Seed(1))->initial_height_m({}, kWorld));
    EXPECT_GT(largest({}, height_m), 50);
    EXPECT_LT(largest({}, height_m), 151);
}

TEST(PlateWorld, TheSustainedPeakFollowsUpliftOverErodibility) {
    const double usual_m = sustained_peak_m(kWorld, {}, {}, Seed(1));
    EXPECT_NEAR(sustained_peak_m(kWorld, {}, {.k = 1e-4}, Seed(1)) / usual_m, 0.5, 1e-9);
    EXPECT_GT(sustained_peak_m(kWorld, {.plates = {.convergent_mm_yr = {4, 6}}}, {}, Seed(1)), 1.3 * usual_m);
    EXPECT_LT(sustained_peak_m(kWorld, {}, {.steps = 10}, Seed(1)), 250);
}

}  // namespace
}  // namespace thalweg
