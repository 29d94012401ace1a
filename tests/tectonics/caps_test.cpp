#include <gtest/gtest.h>

#include "core/parallel.hpp"
#include "tectonics/plateau.hpp"
#include "tectonics/volcanoes.hpp"

namespace thalweg {
namespace {

TEST(Plateau, PlanesTheTopAndStepsTheSidesWithoutReversingThem) {
    const Frame frame{1001, 3, 1};
    Grid<float> ramp_m = make_grid({}, frame, [](int x, int) { return static_cast<float>(x); });
    cap_plateau({}, frame, {400, 3}, Seed(1), ramp_m);
    EXPECT_NEAR(ramp_m(1000, 1), 440, 45);
    int cliffs = 0;
    for (int x = 2; x <= 1000; ++x) {
        const float slope = ramp_m(x, 1) - ramp_m(x - 1, 1);
        ASSERT_GT(slope, 0) << x;
        cliffs += slope > 2 && ramp_m(x - 1, 1) - ramp_m(x - 2, 1) <= 2 ? 1 : 0;
    }
    EXPECT_EQ(cliffs, 3);
}

TEST(Volcano, HasACraterThatOpensOnOneSide) {
    const Frame frame{401, 401, 20};
    const Volcano volcano{{4000, 4000}, 4000, {1, 0}};
    Grid<float> height_m = make_grid({}, frame, [](int x, int y) {
        return 1000 - 4.5F * math::hypot(static_cast<float>(x - 200), static_cast<float>(y - 200));
    });
    build_cones({}, frame, {volcano}, Seed(1), height_m);
    const auto rim_m = [&](int dx, int dy) {
        float highest_m = 0;
        for (int i = 1; i < 40; ++i) highest_m = std::max(highest_m, height_m(200 + dx * i, 200 + dy * i));
        return highest_m - height_m(200, 200);
    };
    EXPECT_GT(rim_m(-1, 0), 80);
    EXPECT_GT(rim_m(0, 1), 80);
    EXPECT_LT(rim_m(1, 0), 10);
}

}  // namespace
}  // namespace thalweg
