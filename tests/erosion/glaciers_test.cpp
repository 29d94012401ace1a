#include "erosion/glaciers.hpp"

#include <gtest/gtest.h>

#include "core/math.hpp"
#include "core/parallel.hpp"
#include "erosion/direction.hpp"
#include "support/contexts.hpp"

namespace thalweg::test {
namespace {

constexpr double kSeaLevelM = 50;
constexpr int kShoreRow = 12;

/// A V-shaped valley down `axis` to a sea in the north, which a side valley joins at row 200.
struct Valley {
    explicit Valley(const GlacierParams& params, int axis = 80, const Context& ctx = {})
        : before_m(make_grid(
              {}, frame,
              [&](int x, int y) {
                  const double off_m = frame.cell_m * std::abs(frame.column(x - axis + 80) - 80);
                  const double up_m = frame.cell_m * (y - kShoreRow);
                  const double side_m = 0.5 * std::min(frame.cell_m * std::abs(y - 200), 0.4 * off_m);
                  return static_cast<float>(
                      kSeaLevelM +
                      (y < kShoreRow ? -10 : 1 + 0.05 * up_m + std::min(0.3 * off_m + side_m, 2 * up_m)));
              })),
          height_m(before_m.clone()),
          land(make_mask({}, frame, [&](std::size_t i) { return before_m[i] > kSeaLevelM; })),
          ice(carve_with_ice(ctx, {frame, kSeaLevelM, height_m, land, sediment_m}, params, Seed(4))) {}

    Frame frame{160, 400, 24.0, true};
    Grid<float> before_m;
    Grid<float> height_m;
    Mask land;
    Grid<float> sediment_m;
    Glaciation ice;
};

/// The power of the distance by which the ground rises from the axis: 1 for a V, 2 or more for a U.
double section_power(const Grid<float>& height_m, int y) {
    const auto rise_m = [&](int off) {
        return height_m(80 + off, y) + height_m(80 - off, y) - 2 * height_m(80, y);
    };
    return std::log2(rise_m(12) / rise_m(6));
}

TEST(Glaciers, TurnAVIntoAUWithHangingValleysAndLeaveNoPit) {
    const Valley valley({.grade = 1, .fjord_depth_m = 0});
    EXPECT_NEAR(section_power(valley.before_m, 130), 1, 0.05);
    EXPECT_GT(section_power(valley.height_m, 130), 1.7);
    // The side valley's floor fell evenly, at 0.3. Now it drops over the trough's wall.
    const auto fall = [&](int x) { return (valley.height_m(x + 2, 200) - valley.height_m(x, 200)) / 48; };
    double steepest = 0;
    for (int x = 80; x < 110; ++x) steepest = std::max<double>(steepest, fall(x));
    EXPECT_GT(steepest, 0.6);
    EXPECT_LT(fall(120), 0.75 * steepest);
    EXPECT_GT(valley.ice.grade(80, 130), 0.95);
    EXPECT_LT(valley.ice.grade(0, 0), 0.01);

    for (int y = kShoreRow; y + 1 < valley.frame.height; ++y) {
        for (int x = 0; x < valley.frame.width; ++x) {
            ASSERT_TRUE(valley.land(x, y) != 0 && valley.height_m(x, y) > kSeaLevelM) << x << ", " << y;
            bool drains = false;
            for (int k = 0; k < 8; ++k)
                drains |= valley.height_m(valley.frame.column(x + kStepX[k]), y + kStepY[k]) <
                          valley.height_m(x, y);
            ASSERT_TRUE(drains) << x << ", " << y;
        }
    }
}

TEST(Glaciers, AFjordIsDeeperInsideThanAtItsSillAndCrossesTheSeam) {
    const Valley valley({.grade = 1}, 0);
    for (int y = 0; y < 150; ++y) ASSERT_EQ(valley.land(0, y) + valley.land(159, y), 0) << y;
    EXPECT_EQ(valley.land(80, 100), 1);
    EXPECT_GT(valley.ice.fjord_depth_m(0, 120), valley.ice.fjord_depth_m(0, kShoreRow) + 40);
    for (const Context& ctx : every_context())
        EXPECT_EQ(Valley({.grade = 1}, 0, ctx).height_m, valley.height_m) << describe(ctx);
}

TEST(Glaciers, NoneFormUnderTheSnowLine) {
    const Valley valley({.grade = 1, .snow_line_m = 3000});
    EXPECT_LT(largest({}, valley.ice.grade), 1e-6);
    for (int y = 40; y < 400; y += 40) EXPECT_EQ(valley.height_m(60, y), valley.before_m(60, y));
}

}  // namespace
}  // namespace thalweg::test
