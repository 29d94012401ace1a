// The live land: what water does, what edits do, and what is saved.
#include <gtest/gtest.h>

#include "support/scratch_folder.hpp"
#include "terrains.hpp"
#include "voxel/blocks.hpp"

namespace thalweg::voxel::test {
namespace {

float change_m(const LiveLand& land, double x, double y) {
    return land.ground().difference->at_m({x, y});
}

TEST(Erosion, RainCutsAValleyAndBuildsAFanOfTheSameMass) {
    const Terrain terrain(248, valley);
    LiveLand land(terrain, {.strength = 10});
    run(land, 400);
    EXPECT_LT(change_m(land, 124, 100), -1);
    EXPECT_GT(change_m(land, 124, 170), 0.2);
    EXPECT_GT(change_m(land, 100, 175), 0.05) << "A fan spreads.";
    EXPECT_GT(change_m(land, 20, 4), -0.05) << "No stream runs on a crest.";
    const Ledger ledger = land.ledger();
    EXPECT_GT(ledger.raised_m3, 0.3 * ledger.lowered_m3);
    EXPECT_EQ(ledger.error_m3, 0);
}

TEST(Erosion, GrowsWithRainAndStrengthAndStopsWithoutThem) {
    const Terrain terrain(248, valley);
    const auto lowered_m3 = [&](double strength, double rain_mm_h) {
        LiveLand land(terrain, {.strength = strength});
        run(land, 60, {rain_mm_h, 0});
        return land.ledger().lowered_m3;
    };
    EXPECT_EQ(lowered_m3(0, 10), 0);
    EXPECT_EQ(lowered_m3(1, 0), 0);
    EXPECT_GT(lowered_m3(1, 20), 1.5 * lowered_m3(1, 10));
    EXPECT_GT(lowered_m3(4, 10), 3 * lowered_m3(1, 10));

    LiveLand land(terrain, {.strength = 10});
    run(land, 60);
    run(land, 1000, {});
    const Ground dry = land.ground();
    run(land, 1, {});
    EXPECT_EQ(land.ground().difference, dry.difference) << "Dry land sleeps.";
    EXPECT_EQ(land.ledger().in_water_m3, 0);
}

TEST(Erosion, ACliffSlumpsAndWavesWearAShore) {
    const Terrain cliff(248, [](double x, double) { return 10 + std::clamp(3 * (x - 120), 0.0, 48.0); });
    LiveLand inland(cliff, {.strength = 10});
    run(inland, 300, {0.2, 0});
    EXPECT_LT(change_m(inland, 136, 120), -1);
    EXPECT_GT(change_m(inland, 120, 120), 1);

    const Terrain shore(248, [](double x, double) { return 0.25 * (x - 124); });
    LiveLand coast(shore, {.strength = 10});
    run(coast, 300, {0, 2});
    EXPECT_LT(change_m(coast, 128, 120), -0.5);
    EXPECT_GT(change_m(coast, 96, 120), 0.05);
    EXPECT_EQ(change_m(coast, 200, 120), 0);
    EXPECT_EQ(coast.ledger().error_m3, 0);
}

TEST(Erosion, FavoursNeitherTheAxesNorTheDiagonals) {
    const Terrain cone(760, [](double x, double y) { return 300 - 0.5 * math::hypot(x - 384, y - 384); });
    LiveLand land(cone, {.strength = 3});
    run(land, 150, {20, 0});
    // By the angle from the nearest axis: along it, between, and along a diagonal.
    std::array<double, 3> cut_m{};
    for (int turn = 0; turn < 16; ++turn) {
        for (int far_m = 200; far_m < 340; far_m += 4) {
            const Vec2 place = Vec2{384, 384} + Vec2::heading(turn * math::kPi / 8) * far_m;
            cut_m[turn % 2 == 1 ? 1 : turn % 4] -= change_m(land, place.x, place.y) / (turn % 2 == 1 ? 2 : 1);
        }
    }
    EXPECT_GT(cut_m[1], 10);
    EXPECT_NEAR(cut_m[0] / cut_m[1], 1, 0.25);
    EXPECT_NEAR(cut_m[2] / cut_m[1], 1, 0.25);
}

std::vector<float> distances_round(const Ground& ground, Point3 place) {
    std::vector<float> distances_m(kBlockSamples);
    const BlockKey key{0, floor_int(place.x / 16), floor_int(place.y / 16), floor_int(place.z / 16)};
    EXPECT_EQ(read_block(build_patch(ground, key, 0.5), ground, key.z, distances_m, {}), Contents::mixed);
    return distances_m;
}

TEST(Erosion, TenThousandBeatsStaySmoothAndLeaveAProtectedEditExact) {
    const Terrain terrain(248, valley);
    LiveLand land(terrain, {.strength = 10});
    run(land, 50);
    const Point3 place = on(land.ground(), 120, 104);
    land.edit(sphere(Action::build, place, 7));
    land.edit(sphere(Action::dig, place + Point3{0, 5, 2}, 3));
    const std::vector<float> made = distances_round(land.ground(), place);
    run(land, 10000, {30, 0});
    EXPECT_TRUE(distances_round(land.ground(), place) == made);
    EXPECT_EQ(land.ledger().error_m3, 0);

    // A checkerboard would show in the squares themselves, before they are blended.
    std::vector<std::int32_t> grains(std::size_t{32} * 32);
    land.ground().difference->read({0, 0, 32, 32}, grains.data());
    double moved_m = 0;
    double chequered_m = 0;
    for_each_in({0, 0, 31, 31}, [&](int i, int j) {
        const std::int32_t* at = &grains[32 * j + i];
        moved_m += std::abs(at[0]) * kGrainM / (31 * 31);
        chequered_m += std::abs(at[0] - at[1] - at[32] + at[33]) * kGrainM / (4 * 31 * 31);
        EXPECT_LT(std::abs(at[0] * kGrainM), 60);
    });
    EXPECT_GT(moved_m, 2);
    EXPECT_LT(chequered_m, 0.03 * moved_m);
}

TEST(Edits, WaterGoesRoundWhatIsProtected) {
    const Terrain terrain(248, valley);
    LiveLand open(terrain, {.strength = 10});
    LiveLand walled(terrain, {.strength = 10});
    walled.edit({.action = Action::build,
                 .form = Form::box,
                 .centre_m = on(walled.ground(), 124, 72),
                 .half_m = {30, 2, 12}});
    // The valley behind it must fill first.
    run(open, 3000);
    run(walled, 3000);
    EXPECT_GT(change_m(walled, 124, 96), 0.4F * change_m(open, 124, 96)) << "Its lee is spared.";
    EXPECT_LT(change_m(walled, 160, 96), change_m(open, 160, 96) - 1) << "A gully opens past its end.";
}

TEST(Edits, WeatherAfterTheirGraceOrAtOnceAndKeepTheirMass) {
    const Terrain plain(248, [](double, double) { return 10; });
    LiveLand land(plain, {.strength = 10});
    Edit weathering = sphere(Action::fill, {60, 60, 10}, 4, Policy::weathering);
    weathering.grace_beats = 300;
    land.edit(weathering);
    land.edit(sphere(Action::fill, {180, 60, 10}, 4, Policy::natural));
    land.edit(sphere(Action::dig, {180, 180, 10}, 4, Policy::natural));
    const auto top_m = [&](double x, double y) {
        return land.ground().cast_ray({x, y, 30}, {0, 0, -1}, 40)->place_m.z;
    };
    run(land, 300, {10, 0});
    EXPECT_NEAR(top_m(60, 60), 14, 1e-3);
    EXPECT_NEAR(top_m(180, 60), 13, 0.3);
    EXPECT_NEAR(top_m(180, 180), 7, 0.3);
    run(land, 1500);
    EXPECT_LT(top_m(60, 60), 10.7);
    EXPECT_GT(top_m(180, 180), 9.3);
    EXPECT_GT(change_m(land, 60, 60), 0.02) << "The heap has become land.";
    const Ledger ledger = land.ledger();
    EXPECT_NEAR(ledger.placed_m3, 2 * math::kPi * 64 / 3, 15);
    EXPECT_EQ(ledger.error_m3, 0);
}

TEST(Edits, FillKeepsWhatIsThereAndBuildReplacesIt) {
    const Terrain plain(64, [](double, double) { return 10; });
    LiveLand land(plain);
    land.edit(sphere(Action::fill, {10, 10, 10}, 3));
    land.edit(sphere(Action::build, {30, 10, 10}, 3));
    land.edit({.form = Form::capsule, .centre_m = {30, 40, 6}, .radius_m = 1.5, .half_m = {10, 0, 0}});
    land.edit({.action = Action::build,
               .form = Form::box,
               .centre_m = {50, 50, 20},
               .half_m = {8, 1, 1},
               .yaw_deg = 45});
    const Ground ground = land.ground();
    EXPECT_EQ(ground.material({10, 10, 11}), Material::clay);
    EXPECT_EQ(ground.material({10, 10, 9}), Material::soil);
    EXPECT_EQ(ground.material({30, 10, 9}), Material::clay);
    EXPECT_NEAR(ground.distance_m({38, 40, 6}), 1.5, 1e-9);
    EXPECT_NEAR(ground.cast_ray({38, 40, 6}, {0, 0, 1}, 9)->normal.z, -1, 1e-3) << "A tunnel has a roof.";
    EXPECT_EQ(ground.material({54, 54, 20}), Material::soil);
    EXPECT_EQ(ground.material({54, 46, 20}), Material::air);
    for (const Edit& bad : {sphere(Action::dig, {1, 1, 1}, 0), sphere(Action::dig, {1, NAN, 1}, 1),
                            sphere(Action::dig, {1, 1, 1}, 300), sphere(Action::dig, {1, 1, 1}, NAN)})
        EXPECT_THROW(land.edit(bad), InputError);
    EXPECT_EQ(land.ground().solids->size(), 4U);
}

TEST(Planets, OnlyANamedLandmassErodesAndTheSeamDoesNotShow) {
    // One island lies across the seam of a cylinder that is no whole number of tiles round.
    const auto islands = [](double x, double y) {
        const double to_seam_m = std::min(x, 2004 - x);
        return 40 - 0.4 * std::min(math::hypot(to_seam_m, y - 400), math::hypot(x - 1000, y - 1400));
    };
    const Terrain planet(2004, islands, true);
    LiveLand land(planet, {.strength = 20});
    EXPECT_EQ(land.ledger().squares, 0);
    EXPECT_FALSE(land.cover({500, 900}));
    EXPECT_TRUE(land.cover({-30, 400}));
    run(land, 100, {60, 0});
    EXPECT_LE(land.ground().difference->tiles.size(), 12U);
    EXPECT_LT(change_m(land, 0, 470), -0.3);
    EXPECT_NEAR(change_m(land, -8, 470), change_m(land, 8, 470), 0.15);
    EXPECT_EQ(change_m(land, 1000, 1470), 0);
    land.edit(sphere(Action::dig, on(land.ground(), 2002, 400), 5));
    EXPECT_EQ(land.ground().material(on(land.ground(), 1, 400, -1)), Material::air);

    EXPECT_TRUE(land.cover({1000, 1400}));
    LiveLand loaded(planet);
    loaded.restore(land.save());
    for (LiveLand* one : {&land, &loaded}) run(*one, 100, {60, 0});
    EXPECT_LT(change_m(land, 1000, 1470), -0.3);
    EXPECT_EQ(loaded.hash(), land.hash());
    EXPECT_EQ(land.ledger().error_m3, 0);
}

/// Beats `first` to before `end` of a story with every kind of edit and of weather.
void play(LiveLand& land, int first, int end) {
    for (int beat = first; beat < end; ++beat) {
        if (beat % 10 == 3) {
            Edit edit = sphere(static_cast<Action>(beat / 10 % 2), on(land.ground(), 20 + beat / 3.0, 30), 6,
                               static_cast<Policy>(beat / 10 % 3));
            edit.grace_beats = 25;
            land.edit(edit);
        }
        if (beat == 45) land.set_strength(30);
        land.beat({beat % 30 < 20 ? 25.0 : 0.0, 2});
    }
}

const Terrain kCoast(300, [](double x, double y) { return hills(x, y) - 0.2 * x; });

TEST(Saves, LoadingAndGoingOnEqualsAnUnbrokenRunAtEverySimdLevel) {
    LiveLand unbroken(kCoast, {.strength = 10, .simd = Simd::scalar});
    play(unbroken, 0, 90);
    for (const Simd simd : supported_simd_levels()) {
        auto land = std::make_unique<LiveLand>(kCoast, LandSettings{.strength = 10, .simd = simd});
        for (int beat = 0; beat < 90; beat += 9) {
            play(*land, beat, beat + 9);
            auto loaded = std::make_unique<LiveLand>(kCoast, LandSettings{.simd = simd});
            loaded->restore(land->save());
            ASSERT_EQ(change_m(*loaded, 28, 30), change_m(*land, 28, 30));
            land = std::move(loaded);
        }
        EXPECT_EQ(land->hash(), unbroken.hash()) << simd_name(simd);
    }
    EXPECT_EQ(unbroken.hash(), 0xc6f186ee76d01068U) << std::hex << unbroken.hash();
}

TEST(Saves, TheFirstFormatLoadsAndAnyCutOfItIsRefused) {
    const Terrain terrain(64, hills);
    LiveLand land(terrain, {.strength = 10});
    const std::string text = thalweg::test::read_bytes(THALWEG_SOURCE_DIR "/tests/voxel/land_1.bin");
    const std::vector<std::uint8_t> frozen(text.begin(), text.end());
    land.restore(frozen);
    EXPECT_EQ(land.ground().beats, 30U);
    EXPECT_EQ(land.ground().solids->size(), 3U);
    EXPECT_NEAR(land.ledger().lowered_m3, 93.8, 0.1);
    EXPECT_EQ(land.ledger().error_m3, 0);
    const std::uint64_t hash = land.hash();
    for (std::size_t size = 0; size < frozen.size(); size += 97)
        EXPECT_THROW(land.restore({frozen.data(), size}), SaveError) << size;
    EXPECT_EQ(land.hash(), hash);
}

}  // namespace
}  // namespace thalweg::voxel::test
