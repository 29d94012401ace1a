#include <gtest/gtest.h>

#include <algorithm>

#include "detail/talus.hpp"
#include "worlds.hpp"

namespace thalweg::test {
namespace {

TEST(Upsampling, DoesNotRingAtACliffAndKeepsTheWaterlineSmooth) {
    const auto inland_m = [](double x, double y) { return 120 - math::hypot(x - 192, y - 192); };
    const SmallWorld world({49, 49, 8},
                           [&](double x, double y) { return std::clamp(2 * inland_m(x, y), -20.0, 30.0); });
    const DetailMaps maps = whole(world, {}, DetailMode::upsampled);
    EXPECT_EQ(std::ranges::min(maps.height_m), -20);
    EXPECT_EQ(std::ranges::max(maps.height_m), 30);
    for (int y = 0; y < 193; ++y) {
        for (int x = 0; x < 193; ++x) {
            const double shore_m = inland_m(2 * x, 2 * y);
            if (std::abs(shore_m) < 1) continue;
            ASSERT_EQ(at(maps, maps.height_m, x, y) > 0, shore_m > 0) << x << ", " << y;
            ASSERT_NEAR(at(maps, maps.sea_distance_m, x, y),
                        std::clamp<double>(shore_m, 0, kWaterDistanceCapM), 3);
        }
    }
}

TEST(Upsampling, LeavesAnElevationFileAsItIsAndStillDerivesItsMaps) {
    const SmallWorld world = hills({81, 61, 8});
    const DetailMaps maps =
        fill(Detailer(world.source(), world.frame, {}, Seed(1), DetailMode::untouched), all_of(world.frame));
    EXPECT_TRUE(std::ranges::equal(maps.height_m, world.height_m));
    EXPECT_GT(mean(maps.wear_m), 0.02);
    EXPECT_GT(mean(maps.flow_m2), 64);
}

TEST(Upsampling, KeepsLandBelowSeaLevelDry) {
    SmallWorld world({33, 33, 8}, [](double, double) { return -5; });
    std::ranges::fill(world.land, 1);
    EXPECT_EQ(std::ranges::min(whole(world, {}).sea_distance_m), kWaterDistanceCapM);
}

TEST(Maps, GiveAPlaneItsSlopeAndNoCurvatureUpToTheEdge) {
    const SmallWorld world = incline(0.5);
    const DetailMaps maps =
        fill(Detailer(world.source(), world.frame, {}, Seed(1), DetailMode::untouched), all_of(world.frame));
    EXPECT_EQ(std::ranges::min(maps.slope), 0.5F);
    EXPECT_EQ(std::ranges::max(maps.slope), 0.5F);
    EXPECT_EQ(std::ranges::max(maps.curvature_per_m), 0);
}

TEST(Creases, GiveASteepRidgeItsEdgeBack) {
    const SmallWorld world({49, 49, 8}, [](double x, double) { return 500 - 0.8 * std::abs(x - 196); });
    const DetailMaps rounded = whole(world, {}, DetailMode::upsampled);
    const DetailMaps sharp = whole(world, no_passes());
    EXPECT_GT(at(sharp, sharp.height_m, 98, 90), at(rounded, rounded.height_m, 98, 90) + 0.7);
    EXPECT_LT(at(sharp, sharp.height_m, 98, 90), 500);
    EXPECT_GT(at(sharp, sharp.curvature_per_m, 98, 90), 1.3 * at(rounded, rounded.curvature_per_m, 98, 90));
}

double change_m(const SmallWorld& world, const DetailParams& params) {
    return rms_difference_m(whole(world, params), whole(world, no_passes()));
}

TEST(Roughness, GrowsWithSlopeAndSparesFlatsAndSediment) {
    DetailParams params = no_passes();
    params.roughness = {};
    EXPECT_EQ(change_m(incline(0.02), params), 0);
    EXPECT_GT(change_m(incline(0.2), params), 0.03);
    EXPECT_GT(change_m(incline(1.2), params), 5 * change_m(incline(0.2), params));
    SmallWorld buried = incline(0.5);
    std::ranges::fill(buried.sediment_m, 10.0F);
    EXPECT_EQ(change_m(buried, params), 0);
}

/// The share of samples that are more than half as steep again as `slope`.
double ledge_share(double slope, const StrataParams& strata) {
    DetailParams params = no_passes();
    params.strata = strata;
    const DetailMaps maps = whole(incline(slope), params);
    return static_cast<double>(std::ranges::count_if(maps.slope, [&](float s) { return s > 1.5 * slope; })) /
           static_cast<double>(maps.slope.size());
}

TEST(Strata, MakeBrokenLedgesOnSteepRockOnly) {
    EXPECT_EQ(ledge_share(0.4, {}), 0);
    EXPECT_GT(ledge_share(0.9, {}), 0.01);
    EXPECT_LT(ledge_share(0.9, {}), 0.12);
}

TEST(Strata, MakeLevelCliffsAndBenchesAtFullContrastAndNoDip) {
    DetailParams params = no_passes();
    params.strata = {.period_m = 60, .contrast = 1, .dip_deg = 0};
    const auto along_strike_m = [&] {
        const DetailMaps maps = whole(incline(0.6), params);
        float most = 0;
        for (int x = 20; x < 170; ++x) {
            most = std::max(most, std::abs(at(maps, maps.height_m, x, 10) - at(maps, maps.height_m, x, 180)));
        }
        return most;
    };
    EXPECT_GT(ledge_share(0.6, params.strata), 0.15);
    EXPECT_LT(along_strike_m(), 2);
    params.strata.dip_deg = 20;
    EXPECT_GT(along_strike_m(), 5);
}

DetailParams droplets_alone(const ParticleParams& particle) {
    DetailParams params = no_passes();
    params.particle = particle;
    return params;
}

double mean_wear_m(const SmallWorld& world, const ParticleParams& particle) {
    return mean(whole(world, droplets_alone(particle)).wear_m);
}

TEST(Droplets, SpareGroundBelowTheSlopeGate) {
    EXPECT_EQ(mean_wear_m(incline(0.24), {}), 0);
    EXPECT_GT(mean_wear_m(incline(0.24), {.min_erode_slope = 0.05}), 0.005);
}

TEST(Droplets, AnswerToEachBrake) {
    const SmallWorld world = hills({49, 49, 8});
    const double usual = mean_wear_m(world, {});
    EXPECT_GT(usual, 0.1);
    for (const ParticleParams& braked : std::vector<ParticleParams>{{.droplets = 3'000'000},
                                                                    {.lifetime = 12},
                                                                    {.scale = 0.1},
                                                                    {.max_change = 0.005},
                                                                    {.capacity = 0.5},
                                                                    {.max_load = 0.2},
                                                                    {.erode_rate = 0.04},
                                                                    {.evaporation = 0.2},
                                                                    {.gravity = 0}}) {
        EXPECT_LT(mean_wear_m(world, braked), 0.85 * usual);
    }
    EXPECT_GT(mean(whole(world, droplets_alone({})).deposit_m), 0);
    EXPECT_EQ(mean(whole(world, droplets_alone({.deposit_rate = 0})).deposit_m), 0);
    EXPECT_GT(
        rms_difference_m(whole(world, droplets_alone({})), whole(world, droplets_alone({.inertia = 0.8}))),
        0.05);
}

TEST(Droplets, FallAtTheStatedDensity) {
    // On a plane, the flow at a sample is the strip of ground up to a droplet's range above it.
    const DetailMaps maps =
        fill(Detailer(incline(0.1).source(), {193, 193, 2}, droplets_alone({}), Seed(1)), {60, 0, 100, 193});
    EXPECT_NEAR(mean(maps.flow_m2), 40 * 4, 6);
}

TEST(Droplets, DigNoPitsEvenInACrowd) {
    // A steep gully that ends on sediment, which they cannot cut: the place for a plunge pool.
    SmallWorld world({49, 49, 8}, [](double x, double y) { return 500 - 0.1 * x + 0.9 * std::abs(y - 192); });
    for (int y = 0; y < 49; ++y) std::fill_n(&world.sediment_m(30, y), 19, 20.0F);
    DetailParams params =
        droplets_alone({.droplets = 90'000'000, .rounds = 1, .scale = 10, .deposit_rate = 0});
    const DetailMaps maps = whole(world, params);
    EXPECT_GT(std::ranges::max(maps.wear_m), 1);
    EXPECT_LT(std::ranges::max(maps.wear_m), 1.5 * 0.91 * 2);
    params.roughness = {};
    EXPECT_EQ(count_pits(whole(world, params).height_m.data(), 193, 193, 0.05F), 0);
}

TEST(Passes, LeaveTheSeaFloorAndTheWaterlineAlone) {
    const SmallWorld world = hills({61, 61, 8});
    const DetailMaps plain = whole(world, {}, DetailMode::upsampled);
    const DetailMaps full = whole(world, {});
    EXPECT_GT(rms_difference_m(plain, full), 0.3);
    for (std::size_t i = 0; i < plain.height_m.size(); ++i) {
        ASSERT_TRUE(plain.height_m[i] > 0 ? full.height_m[i] > 0 : full.height_m[i] == plain.height_m[i]);
    }
}

/// A steep cone on level ground, after `passes` of talus.
Sheet slumped_cone(int passes, float bare) {
    const ThermalParams params{.fine_passes = passes};
    const SampleWindow part{-30, -30, 61, 61};
    Sheet sheet{.frame = {100, 100, 1}};
    sheet.area = part.grown(talus_reach(params));
    sheet.hold(sheet.area.height);
    sheet.land.assign(sheet.area.height, Runs::all(sheet.runs()));
    std::ranges::fill(sheet.dry, 1.0F);
    std::ranges::fill(sheet.bare, bare);
    std::ranges::fill(sheet.hardness, 1.0F);
    for (int y = -30; y <= 30; ++y) {
        for (int x = -30; x <= 30; ++x) {
            sheet.height_m[sheet.index(x, y)] =
                static_cast<float>(std::max(0.0, 18 - 1.5 * math::hypot<double>(x, y)));
        }
    }
    Wave wave({});
    add_talus(params, part, sheet, wave);
    wave.run();
    return sheet;
}

TEST(Talus, SettlesToARoundConeAtItsAngleAndKeepsTheVolume) {
    const Sheet sheet = slumped_cone(200, 0);
    const auto h = [&](int x, int y) { return sheet.height_m[sheet.index(x, y)]; };
    EXPECT_NEAR((h(5, 0) - h(10, 0)) / 5, 0.7, 0.04);
    EXPECT_NEAR(h(10, 0), h(8, 6), 0.3);
    EXPECT_NEAR(h(0, -10), h(7, 7), 0.4);
    EXPECT_NEAR(
        mean({sheet.height_m.begin(), sheet.height_m.end()}) * static_cast<double>(sheet.height_m.size()),
        math::kPi * 144 * 6, 5);
    EXPECT_GT(sheet.deposit_m[sheet.index(13, 0)], 0.5);
}

TEST(Talus, ShedsHalfTheLargestExcessInAPass) {
    const Sheet sheet = slumped_cone(1, 0);
    // The foot of the cone gains what the sample above it sheds.
    EXPECT_NEAR(sheet.height_m[sheet.index(12, 0)], (1.5 - 0.7) / 2, 0.03);
}

TEST(Talus, LetsHardRockAndSeaCliffsStand) {
    const Sheet sheet = slumped_cone(24, 1);
    EXPECT_EQ(sheet.height_m[sheet.index(0, 0)], 18);
    const SmallWorld cliff({49, 49, 8},
                           [](double x, double) { return std::clamp(3 * (x - 190), -4.0, 60.0); });
    DetailParams params = no_passes();
    params.thermal = {};
    EXPECT_GT(std::ranges::max(whole(cliff, params).slope), 2.7);
}

}  // namespace
}  // namespace thalweg::test
