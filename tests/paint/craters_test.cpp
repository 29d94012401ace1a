#include "paint/craters.hpp"

#include <gtest/gtest.h>

#include <functional>

#include "core/math.hpp"
#include "core/parallel.hpp"
#include "erosion/flow_tree.hpp"

namespace thalweg {
namespace {

using Shape = std::function<bool(int x, int y)>;

constexpr Frame kRound{200, 160, 25.0, true};

Shape disc(int column, int row, double radius) {
    return [=](int x, int y) {
        const int east = std::abs(x - column);
        return math::hypot<double>(std::min(east, kRound.width - east), y - row) < radius;
    };
}

/// A patch as an island, or on a plain that slopes down to the north.
struct Stamped {
    Stamped(const Frame& on, const Shape& shape, bool inland, Crater crater = {}, float level_m = 0,
            const Context& ctx = {})
        : frame(on),
          classes(make_grid({}, on, [&](int x, int y) -> std::uint8_t { return shape(x, y) ? 1 : 0; })),
          land(make_mask({}, on, [&](std::size_t i) { return inland || classes[i] != 0; })),
          height_m(make_grid({}, on,
                             [&](int x, int y) {
                                 if (land(x, y) == 0) return level_m - 5;
                                 return level_m + (inland ? 300 + 0.5F * static_cast<float>(y) : 1.0F);
                             })),
          basins(stamp_craters(ctx, on, {{{}, {.crater = crater}}}, classes, land, level_m, Seed(5),
                               height_m)) {}

    std::vector<std::size_t> pits() const {
        std::vector<std::size_t> found;
        for (int y = 0; y < frame.height; ++y) {
            for (int x = 0; x < frame.width; ++x) {
                bool drains = land(x, y) == 0 || frame.on_edge(x, y);
                for (int k = 0; k < 8 && !drains; ++k)
                    drains = height_m(frame.column(x + kStepX[k]), y + kStepY[k]) < height_m(x, y);
                if (!drains) found.push_back(land.index(x, y));
            }
        }
        return found;
    }
    /// Where the first basin would overflow.
    float spill_m() const {
        Grid<float> filled_m = height_m.clone();
        const Context ctx;
        const Domain domain(ctx, frame, land);
        FlowTree(ctx, domain, height_m).fill(filled_m);
        return filled_m[basins.front().lowest];
    }

    Frame frame;
    Grid<std::uint8_t> classes;
    Mask land;
    Grid<float> height_m;
    std::vector<CraterBasin> basins;
};

TEST(Craters, AnIslandAcrossTheSeamIsOneClosedCrater) {
    const Stamped world(kRound, disc(0, 80, 64), false, {}, 100);
    ASSERT_EQ(world.basins.size(), 1U);
    EXPECT_EQ(world.pits(), std::vector{world.basins[0].lowest});
    EXPECT_NEAR(world.basins[0].floor_m, 120, 0.5);
    EXPECT_GT(world.spill_m(), 100 + 130);
    EXPECT_NEAR(world.height_m(0, 80 - 45), 280, 35);
    EXPECT_NEAR(world.height_m(180, 80), 120, 8);
    EXPECT_EQ(world.land, world.classes);

    double cells = 0;
    for (const Regions::Run& run : world.basins[0].runs) cells += run.end - run.first;
    EXPECT_NEAR(std::sqrt(cells / math::kPi), 0.7 * 64, 2);
    EXPECT_EQ(Stamped(kRound, disc(0, 80, 64), false, {}, 100, {make_thread_pool(7), Simd::scalar}).height_m,
              world.height_m);
}

TEST(Craters, InlandItCountsFromTheGroundAndLeavesNoOtherPitAndNoStep) {
    const Stamped world(kRound, disc(100, 80, 50), true);
    ASSERT_EQ(world.basins.size(), 1U);
    EXPECT_EQ(world.pits(), std::vector{world.basins[0].lowest});
    EXPECT_NEAR(world.basins[0].floor_m, 340 + 20, 1);
    for (int x = 30; x < 52; ++x) EXPECT_NEAR(world.height_m(x, 80), world.height_m(x + 1, 80), 5);
}

TEST(Craters, AFloorBelowTheSeaIsALagoon) {
    const Stamped world(kRound, disc(100, 80, 64), false, {.floor_m = -60});
    EXPECT_TRUE(world.basins.empty());
    EXPECT_TRUE(world.pits().empty());
    EXPECT_NEAR(world.height_m(100, 80), -60, 3);
    EXPECT_EQ(find_regions({}, kRound, world.land, 0).regions.size(), 2U);
}

TEST(Craters, ASpeckOfSeaLeavesItClosedButAPaintedLakeDrainsIt) {
    const auto holed = [](double radius) {
        const Shape shape = [=](int x, int y) {
            return disc(100, 80, 64)(x, y) && !disc(120, 80, radius)(x, y);
        };
        return Stamped(kRound, shape, false);
    };
    const Stamped speck = holed(3);
    ASSERT_EQ(speck.basins.size(), 1U);
    EXPECT_EQ(speck.pits(), std::vector{speck.basins[0].lowest});
    const Stamped lake = holed(10);
    EXPECT_TRUE(lake.basins.empty());
    EXPECT_TRUE(lake.pits().empty());
    EXPECT_EQ(lake.land(120, 80), 0);
}

TEST(Craters, AnyPatchIsOneClosedCrater) {
    const std::vector<Shape> shapes{
        [](int x, int y) { return x > 30 && y > 20 && x < 170 && y < 140 && (x < 90 || y < 70); },
        [](int x, int y) { return disc(100, 80, 60)(x, y) && !disc(100, 80, 30)(x, y); },
        [](int, int y) { return y < 70; },
        [](int, int) { return true; },
        disc(0, 0, 70),
        disc(50, 50, 7)};
    for (const bool wraps : {true, false}) {
        for (std::size_t k = 0; k < shapes.size(); ++k) {
            if (!wraps && k == 4) continue;  // The edge parts it in two.
            const Stamped world({kRound.width, kRound.height, kRound.cell_m, wraps}, shapes[k], true);
            ASSERT_EQ(world.basins.size(), 1U) << k;
            EXPECT_EQ(world.pits(), std::vector{world.basins[0].lowest}) << k;
            EXPECT_GT(world.spill_m(), world.basins[0].floor_m + (k == 5 ? 10 : 50)) << k;
        }
    }
    EXPECT_TRUE(Stamped(kRound, disc(50, 50, 3.5), true).basins.empty());
}

}  // namespace
}  // namespace thalweg
