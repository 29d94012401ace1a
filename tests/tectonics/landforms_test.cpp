#include <gtest/gtest.h>

#include <set>

#include "core/parallel.hpp"
#include "core/regions.hpp"
#include "tectonics/canyons.hpp"
#include "tectonics/crests.hpp"
#include "tectonics/drowning.hpp"
#include "tectonics/edifices.hpp"
#include "tectonics/plate_world.hpp"

namespace thalweg {
namespace {

const Frame kWorld{225, 225, 14280.0 / 224};

/// A round island of twelve spurs and valleys.
Grid<float> spurred_island() {
    return make_grid({}, kWorld, [](int x, int y) {
        const Vec2 at{x - 112.0, y - 112.0};
        const double inland = std::max(1 - at.length() / 105, 0.0);
        const double valley = 0.5 + 0.5 * math::cos(12 * math::atan2(at.y, at.x));
        return static_cast<float>(800 * inland * math::lerp(1.0, inland, valley));
    });
}

Mask land_of(const Grid<float>& height_m) {
    return make_mask({}, kWorld, [&](std::size_t i) { return height_m[i] > 0; });
}

double cells_of(const Mask& land) {
    return static_cast<double>(std::count(land.begin(), land.end(), 1));
}

double shore_of(const Mask& land) {
    int steps = 0;
    for (std::size_t i = 1; i < land.size(); ++i) steps += land[i] != land[i - 1] ? 1 : 0;
    return steps;
}

TEST(Drowning, TakesItsShareUpTheValleysAndSparesTheSummit) {
    Grid<float> height_m = spurred_island();
    const Mask before = land_of(height_m);
    Mask land = before.clone();
    const Grid<float> depth_m = drown({}, kWorld, 0.2, 0, Seed(1), land, height_m);
    EXPECT_NEAR(cells_of(land) / cells_of(before), 0.8, 0.01);
    EXPECT_GT(shore_of(land), 1.1 * shore_of(before));
    EXPECT_NEAR(largest({}, height_m), 800, 1);
    EXPECT_TRUE(land == land_of(height_m));
    EXPECT_GT(largest({}, depth_m), 10);
}

TEST(Drowning, BreakupPartsTheLandIntoIslands) {
    const auto islands = [](double breakup) {
        Grid<float> height_m = spurred_island();
        Mask land = land_of(height_m);
        drown({}, kWorld, 0.55, breakup, Seed(1), land, height_m);
        return find_regions({}, kWorld, land, 1).regions.size();
    };
    EXPECT_GT(islands(0.8), islands(0) + 2);
}

TEST(Crests, AreRoundedWhileValleysKeepTheirFloors) {
    // Gentle ridges 400 m apart, beside a summit that makes them low country.
    const Frame frame{401, 401, 8};
    const auto ridges_m = [](int x, int y) {
        return 50.0F + 1.5F * static_cast<float>(std::abs(x % 50 - 25)) + (y < 20 ? 500.0F : 0.0F);
    };
    Grid<float> height_m = make_grid({}, frame, ridges_m);
    round_crests({}, frame, 1, Seed(1), height_m);
    const float bend_m = 2 * height_m(200, 300) - height_m(199, 300) - height_m(201, 300);
    EXPECT_LT(bend_m, 1);
    EXPECT_EQ(height_m(225, 300), ridges_m(225, 300));
}

TEST(Beds, ChangeTheRockWithDepthAndKeepItsMeanStrength) {
    const Frame frame = kWorld.with_cell(32);
    const auto forcing = make_plate_world({}, kWorld, {}, Seed(1));
    const ForcingGrids grids = forcing->sample({}, frame);
    const auto exposed_at = [&](float height_m) {
        Grid<float> erodibility(frame, 1.0F);
        grids.expose({}, Grid<float>(frame, height_m), erodibility);
        return erodibility;
    };
    EXPECT_TRUE(exposed_at(0) == Grid<float>(frame, 1.0F)) << "gravel hides them at sea level";
    const Grid<float> low = exposed_at(100);
    EXPECT_FALSE(low == exposed_at(200));
    EXPECT_GT(largest({}, low), 2 * smallest({}, low));
    double strength = 0;
    for (const float value : low) strength += 1 / value;
    EXPECT_NEAR(strength / static_cast<double>(low.size()), 1, 0.1);
    EXPECT_FALSE(make_plate_world({}, kWorld, first_edition_tectonics(), Seed(1))->sample({}, kWorld).expose);
}

TEST(Canyons, HaveALevelTopAndCliffsWhoseHeightVariesAlongThem) {
    const Frame frame{601, 601, 10};
    Grid<float> ramp_m = make_grid({}, frame, [](int x, int) { return 2.0F * static_cast<float>(x); });
    cut_canyons({}, frame, {400, 3}, Seed(1), ramp_m);
    std::set<int> lowest_cliffs;
    for (int y = 0; y < frame.height; y += 20) {
        EXPECT_NEAR(ramp_m(450, y), 450, 100);
        EXPECT_LT(ramp_m(450, y) - ramp_m(449, y), 3);
        int x = 1;
        while (x < 600 && ramp_m(x, y) - ramp_m(x - 1, y) < 4) ++x;
        ASSERT_LT(x, 400);
        lowest_cliffs.insert(static_cast<int>(ramp_m(x, y) / 5));
    }
    EXPECT_GT(lowest_cliffs.size(), 3U);
}

TEST(Edifices, StayOnTheMapAndApartInLayoutsThatDiffer) {
    Range<double> angle{1, -1};
    for (int seed = 0; seed < 50; ++seed) {
        const std::vector<Edifice> chain = place_edifices(14280, {.count = 3}, Seed(seed));
        ASSERT_EQ(chain.size(), 3U);
        for (const Edifice& each : chain)
            EXPECT_LT((each.volcano.centre_m - Vec2{7140, 7140}).length(), 6000) << seed;
        const Vec2 a = chain[1].volcano.centre_m - chain[0].volcano.centre_m;
        const Vec2 b = chain[2].volcano.centre_m - chain[0].volcano.centre_m;
        EXPECT_GT((a - b).length(), 1000) << seed;
        angle = {std::min(angle.lo, a.unit().dot(b.unit())), std::max(angle.hi, a.unit().dot(b.unit()))};
    }
    EXPECT_GT(angle.hi - angle.lo, 1.2);
}

TEST(Edifices, AnOldOneIsCutDeeperAndACraterOpensOnOneSide) {
    const auto built = [](double age) {
        Grid<float> height_m = spurred_island();
        build_edifices({}, kWorld, {{{{7140, 7140}, 4500, {1, 0}}, age, 1.5, 0.12}}, Seed(1), height_m);
        return height_m;
    };
    const Grid<float> young_m = built(0);
    EXPECT_LT(built(1)(112, 152), young_m(112, 152) - 20);
    const auto rim_m = [&](int dx) {
        float highest_m = 0;
        for (int i = 1; i < 15; ++i) highest_m = std::max(highest_m, young_m(112 + dx * i, 112));
        return highest_m - young_m(112, 112);
    };
    EXPECT_GT(rim_m(-1), 80);
    EXPECT_LT(rim_m(1), 0.5 * rim_m(-1));
}

}  // namespace
}  // namespace thalweg
