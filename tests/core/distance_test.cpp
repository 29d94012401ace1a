#include "core/distance.hpp"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <cmath>
#include <limits>
#include <tuple>

#include "core/hash.hpp"
#include "core/parallel.hpp"
#include "support/contexts.hpp"

namespace thalweg {
namespace {

Mask scatter(const Frame& frame, int seed, double share) {
    return make_grid({}, frame,
                     [&](int x, int y) -> std::uint8_t { return Seed(seed)[x][y].unit() < share; });
}

/// The squared distance, the offset east and the index of the nearest mark: ties go west, then north.
std::tuple<int, int, std::uint32_t> search_everywhere(const Frame& frame, const Mask& marked, int x, int y) {
    std::tuple best{std::numeric_limits<int>::max(), 0, DistanceField::kNone};
    const int turn = frame.wraps ? frame.width : 0;
    for (int row = 0; row < frame.height; ++row) {
        for (int column = -turn; column < frame.width + turn; ++column) {
            const auto index = static_cast<std::uint32_t>(marked.index(frame.column(column), row));
            if (marked[index] == 0) continue;
            best = std::min(best, {(column - x) * (column - x) + (row - y) * (row - y), column - x, index});
        }
    }
    return best;
}

TEST(Distance, EqualsASearchOfEveryMark) {
    EXPECT_TRUE(rc::check([](bool wraps, int seed) {
        const auto side = rc::gen::resize(100, rc::gen::inRange(1, 24));
        const Frame frame{*side, *side, 2.5, wraps};
        Mask marked = scatter(frame, seed, *rc::gen::element(0.0, 0.01, 0.1, 0.7));
        marked[Seed(seed).bits() % frame.size()] = 1;
        const DistanceField field = distance_transform({}, frame, marked);
        for (int y = 0; y < frame.height; ++y) {
            for (int x = 0; x < frame.width; ++x) {
                const auto [squared, east, index] = search_everywhere(frame, marked, x, y);
                RC_ASSERT(field.distance_m(x, y) == static_cast<float>(std::sqrt(squared) * frame.cell_m));
                RC_ASSERT(field.nearest(x, y) == index);
            }
        }
    }));
}

TEST(Distance, IsInfiniteWhereNothingIsMarked) {
    const Frame frame{5, 4, 1.0, true};
    const DistanceField field = distance_transform({}, frame, Mask(frame));
    EXPECT_TRUE(field.distance_m == Grid<float>(frame, std::numeric_limits<float>::infinity()));
    EXPECT_TRUE(field.nearest == Grid<std::uint32_t>(frame, DistanceField::kNone));
}

TEST(Distance, SpansTheWidestGrid) {
    const Frame frame{65536, 2, 1.0};
    Mask marked(frame);
    marked(0, 1) = 1;
    EXPECT_EQ(distance_transform({}, frame, marked).distance_m(65535, 1), 65535.0F);
}

TEST(Distance, GivesTheSameBitsInEveryContext) {
    const Frame frame{600, 70, 8.0, true};
    const Mask marked = scatter(frame, 1, 0.002);
    const DistanceField expected = distance_transform({}, frame, marked);
    for (const Context& ctx : test::every_context()) {
        const DistanceField field = distance_transform(ctx, frame, marked);
        EXPECT_TRUE(field.distance_m == expected.distance_m && field.nearest == expected.nearest)
            << test::describe(ctx);
    }
}

}  // namespace
}  // namespace thalweg
