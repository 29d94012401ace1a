#include <gtest/gtest.h>

#include "core/hash.hpp"
#include "core/math.hpp"
#include "erosion/drainage.hpp"
#include "erosion/flow_tree.hpp"
#include "erosion/routing.hpp"
#include "erosion/stepper.hpp"
#include "support/contexts.hpp"
#include "support/forcing.hpp"

namespace thalweg {
namespace {

Grid<float> white_noise(const Frame& frame, int seed, int levels = 1000000) {
    return make_grid({}, frame, [&](int x, int y) {
        return static_cast<float>(Seed(seed)[x][y].between(0, levels)) / 1e3F;
    });
}

/// The spill level of every cell, by relaxing until nothing changes.
Grid<float> slow_fill(const Frame& frame, const Grid<float>& height_m) {
    Grid<float> level =
        make_grid({}, frame, [&](int x, int y) { return frame.on_edge(x, y) ? height_m(x, y) : 1e9F; });
    for (bool changed = true; changed;) {
        changed = false;
        for (int y = 1; y + 1 < frame.height; ++y) {
            for (int x = 0; x < frame.width; ++x) {
                for (int d = 0; d < 8 && !frame.on_edge(x, y); ++d) {
                    const float spill =
                        std::max(height_m(x, y), level(frame.column(x + kStepX[d]), y + kStepY[d]));
                    changed |= spill < level(x, y);
                    level(x, y) = std::min(level(x, y), spill);
                }
            }
        }
    }
    return level;
}

TEST(Routing, TwoReceiversReadAPlaneAtAnyAngle) {
    const Frame frame{40, 5, 1};
    const Domain domain({}, frame, Mask(frame, 1));
    for (int degrees = 1; degrees < 360; degrees += 7) {
        const double dx = math::cos(math::radians(degrees));
        const double dy = math::sin(math::radians(degrees));
        const Grid<float> plane =
            make_grid({}, frame, [&](int x, int y) { return static_cast<float>(-dx * x - dy * y); });
        std::vector<Route> routes(frame.width);
        route_row(best_simd_level(), domain, plane, 2, 2, routes.data());
        const auto way = static_cast<Way>(routes[9]);
        const int first = way & 7;
        const int second = way >> kSecondShift & 7;
        const auto east = math::lerp<double>(kStepX[first], kStepX[second], share_of(way));
        const auto south = math::lerp<double>(kStepY[first], kStepY[second], share_of(way));
        EXPECT_NEAR(east * dy - south * dx, 0, 0.005) << degrees;
        EXPECT_GT(east * dx + south * dy, 0.99) << degrees;
    }
}

TEST(Drainage, FindsTheLowestPassOfEveryHollow) {
    for (int seed = 0; seed < 24; ++seed) {
        const Frame frame{23 + seed, 37, 5, seed % 2 == 1};
        // Few levels make flats, which are all ties.
        const Grid<float> height_m = white_noise(frame, seed, seed % 3 == 0 ? 3 : 1000000);
        const Drainage drainage = trace_drainage({}, frame, height_m, Mask(frame, 1));
        EXPECT_TRUE(drainage.filled_m == slow_fill(frame, height_m)) << seed;

        double arrived_m2 = 0;
        for (std::size_t i = 0; i < frame.size(); ++i) {
            if (drainage.direction[i] == kOutlet) arrived_m2 += drainage.area_m2[i];
        }
        EXPECT_DOUBLE_EQ(arrived_m2, 25.0 * static_cast<double>(frame.size())) << seed;
    }
}

TEST(FlowTree, FillingOnlyRaisesAndBreachingOnlyLowers) {
    const Frame frame{60, 50, 5};
    const Mask land(frame, 1);
    const Domain domain({}, frame, land);
    const Grid<float> noise = white_noise(frame, 4);
    const Grid<float> rough =
        make_grid({}, frame, [&](int x, int y) { return frame.on_edge(x, y) ? 0 : 1 + noise(x, y); });
    ASSERT_GT(test::count_pits(frame, rough, land), 100);
    const FlowTree tree({}, domain, rough);
    Grid<float> filled = rough.clone();
    Grid<float> breached = rough.clone();
    tree.fill(filled);
    tree.breach(breached);
    EXPECT_EQ(test::count_pits(frame, filled, land), 0);
    EXPECT_EQ(test::count_pits(frame, breached, land), 0);
    for (std::size_t i = 0; i < frame.size(); ++i) {
        EXPECT_GE(filled[i], rough[i]);
        EXPECT_LE(breached[i], rough[i]);
    }
}

/// One channel winds north and south across the whole grid, between walls.
Grid<float> winding_river_m(const Frame& frame) {
    return make_grid({}, frame, [&](int x, int y) {
        const int lane = x / 2;
        const bool gap = y == (lane % 2 == 0 ? 1 : frame.height - 2);
        if (x == 0 && y == 1) return 0.0F;
        if (frame.on_edge(x, y) || (x % 2 == 0 && !gap)) return 1e6F;
        return static_cast<float>(lane * frame.height + (lane % 2 == 0 ? y : frame.height - y) + x % 2);
    });
}

TEST(FlowOrder, FollowsARiverThatCrossesEveryCutManyTimes) {
    const Frame frame{161, 300, 1};
    const Grid<float> height_m = winding_river_m(frame);
    const Drainage alone = trace_drainage({}, frame, height_m, Mask(frame, 1));
    EXPECT_EQ(alone.area_m2(0, 1), 159 * 298 + 1);
    for (const Context& ctx : test::every_context()) {
        EXPECT_TRUE(trace_drainage(ctx, frame, height_m, Mask(frame, 1)).area_m2 == alone.area_m2)
            << test::describe(ctx);
    }
}

TEST(FlowOrder, AStepPassesOnEachCellOfThatRiverOnce) {
    const Frame frame{161, 300, 1};
    const Grid<float> height_m = winding_river_m(frame);
    const ForcingGrids forcing{Mask(frame, 1), Grid<float>(frame)};
    const Domain domain({}, frame, forcing.land);
    for (const Context& ctx : test::every_context()) {
        for (const int receivers : {1, 2}) {
            Stepper stepper(ctx, domain, forcing, {.diffusion_m2_yr = 0, .receivers = receivers}, 1);
            EXPECT_EQ(stepper.ledger(height_m).area_m2(0, 1), 159 * 298) << test::describe(ctx);
        }
    }
}

}  // namespace
}  // namespace thalweg
