#include "water/valley_floors.hpp"

#include <gtest/gtest.h>

#include "core/parallel.hpp"

namespace thalweg {
namespace {

TEST(ValleyFloors, AFanSpreadsFromTheMouthOfASteepValley) {
    // A plain that falls gently north, and one steep basin in an upland that drains south from row 100.
    const Frame frame{161, 181, 24};
    const Grid<float> rock_m = make_grid({}, frame, [](int x, int y) {
        const auto aside = static_cast<float>(std::abs(x - 80));
        const auto inland = static_cast<float>(y - 100);
        if (y <= 100) return 0.3F * static_cast<float>(y) + 0.002F * aside;
        return aside < 18 && inland < 36 ? 30 + 4 * inland + 10 * aside : 500 - inland;
    });
    const Grid<float> top_m =
        valley_floors({}, frame, rock_m, Mask(frame, 1), {.depth_m = 40}, Seed(1)).top_m;
    EXPECT_GT(top_m(80, 96), top_m(60, 96) + 8);
    EXPECT_GT(top_m(80, 96), top_m(100, 96) + 8);
    EXPECT_GT(top_m(80, 96) - top_m(80, 86), 3 * (rock_m(80, 96) - rock_m(80, 86)));
}

TEST(ValleyFloors, ACutDeepensInSteps) {
    EXPECT_EQ(terraced(0), 0);
    EXPECT_GT(terraced(3.3F) - terraced(2.3F), 3 * (terraced(5) - terraced(4)));
}

}  // namespace
}  // namespace thalweg
