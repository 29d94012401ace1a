#include "stats/statistics.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <numeric>

#include "core/hash.hpp"
#include "core/math.hpp"
#include "stats/accumulator.hpp"
#include "stats/figures.hpp"
#include "support/contexts.hpp"
#include "support/scene.hpp"

namespace thalweg {
namespace {

using test::Scene;
using testing::HasSubstr;
using testing::Not;

Scene rough_island() {
    Scene scene({140, 300, 40.0}, [](int x, int y) {
        return 400.0 - 3.0 * std::hypot(2.0 * (x - 70), y - 150.0) + Seed(1)[x][y].uniform(0.0, 12.0);
    });
    scene.uplift_mm_yr = scene.field([](int, int y) { return y / 100.0 - 0.5; });
    scene.erodibility = scene.field([](int x, int) { return 5e-5 + 1e-7 * x; });
    return scene;
}

/// Each row is a river that runs east, in balance with uplift: S = (U / K)^(1 / n) A^(-concavity).
Scene graded_rivers(double concavity, double n, double (*uplift_mm_yr)(int x)) {
    constexpr double kErodibility = 5e-5;
    const Frame frame{2000, 6, 100.0};
    const auto area_m2 = [](int x, int) { return (x + 1) * 1e4; };
    std::vector<double> profile_m(frame.width, 1.0);
    for (int x = frame.width - 2; x >= 0; --x) {
        const double slope =
            std::pow(uplift_mm_yr(x) * 1e-3 / kErodibility, 1.0 / n) * std::pow(area_m2(x, 0), -concavity);
        profile_m[x] = profile_m[x + 1] + frame.cell_m * slope;
    }
    Scene scene(frame, [&](int x, int) { return profile_m[x]; });
    scene.drainage.direction =
        make_grid({}, frame, [&](int x, int) -> std::uint8_t { return x + 1 < frame.width ? 0 : kOutlet; });
    scene.drainage.area_m2 = scene.field(area_m2);
    scene.uplift_mm_yr = scene.field([&](int x, int) { return uplift_mm_yr(x); });
    scene.erodibility = Grid<float>(frame, static_cast<float>(kErodibility));
    return scene;
}

TEST(Statistics, APlaneHasItsOwnSlopeAndRelief) {
    const double gradient = std::tan(math::radians(20.5));
    const Scene plane({200, 200, 10.0},
                      [&](int x, int y) { return 1.0 + 10.0 * gradient * (0.6 * x + 0.8 * y); });
    const Statistics figures = measure({}, plane.ground(), {});
    EXPECT_NEAR(figures.slopes.median_deg, 20.5, 0.15);
    EXPECT_NEAR(figures.slopes.p99_deg, 20.5, 0.15);
    EXPECT_EQ(figures.slopes.histogram[20], 1.0);
    EXPECT_EQ(figures.slopes.under_15_share, 0.0);
    EXPECT_NEAR(figures.local_relief.p90_m, 500.0 * gradient * 1.4, 4.0);
    EXPECT_NEAR(figures.hypsometry.integral, 0.5, 1e-3);
    EXPECT_EQ(figures.undrained_share, 0.0);
    EXPECT_NEAR(figures.land_km2, 4.0, 1e-9);
    EXPECT_TRUE(figures.uplift_classes.empty() && !figures.normalised_slope_area);
}

TEST(Statistics, AConeHasAThirdOfItsHeightOnAverage) {
    const Scene cone({201, 201, 10.0}, [](int x, int y) {
        const double height_m = 100.0 - std::hypot(x - 100, y - 100);
        return height_m > 0.0 ? height_m : -500.0;
    });
    const Statistics figures = measure({}, cone.ground(), {});
    EXPECT_NEAR(figures.hypsometry.integral, 1.0 / 3.0, 2e-3);
    EXPECT_NEAR(figures.hypsometry.share_above[50], 0.25, 3e-3);
    EXPECT_NEAR(figures.extent.land_share, math::kPi / 4.0, 0.01);
    // The deep sea beside the shore makes it no steeper.
    EXPECT_NEAR(figures.slopes.p99_deg, math::degrees(std::atan(0.1)), 0.1);
    EXPECT_NEAR(std::accumulate(figures.slopes.histogram.begin(), figures.slopes.histogram.end(), 0.0), 1.0,
                1e-9);
}

TEST(Statistics, GradedRiversGiveTheirConcavity) {
    for (const double concavity : {0.35, 0.5, 0.6}) {
        const Statistics figures =
            measure({}, graded_rivers(concavity, 1.0, [](int) { return 1.0; }).ground(), {});
        EXPECT_NEAR(figures.slope_area.concavity, concavity, 0.015);
        EXPECT_GT(figures.slope_area.r2, 0.999);
        // Channels lie 100 m apart, but for each row's first nine cells and its last.
        EXPECT_NEAR(figures.drainage_density_per_km, 10.0 * 1990 / 2000, 1e-9);
    }
}

TEST(Statistics, NormalisingTakesOutUnevenUplift) {
    const Scene scene = graded_rivers(0.5, 2.0, [](int x) { return x < 150 ? 15.0 : 0.6; });
    const Statistics figures = measure({}, scene.ground(), {.m = 1.0, .n = 2.0});
    EXPECT_GT(figures.slope_area.concavity, 0.8);
    const SlopeAreaFit normalised = figures.normalised_slope_area.value_or(SlopeAreaFit{});
    EXPECT_NEAR(normalised.concavity, 0.5, 0.015);
    EXPECT_NEAR(normalised.steepness, 1.0, 0.2);
    ASSERT_EQ(figures.uplift_classes.size(), 3U);
    EXPECT_EQ(figures.uplift_classes[0].share, 0.0);
    EXPECT_NEAR(figures.uplift_classes[2].share, 150.0 / 2000, 1e-12);
    EXPECT_GT(figures.uplift_classes[2].slopes.median_deg,
              10.0 * figures.uplift_classes[1].slopes.median_deg);
}

TEST(Statistics, PlainsJoinTheNormalisedFitOnlyWhenAlone) {
    Scene scene = graded_rivers(0.5, 1.0, [](int) { return 1.0; });
    for (const int first_plain : {0, 600}) {
        scene.uplift_mm_yr = scene.field([&](int x, int) { return x < first_plain ? 1.0 : 0.01; });
        const Statistics figures = measure({}, scene.ground(), {});
        EXPECT_NEAR(figures.normalised_slope_area.value_or(SlopeAreaFit{}).concavity, 0.5, 0.015);
    }
}

TEST(Statistics, TheEdgeOfASurveyIsNoCliff) {
    const Scene scene({20, 20, 10.0}, [](int x, int y) { return x + y < 20 ? 300.0 + x : 0.0; });
    EXPECT_NEAR(measure({}, scene.ground(), {}).slopes.p99_deg, math::degrees(std::atan(0.1)), 0.1);
}

TEST(Statistics, CountsHollowsAndClippedSamples) {
    const Scene scene({100, 10, 10.0},
                      [](int x, int y) { return x == 50 && y > 2 && y < 7 ? 20.0 : x + 0.5; });
    const Statistics figures = measure({}, scene.ground(), {.elevation_m = Range<double>{-90.0, 90.0}});
    EXPECT_DOUBLE_EQ(figures.undrained_share, 0.004);
    EXPECT_DOUBLE_EQ(figures.extent.clipped_share, 0.1);
    EXPECT_DOUBLE_EQ(figures.extent.ramp_used_share, 89.5 / 180.0);
    EXPECT_EQ(figures.extent.fitting_elevation_m, (Range<double>{0.0, 100.0}));
}

TEST(Statistics, TheSeamIsAnOrdinaryColumn) {
    const auto measure_at = [](int centre) {
        const Scene hill({120, 60, 30.0, true}, [=](int x, int y) {
            return 28.0 - std::hypot((x - centre + 180) % 120 - 60, y - 30);
        });
        return measure({}, hill.ground(), {});
    };
    EXPECT_TRUE(measure_at(3).slopes == measure_at(60).slopes);
    EXPECT_TRUE(measure_at(3).local_relief == measure_at(60).local_relief);
}

TEST(Statistics, TwoHalvesPoolIntoExactlyTheWhole) {
    const Scene scene = rough_island();
    const auto half = [&](bool high) {
        const Mask owned = make_grid({}, scene.frame, [&](int x, int y) -> std::uint8_t {
            return (scene.height_m(x, y) > 330.0F) == high ? 1 : 0;
        });
        Accumulator accumulator({});
        accumulator.add_ground({}, scene.ground(), &owned);
        return accumulator;
    };
    const Statistics whole = measure({}, scene.ground(), {});
    ASSERT_TRUE(whole.slope_area.fitted);
    for (const bool first : {false, true}) {
        Accumulator pooled = half(first);
        pooled.add_extent({}, scene.height_m, scene.land);
        EXPECT_THAT(statistics_text(pooled.finish()), HasSubstr("Partial"));
        pooled.merge(half(!first));
        EXPECT_TRUE(pooled.finish() == whole);
    }
    EXPECT_THAT(statistics_text(whole), Not(HasSubstr("Partial")));
}

TEST(Statistics, AreTheSameInEveryContext) {
    const Scene scene = rough_island();
    const Statistics expected = measure({}, scene.ground(), {});
    for (const Context& ctx : test::every_context())
        EXPECT_TRUE(measure(ctx, scene.ground(), {}) == expected) << test::describe(ctx);
}

TEST(Statistics, StayFiniteOnTinyLevelAndDrownedGrids) {
    for (const int side : {2, 3, 40}) {
        for (const double height_m : {-5.0, 7.0}) {
            Scene scene({side, side, 8.0}, [&](int, int) { return height_m; });
            scene.uplift_mm_yr = Grid<float>(scene.frame);
            const std::string text = statistics_text(measure({}, scene.ground(), {}));
            EXPECT_THAT(text, Not(testing::ContainsRegex("nan|inf")));
            EXPECT_THAT(text, HasSubstr(height_m > 0.0 ? "perfectly level" : "no land"));
        }
    }
}

}  // namespace
}  // namespace thalweg
