#include "paint/sea_floor.hpp"

#include <gtest/gtest.h>

#include "core/math.hpp"
#include "core/parallel.hpp"

namespace thalweg {
namespace {

constexpr std::uint8_t kOcean = 0;
constexpr std::uint8_t kShelf = 1;
constexpr std::uint8_t kLand = 2;

Legend legend(double ocean_m = 512, double shelf_m = 120) {
    return {{{.sea = true, .depth_m = ocean_m}, {.sea = true, .depth_m = shelf_m}, {}}};
}

/// Small enough that the floor lies on the same cells.
struct Sea {
    template <class Paint>
    Sea(const Frame& frame, const Paint& paint, const Context& ctx = {})
        : classes(make_grid({}, frame,
                            [&](int x, int y) -> std::uint8_t { return paint(frame.x_m(x), frame.y_m(y)); })),
          depth_m(paint_sea_floor(ctx, frame, legend(), classes, Grid<float>(frame), 0,
                                  {{0.6, 3.0}, 300, 120, 1.6}, Seed(3))
                      .depth_m) {}

    double share_at_depth(std::uint8_t painted) const {
        const double goal_m = legend().classes[painted].depth_m;
        double near = 0;
        for (std::size_t i = 0; i < classes.size(); ++i) {
            if (classes[i] == painted && std::abs(depth_m[i] - goal_m) <= 0.1 * goal_m) ++near;
        }
        return near / static_cast<double>(std::ranges::count(classes, painted));
    }
    /// The mean change from column `x` to the next.
    double step_m(int x) const {
        double sum_m = 0;
        for (int y = 0; y < depth_m.height(); ++y)
            sum_m += std::abs(depth_m((x + 1) % depth_m.width(), y) - depth_m(x, y));
        return sum_m / depth_m.height();
    }

    Grid<std::uint8_t> classes;
    Grid<float> depth_m;
};

constexpr Frame kSquare{201, 201, 100.0};

TEST(PaintedFloor, MostOfAnOceanReachesItsDepthAndNoneGoesPastIt) {
    for (const double half_m : {0.0, 1000.0, 8000.0, 9000.0}) {
        const Sea sea(kSquare, [&](double x_m, double y_m) {
            return std::max(std::abs(x_m - 1e4), std::abs(y_m - 1e4)) < half_m ? kLand : kOcean;
        });
        EXPECT_GT(sea.share_at_depth(kOcean), 0.62) << half_m;
        EXPECT_LE(largest({}, sea.depth_m), 512);
        EXPECT_GT(smallest({}, sea.depth_m), 0);
    }
}

TEST(PaintedFloor, AShelfKeepsItsDepthAndEndsInASlopeEvenOnTheSeam) {
    constexpr Frame kRound{500, 60, 50.0, true};
    const auto paint = [](double x_m, double) { return x_m < 7000 ? kShelf : kOcean; };
    const Sea sea(kRound, paint);
    EXPECT_GT(sea.share_at_depth(kShelf), 0.85);
    EXPECT_GT(sea.share_at_depth(kOcean), 0.62);
    for (int x = 0; x < kRound.width; ++x) ASSERT_LT(sea.step_m(x), 45) << x;
    EXPECT_EQ(Sea(kRound, paint, {make_thread_pool(7), Simd::scalar}).depth_m, sea.depth_m);
}

TEST(PaintedFloor, AWorldWithoutSeaHasAFiniteFloor) {
    EXPECT_LT(largest({}, Sea(kSquare, [](double, double) { return kLand; }).depth_m), 10);
}

TEST(PaintedFloor, TheBreakComesFromTheLegend) {
    EXPECT_EQ(shelf_break_m(legend(512, 90)), 90);
    EXPECT_EQ(shelf_break_m(legend(4000, 3000)), 130);
    EXPECT_EQ(shelf_break_m(legend(20, 20)), 5);
}

}  // namespace
}  // namespace thalweg
