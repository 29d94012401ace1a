#include "core/regions.hpp"

#include <gtest/gtest.h>

#include <string>

namespace thalweg {
namespace {

Mask drawn(const std::vector<std::string>& rows) {
    Mask mask(static_cast<int>(rows[0].size()), static_cast<int>(rows.size()));
    for (int y = 0; y < mask.height(); ++y) {
        for (int x = 0; x < mask.width(); ++x) mask(x, y) = rows[y][x] == '#' ? 1 : 0;
    }
    return mask;
}

TEST(Regions, JoinAtCornersAndAcrossTheSeam) {
    const Mask mask = drawn({"........", "#..#.#..", "...#.#.#", "....#...", "........", "..#....."});
    const Regions flat = find_regions({}, {8, 6, 1}, mask, 1);
    ASSERT_EQ(flat.regions.size(), 4U);
    EXPECT_EQ(flat.regions[1].cells, 5U);
    EXPECT_FALSE(flat.regions[1].on_edge);
    EXPECT_TRUE(flat.regions[0].on_edge);
    const Regions round = find_regions({}, {8, 6, 1, true}, mask, 1);
    ASSERT_EQ(round.regions.size(), 3U);
    EXPECT_EQ(round.regions[0].cells, 2U);
    EXPECT_FALSE(round.regions[0].on_edge);
}

TEST(Regions, OnlySmallEnclosedOnesAreRemoved) {
    Mask mask = drawn({".#######", "##.#...#", "####...#", "########"});
    remove_small_regions({}, {8, 4, 10}, 0, 500, mask);
    EXPECT_TRUE(mask == drawn({".#######", "####...#", "####...#", "########"}));
}

}  // namespace
}  // namespace thalweg
