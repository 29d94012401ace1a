#include "core/parallel.hpp"

#include <gtest/gtest.h>

#include "core/error.hpp"
#include "core/hash.hpp"
#include "support/contexts.hpp"

namespace thalweg {
namespace {

TEST(Parallel, AFloatSumHasTheSameBitsOnAnyNumberOfThreads) {
    const auto sum = [](const Context& ctx) {
        const auto band = [](int first, int end) {
            float part = 0;
            for (int y = first; y < end; ++y) part += static_cast<float>(Seed(1)[y].unit());
            return part;
        };
        return parallel_reduce(ctx, 5000, 0.0F, band, [](float& total, float part) { total += part; });
    };
    EXPECT_NEAR(sum({}), 2500, 60);
    for (const Context& ctx : test::every_context()) EXPECT_EQ(sum(ctx), sum({}));
}

TEST(Parallel, AnErrorInATaskReachesTheCaller) {
    const auto fail = [](int i) {
        if (i == 40) throw RunError("disk full");
    };
    EXPECT_THROW(parallel_for({make_thread_pool(3)}, 64, fail), RunError);
}

TEST(Parallel, WindowsWrapOnlyOnACylinder) {
    const auto west = [](Window<int> around) { return around(-1, 0); };
    const Grid<int> columns = make_grid({}, {5, 40, 1}, [](int x, int y) { return x + 10 * y; });
    EXPECT_EQ(map_windows({}, {5, 40, 1}, columns, west)(0, 0), 0);
    EXPECT_EQ(map_windows({}, {5, 40, 1, true}, columns, west)(0, 0), 4);
    EXPECT_EQ(largest({}, columns), 394);
    EXPECT_EQ(smallest({}, columns), 0);
}

}  // namespace
}  // namespace thalweg
