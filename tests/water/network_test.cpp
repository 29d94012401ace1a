#include <gtest/gtest.h>

#include "core/resample.hpp"
#include "support/contexts.hpp"
#include "support/river_ground.hpp"

namespace thalweg {
namespace {

using test::RiverGround;

void expect_sound(const RiverGround& ground, const Waters& waters) {
    const Frame& frame = ground.frame;
    for (const Reach& reach : waters.reaches) {
        ASSERT_GE(reach.points.size(), 2U);
        for (std::size_t i = 1; i < reach.points.size(); ++i) {
            EXPECT_LE(reach.points[i].bed_m, reach.points[i - 1].bed_m);
            EXPECT_LT((reach.points[i].at_m - reach.points[i - 1].at_m).length(), 3 * frame.cell_m);
        }
        const RiverPoint& last = reach.points.back();
        const int x = frame.column(static_cast<int>(std::lround(last.at_m.x / frame.cell_m)));
        const auto y = static_cast<int>(std::lround(last.at_m.y / frame.cell_m));
        EXPECT_EQ(reach.ends == ReachEnd::river, reach.downstream != kNoId);
        if (reach.ends == ReachEnd::river) {
            ASSERT_LT(reach.downstream, reach.id);
            const Reach& below = waters.reaches[reach.downstream];
            Vec2 gap = last.at_m - below.points[0].at_m;
            if (frame.wraps) gap.x = std::remainder(gap.x, frame.period_m());
            EXPECT_LT(gap.length(), 1e-6);
            EXPECT_EQ(last.bed_m, below.points[0].bed_m);
            // At the seam a river goes on with no tributary.
            EXPECT_GE(below.drainage_km2,
                      reach.drainage_km2 + (last.at_m == below.points[0].at_m ? 1e-9 : 0));
            EXPECT_GE(below.order, reach.order);
        } else if (reach.ends == ReachEnd::sea) {
            EXPECT_EQ(ground.land(x, y), 0);
            EXPECT_NEAR(last.bed_m + last.depth_m, ground.sea_level_m, 0.011);
        } else if (reach.ends == ReachEnd::lake) {
            EXPECT_LT(ground.height_m(x, y), waters.lakes.at(reach.lake).level_m + 0.01);
            EXPECT_NEAR(last.bed_m + last.depth_m, waters.lakes.at(reach.lake).level_m, 0.011);
        } else {
            EXPECT_TRUE(frame.on_edge(x, y));
        }
    }
}

TEST(Network, EveryRiverFallsToARiverALakeTheSeaOrTheEdge) {
    for (const double cell_m : {8.0, 56.0}) {
        for (const bool wraps : {false, true}) {
            const RiverGround ground = test::rough_coast(cell_m, 0.1, wraps);
            const Waters waters = test::waters_of(ground, 40);
            EXPECT_GT(waters.reaches.size(), 50U);
            expect_sound(ground, waters);
        }
    }
}

/// A ring mountain on a slope, with a bowl inside it, centred on the seam at y = 800.
RiverGround crater_on_the_seam() {
    return test::ground_of({200, 161, 10, true}, 0, [](double x, double y) {
        const double away = math::hypot(std::remainder(x, 2000.0) - 13, y - 800);
        return 20 + 0.002 * y +
               (away < 500 ? 60 * math::square(away / 500) : 60 * math::bump((away - 500) / 250));
    });
}

TEST(Network, EndsInAClosedLakeAndLeavesItsRimWhole) {
    RiverGround ground = crater_on_the_seam();
    const auto from_centre_m = [](Vec2 at) {
        return math::hypot(std::remainder(at.x, 2000.0) - 13, at.y - 800);
    };
    const Regions bowl = find_regions({}, ground.frame,
                                      make_grid({}, ground.frame,
                                                [&](int x, int y) -> std::uint8_t {
                                                    return from_centre_m({10.0 * x, 10.0 * y}) < 480;
                                                }),
                                      1);
    const Lake lake = make_closed_lake(ground.frame, 0, bowl.runs, ground.height_m);
    EXPECT_NEAR(lake.area_m2, 0.03 * math::kPi * 480 * 480, 2000);
    EXPECT_GE(lake.depth_m, 1);

    Grid<float> area_m2;
    Drainage paths;
    const Waters waters = trace_rivers({}, ground.frame, {.least_river_km2 = 0.004}, 0, ground.land,
                                       ground.height_m, {lake}, &area_m2, &paths);
    expect_sound(ground, waters);
    EXPECT_EQ(waters.lakes.at(0).outlet, kNoId);
    EXPECT_GT(std::ranges::count(waters.reaches, ReachEnd::lake, &Reach::ends), 5);
    for (const Reach& reach : waters.reaches) {
        EXPECT_FALSE(from_centre_m(reach.points.front().at_m) < 480 &&
                     from_centre_m(reach.points.back().at_m) > 500);
    }
    EXPECT_EQ(paths.filled_m(20, 80), ground.height_m(20, 80)) << "the bowl is no hollow to be filled";

    const Drainage again =
        drain_through_lakes({}, ground.frame, 0, ground.land, ground.height_m, waters.lakes);
    EXPECT_TRUE(again.direction == paths.direction && again.area_m2 == area_m2 &&
                again.filled_m == paths.filled_m);
}

TEST(Network, IsCutAtTheSeamSoThatEveryLineLiesOnTheGrid) {
    // One valley, which winds across the seam again and again.
    const RiverGround ground = test::ground_of({100, 201, 10, true}, 0, [](double x, double y) {
        return 0.01 * y - 1 + 0.2 * std::abs(std::remainder(x - 60 * math::sin(y / 90), 1000.0));
    });
    const Waters waters = test::waters_of(ground, 2500);
    expect_sound(ground, waters);
    int cuts = 0;
    for (const Reach& reach : waters.reaches) {
        for (const RiverPoint& point : reach.points) ASSERT_TRUE(point.at_m.x >= -5 && point.at_m.x <= 995);
        if (reach.downstream == kNoId) continue;
        cuts +=
            std::abs(reach.points.back().at_m.x - waters.reaches[reach.downstream].points[0].at_m.x) == 1000
                ? 1
                : 0;
    }
    EXPECT_GE(cuts, 4);
}

TEST(Network, TwoOfAnOrderMakeTheNext) {
    const Waters waters = test::waters_of(test::rough_coast(8, 0.1), 20);
    std::vector<std::vector<int>> orders(waters.reaches.size());
    for (const Reach& reach : waters.reaches) {
        if (reach.downstream != kNoId) orders[reach.downstream].push_back(reach.order);
    }
    int highest = 0;
    for (const Reach& reach : waters.reaches) {
        const std::vector<int>& above = orders[reach.id];
        if (above.size() != 2) continue;
        EXPECT_EQ(reach.order, above[0] == above[1] ? above[0] + 1 : std::max(above[0], above[1]));
        highest = std::max(highest, reach.order);
    }
    EXPECT_GE(highest, 3);
}

TEST(Network, RunsThroughALakeByOneOutlet) {
    const RiverGround ground = test::valley_with_hollow();
    const Waters waters = test::waters_of(ground, 1500);
    ASSERT_EQ(waters.lakes.size(), 1U);
    expect_sound(ground, waters);
    const Reach& outlet = waters.reaches.at(waters.lakes[0].outlet);
    EXPECT_NEAR(outlet.points[0].bed_m + outlet.points[0].depth_m, waters.lakes[0].level_m, 0.011);
    EXPECT_LT(outlet.points[0].at_m.y, 600);
    EXPECT_TRUE(std::any_of(waters.reaches.begin(), waters.reaches.end(),
                            [](const Reach& reach) { return reach.ends == ReachEnd::lake; }));
}

TEST(Network, FollowsAWindingValleyPastAPitAndABridge) {
    const auto axis_x = [](double y) { return 300 + 60 * math::sin(y / 90); };
    const RiverGround ground = test::ground_of({61, 201, 10}, 0, [&](double x, double y) {
        const double aside = std::abs(x - axis_x(y));
        return 20 + 0.005 * y + 0.2 * aside + (y == 500 && aside < 25 ? 5 : 0) -
               (y == 1200 && aside < 15 ? 8 : 0);
    });
    const Waters waters = test::waters_of(ground, 2500);
    ASSERT_EQ(waters.reaches.size(), 1U);
    const std::vector<RiverPoint>& line = waters.reaches[0].points;
    for (std::size_t i = 3; i + 3 < line.size(); ++i) {
        EXPECT_NEAR(line[i].at_m.x, axis_x(line[i].at_m.y), 15);
        EXPECT_NEAR(line[i].bed_m + line[i].depth_m, 20 + 0.005 * line[i].at_m.y, 1.2);
        // A step of the grid would turn by 45 degrees.
        EXPECT_GT((line[i].at_m - line[i - 1].at_m).unit().dot((line[i + 1].at_m - line[i].at_m).unit()),
                  0.95);
    }
}

TEST(Network, WandersOverADeadFlat) {
    const RiverGround ground = test::ground_of({200, 200, 30}, 0, [](double, double) { return 10; });
    int steps = 0, along_grid = 0;
    for (const Reach& reach : test::waters_of(ground, 300).reaches) {
        for (std::size_t i = 1; i < reach.points.size(); ++i, ++steps) {
            const Vec2 step = reach.points[i].at_m - reach.points[i - 1].at_m;
            along_grid += std::min({std::abs(step.x), std::abs(step.y),
                                    std::abs(std::abs(step.x) - std::abs(step.y))}) < 0.05;
        }
    }
    EXPECT_GT(steps, 500);
    EXPECT_LT(along_grid, steps / 8);
}

TEST(Network, AllSeaHasNoRivers) {
    EXPECT_EQ(test::waters_of(test::ground_of({20, 20, 8}, 0, [](double, double) { return -5; }), 4),
              Waters());
}

TEST(Network, IsTheSameInEveryContext) {
    const RiverGround ground = test::rough_coast(30, 0.05, true);
    const Waters expected = test::waters_of(ground, 40);
    for (const Context& ctx : test::every_context())
        EXPECT_TRUE(test::waters_of(ground, 40, ctx) == expected) << test::describe(ctx);
}

}  // namespace
}  // namespace thalweg
