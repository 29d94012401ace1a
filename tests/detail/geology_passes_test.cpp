#include <gtest/gtest.h>

#include "detail/coarse_talus.hpp"
#include "detail/spawn_pad.hpp"
#include "support/contexts.hpp"
#include "water/waters.hpp"
#include "worlds.hpp"

namespace thalweg::test {
namespace {

SmallWorld crags() {
    SmallWorld world = hills({100, 81, 8, true});
    for (float& h : world.height_m) h *= 2;
    return world;
}

int count_steep(const Grid<float>& h) {
    int count = 0;
    for (int y = 1; y < h.height(); ++y) {
        for (int x = 1; x < h.width(); ++x) {
            count += h(x, y) > 0 && math::hypot(h(x, y) - h(x - 1, y), h(x, y) - h(x, y - 1)) > 8 * 2 ? 1 : 0;
        }
    }
    return count;
}

TEST(CoarseTalus, EasesTheSteepestFacesAndMakesNoPit) {
    const SmallWorld world = crags();
    Grid<float> after = world.height_m.clone();
    shed_coarse_talus({}, world.frame, {}, world.land, after);
    EXPECT_LT(count_steep(after), count_steep(world.height_m) / 2);
    EXPECT_LE(count_pits(after.data(), 100, 81, 0), count_pits(world.height_m.data(), 100, 81, 0));
    for (std::size_t i = 0; i < after.size(); ++i) {
        ASSERT_TRUE(world.land[i] != 0 ? after[i] > 0 : after[i] == world.height_m[i]);
    }
    for (const Context& ctx : every_context()) {
        Grid<float> again = world.height_m.clone();
        shed_coarse_talus(ctx, world.frame, {}, world.land, again);
        EXPECT_TRUE(again == after) << describe(ctx);
    }
}

TEST(CoarseTalus, LeavesOrdinaryMountainsidesAlone) {
    const SmallWorld world = incline(0.9);
    Grid<float> after = world.height_m.clone();
    shed_coarse_talus({}, world.frame, {}, world.land, after);
    EXPECT_TRUE(after == world.height_m);
}

/// A steep peak in the middle of a gently sloping plain.
SmallWorld peak_on_a_plain() {
    return {{129, 129, 8}, [](double x, double y) {
                return 40 - 0.02 * x + std::max(0.0, 80 - 0.6 * math::hypot(x - 512, y - 512));
            }};
}

TEST(SpawnPad, IsLevelGroundOnThePlainNearTheCentre) {
    const SmallWorld world = peak_on_a_plain();
    DetailSource source = world.source();
    source.spawn_pad = find_spawn_pad({}, source, 40);
    ASSERT_TRUE(source.spawn_pad);
    const SpawnPad pad = source.spawn_pad.value_or(SpawnPad{});
    EXPECT_NEAR(math::hypot(pad.x_m - 512, pad.y_m - 512), 200, 40);

    const int x = static_cast<int>(pad.x_m / 2);
    const int y = static_cast<int>(pad.y_m / 2);
    const DetailMaps maps =
        fill(Detailer(source, world.final_frame(), {}, Seed(1)), {x - 40, y - 40, 81, 81});
    for (int dy = -20; dy <= 20; ++dy) {
        for (int dx = -20; dx <= 20; ++dx) {
            if (dx * dx + dy * dy > 400) continue;
            ASSERT_EQ(at(maps, maps.height_m, x + dx, y + dy), pad.level_m);
        }
    }
    EXPECT_NE(at(maps, maps.height_m, x + 36, y), pad.level_m);
}

TEST(SpawnPad, KeepsClearOfRivers) {
    const SmallWorld world = incline(0.02);
    Reach reach;
    for (int i = 0; i <= 12; ++i) reach.points.push_back({{32.0 * i, 192}, 990, 6, 1});
    const Waters waters{{reach}, {}};
    DetailSource source = world.source();
    EXPECT_NEAR(find_spawn_pad({}, source, 30).value_or(SpawnPad{}).y_m, 192, 8);
    source.waters = &waters;
    EXPECT_NEAR(std::abs(find_spawn_pad({}, source, 30).value_or(SpawnPad{}).y_m - 192), 65, 25);
}

TEST(SpawnPad, IsAbsentWhereNoneFits) {
    EXPECT_FALSE(find_spawn_pad({}, incline(0.02).source(), 0));
    EXPECT_FALSE(find_spawn_pad({}, incline(0.02).source(), 500));
    EXPECT_FALSE(find_spawn_pad({}, crags().source(), 20));
    EXPECT_FALSE(find_spawn_pad({}, SmallWorld({49, 49, 8}, [](double, double) { return -9; }).source(), 20));
}

}  // namespace
}  // namespace thalweg::test
