// The environment as a game has it: units, focus, saves and bad input. Each system's science is tested in its
// room.
#include <gtest/gtest.h>

#include <fstream>
#include <thread>
#include <vector>

#include "support/busy_shore.hpp"
#include "support/small_island.hpp"

namespace thalweg::test {
namespace {

using Point = std::array<double, 3>;
using Bytes = std::vector<std::uint8_t>;

constexpr double kFeet = 1 / 0.3048;

class Weathered : public SmallIsland {
protected:
    void SetUp() override {
        SmallIsland::SetUp();
        if (!IsSkipped() && !HasFailure()) must(thalweg_world_open, folder.c_str(), nullptr, &world);
    }
    void TearDown() override { thalweg_world_close(world); }

    thalweg_world* world = nullptr;
};

thalweg_env_desc small() {
    thalweg_env_desc desc = THALWEG_ENV_DESC_INIT;
    desc.ground_side = 64;
    desc.trail_side = 512;
    desc.wave_side = 64;
    desc.wave_texel = 0.3;
    return desc;
}

thalweg_env_desc level_ground() {
    thalweg_env_desc desc = small();
    desc.height = [](void*, double, double) { return 0.0; };
    return desc;
}

/// NaN where there is no value.
double at(const Env& env, int what, Point point) {
    double value = NAN;
    const thalweg_status status = thalweg_env_at(env.get(), what, point.data(), &value, nullptr);
    EXPECT_TRUE(status == THALWEG_OK || status == THALWEG_NO_VALUE) << what;
    return value;
}

Bytes saved(const Env& env) {
    std::size_t count = 0;
    EXPECT_EQ(thalweg_env_save_bytes(env.get(), nullptr, 0, &count, nullptr), THALWEG_SHORT_BUFFER);
    Bytes bytes(count);
    must(thalweg_env_save_bytes, env.get(), bytes.data(), bytes.size(), &count);
    return bytes;
}

thalweg_weather weather_of(const Env& env) {
    thalweg_weather weather = THALWEG_WEATHER_INIT;
    must(thalweg_env_weather, env.get(), &weather);
    return weather;
}

thalweg_pack pack_of(const Env& env) {
    thalweg_pack pack = THALWEG_PACK_INIT;
    must(thalweg_env_pack, env.get(), &pack);
    return pack;
}

Point centre_of(const Env& env, int what) {
    thalweg_map map = THALWEG_MAP_INIT;
    must(thalweg_env_read_map, env.get(), what, 0, &map, nullptr, 0U);
    return {map.first[0] + map.cell * map.side / 2, map.first[1] + map.cell * map.side / 2,
            map.cell * map.side};
}

void add_roof(const Env& env) {
    const thalweg_blocker roof{sizeof(roof), {40, 40, 3}, {12, 12, 0.1}, 0, 1};
    std::uint32_t id = 0;
    must(thalweg_env_add_blocker, env.get(), &roof, &id);
}

TEST_F(Weathered, TheSameStepsGiveTheSameStateAtEverySimdLevelAndOnAnyThread) {
    const auto run = [&](int simd, int steps) {
        thalweg_env_desc desc = small();
        desc.simd = simd;
        BusyShore shore(world);
        const Env env = shore.start(desc);
        shore.run(env, steps);
        return hash_of(env);
    };
    const std::uint64_t best = run(THALWEG_SIMD_BEST, 90);
    EXPECT_NE(run(THALWEG_SIMD_BEST, 89), best);
    std::vector<std::jthread> threads;
    for (int simd = THALWEG_SIMD_SCALAR; simd <= THALWEG_SIMD_NEON; ++simd) {
        thalweg_env_desc desc = THALWEG_ENV_DESC_INIT;
        desc.simd = simd;
        thalweg_env* probe = nullptr;
        if (thalweg_env_create(nullptr, &desc, &probe, nullptr) == THALWEG_UNSUPPORTED) continue;
        thalweg_env_destroy(probe);
        threads.emplace_back([&, simd] { EXPECT_EQ(run(simd, 90), best) << simd; });
    }
    EXPECT_FALSE(threads.empty());
}

TEST_F(Weathered, ASaveInTheMidstOfEverythingGoesOnAsAnUnbrokenRun) {
    BusyShore shore(world, 20);
    const Env unbroken = shore.start(small());
    shore.run(unbroken, 170);
    const std::string file = here / "été.save";
    must(thalweg_env_save, unbroken.get(), file.c_str());
    const Env loaded = make_env(world, small());
    must(thalweg_env_load, loaded.get(), file.c_str());
    EXPECT_EQ(hash_of(loaded), hash_of(unbroken));

    BusyShore again = shore;
    shore.run(unbroken, 200);
    again.run(loaded, 200);
    EXPECT_EQ(hash_of(loaded), hash_of(unbroken));
    for (int what = 0; what <= THALWEG_AT_FOAM; ++what)
        EXPECT_EQ(at(loaded, what, shore.focus()), at(unbroken, what, shore.focus())) << what;

    EXPECT_EQ(thalweg_env_load(make_env(nullptr).get(), file.c_str(), nullptr), THALWEG_FOREIGN_SAVE);
}

TEST_F(Weathered, TheTrianglesOfASquareMeetFromItsNorthEastCornerToItsSouthWest) {
    const Env env = make_env(world, small());
    const Point focus = BusyShore(world).focus();
    for (int k = 0; k < 70; ++k) {
        const auto height = [&](int what, double east, double south) {
            return at(env, what, {std::floor(focus[0]) + k + east, std::floor(focus[1]) + k + south, 0});
        };
        const auto corner = [&](int east, int south) {
            return height(THALWEG_AT_TERRAIN_HEIGHT, east, south);
        };
        ASSERT_NEAR(height(THALWEG_AT_TRIANGLE_HEIGHT, 0.3, 0.1),
                    0.6 * corner(0, 0) + 0.3 * corner(1, 0) + 0.1 * corner(0, 1), 1e-6);
        ASSERT_NEAR(height(THALWEG_AT_TRIANGLE_HEIGHT, 0.9, 0.7),
                    0.6 * corner(1, 1) + 0.3 * corner(1, 0) + 0.1 * corner(0, 1), 1e-6);
    }
}

TEST_F(Weathered, AWorldInFeetMatchesOneInMetres) {
    const auto make = [&](double units) {
        thalweg_env_desc desc = THALWEG_ENV_DESC_INIT;
        desc.units_per_metre = units;
        desc.ground_side = 128;
        Env env = make_env(world, desc);
        must(thalweg_env_force, env.get(), THALWEG_WEATHER_PARTLY_CLOUDY, 0);
        must(thalweg_env_set_eye, env.get(), Point{500 * units, 500 * units, 90 * units}.data());
        for (int step = 0; step < 20; ++step) must(thalweg_env_update, env.get(), 0.05);
        must(thalweg_env_strike, env.get(), Point{1500 * units, 500 * units, 90 * units}.data(), 1);
        return env;
    };
    const Env metres = make(1);
    const Env feet = make(kFeet);
    for (int k = 0; k < 50; ++k) {
        const Point point{330 + 7.3 * k, 680 - 6.1 * k, 400};
        const Point there{point[0] * kFeet, point[1] * kFeet, point[2] * kFeet};
        EXPECT_NEAR(at(feet, THALWEG_AT_TERRAIN_HEIGHT, there) / kFeet,
                    at(metres, THALWEG_AT_TERRAIN_HEIGHT, point), 2.3e-5);
        EXPECT_NEAR(at(feet, THALWEG_AT_CLOUD_SHADOW, there), at(metres, THALWEG_AT_CLOUD_SHADOW, point),
                    1e-6);
        EXPECT_NEAR(at(feet, THALWEG_AT_VISIBILITY, there) / kFeet, at(metres, THALWEG_AT_VISIBILITY, point),
                    1e-6);
        Point slow{};
        Point fast{};
        must(thalweg_env_wind_at, metres.get(), point.data(), slow.data());
        must(thalweg_env_wind_at, feet.get(), there.data(), fast.data());
        EXPECT_NEAR(fast[0] / kFeet, slow[0], 1e-6);
        must(thalweg_env_ray_hit, feet.get(), there.data(), Point{there[0], there[1], -3000}.data(),
             fast.data());
        EXPECT_NEAR(fast[2] / kFeet, at(metres, THALWEG_AT_TERRAIN_HEIGHT, point), 1e-4);
    }
    EXPECT_NEAR(weather_of(feet).extinction * kFeet, weather_of(metres).extinction, 1e-12);

    std::array<double, 2> lamps{};
    must(thalweg_env_light_intensity, metres.get(), 0.06, 3, 0.2, lamps.data());
    must(thalweg_env_light_intensity, feet.get(), 0.06, 3 * kFeet, 0.2, &lamps[1]);
    EXPECT_NEAR(lamps[1] / lamps[0], kFeet * kFeet, 1e-6);

    thalweg_thunder thunder{};
    std::size_t heard = 0;
    for (int step = 0; step < 40 && heard == 0; ++step) {
        must(thalweg_env_update, feet.get(), 0.1);
        must(thalweg_env_thunder, feet.get(), &thunder, 1U, &heard);
    }
    EXPECT_NEAR(thunder.distance / kFeet, 1000, 1e-6);
}

TEST_F(Weathered, RocksAndPlantsStandOnTheGroundAndKeepOffANewRoad) {
    const Env env = make_env(world, small());
    const std::array<double, 4> area{0, 0, 1024, 1024};
    std::vector<thalweg_plant> plants(100'000);
    std::vector<thalweg_rock> rocks(400'000);
    std::size_t count = 0;
    must(thalweg_env_rocks, env.get(), area.data(), 0.5, rocks.data(), rocks.size(), &count);
    ASSERT_GT(count, 0U);
    EXPECT_NEAR(at(env, THALWEG_AT_TERRAIN_HEIGHT, std::to_array(rocks[0].centre)), rocks[0].centre[2],
                rocks[0].size[0]);
    must(thalweg_env_plants, env.get(), area.data(), 1, plants.data(), plants.size(), &count);
    ASSERT_GT(count, 0U);
    const Point foot = std::to_array(plants[0].foot);
    EXPECT_NEAR(at(env, THALWEG_AT_TERRAIN_HEIGHT, foot), foot[2], 0.01);
    EXPECT_NE(thalweg_plant_name(plants[0].kind), nullptr);

    const std::array line{foot[0] - 50, foot[1], foot[0] + 50, foot[1]};
    const thalweg_path road{sizeof(road), THALWEG_PATH_GRAVEL, line.data(), 2, 2.5, 0};
    std::uint32_t id = 0;
    must(thalweg_env_add_path, env.get(), &road, &id);
    std::size_t fewer = 0;
    must(thalweg_env_plants, env.get(), area.data(), 1, plants.data(), plants.size(), &fewer);
    EXPECT_LT(fewer, count);
    thalweg_path_point found = THALWEG_PATH_POINT_INIT;
    must(thalweg_env_nearest_path, env.get(), foot[0], foot[1] + 4, &found);
    EXPECT_NEAR(found.edge_distance, 1.5, 1e-9);
    EXPECT_EQ(thalweg_env_surface_at(env.get(), foot[0], foot[1] + 4, &found, nullptr), THALWEG_NO_VALUE);
}

TEST(Environment, WindowsCentreOnTheFocusAndNotOnADistantEye) {
    const Env env = make_env(nullptr, level_ground());
    must(thalweg_env_set_eye, env.get(), Point{5000, 3500, 900}.data());
    must(thalweg_env_update, env.get(), 0);
    EXPECT_NEAR(centre_of(env, THALWEG_AT_TRAIL_DEPTH)[1], 3500, 2);
    for (const double x : {5000, 5020}) {
        must(thalweg_env_set_focus, env.get(), Point{x, 5000, 0}.data());
        for (int step = 0; step < 40; ++step) must(thalweg_env_update, env.get(), 0.02);
        for (const auto& [what, within] : {std::pair{THALWEG_AT_TRAIL_DEPTH, 2},
                                           {THALWEG_AT_WAVE_HEIGHT, 5},
                                           {THALWEG_AT_SNOW_DEPTH, 64},
                                           {THALWEG_AT_CLOUD_SHADOW, 64}}) {
            EXPECT_NEAR(centre_of(env, what)[0], x, within) << what;
            EXPECT_NEAR(centre_of(env, what)[1], 5000, within) << what;
        }
        Point wind{};
        EXPECT_EQ(thalweg_env_wind_at(env.get(), Point{x, 5000, 10}.data(), wind.data(), nullptr),
                  THALWEG_OK);
        EXPECT_EQ(thalweg_env_wind_at(env.get(), Point{5000, 3500, 10}.data(), wind.data(), nullptr),
                  THALWEG_NO_VALUE);
    }

    const thalweg_body barge{sizeof(barge), 0, {5010, 4990, 0}, {}, {1, 1, 1}, 0, {}, 0, {}};
    std::uint32_t id = 0;
    must(thalweg_env_add_body, env.get(), &barge, &id);
    must(thalweg_env_track_body, env.get(), id);
    must(thalweg_env_update, env.get(), 0.02);
    EXPECT_NEAR(centre_of(env, THALWEG_AT_TRAIL_DEPTH)[1], 4990, 2);
}

TEST(Environment, ThreeDaysAfterASaveMatchAnUnbrokenRunAndTheClockAloneDoesNot) {
    thalweg_env_desc desc = level_ground();
    desc.time_scale = 21'600;
    desc.date = {2025, 1, 10};
    desc.hour = 0;
    const auto three_days = [](const Env& env) {
        for (int step = 0; step < 720; ++step) must(thalweg_env_update, env.get(), 1.0 / 60);
    };
    const Env unbroken = make_env(nullptr, desc);
    must(thalweg_env_update, unbroken.get(), 0);
    three_days(unbroken);
    const Bytes bytes = saved(unbroken);
    three_days(unbroken);

    const Env loaded = make_env(nullptr, level_ground());
    must(thalweg_env_load_bytes, loaded.get(), bytes.data(), bytes.size());
    three_days(loaded);
    EXPECT_EQ(hash_of(loaded), hash_of(unbroken));

    desc.date.day = 13;
    const Env clock_alone = make_env(nullptr, desc);
    must(thalweg_env_update, clock_alone.get(), 0);
    three_days(clock_alone);
    std::array<thalweg_day, 3> days{};
    must(thalweg_env_recent_climate, unbroken.get(), 6, days.data());
    must(thalweg_env_recent_climate, loaded.get(), 6, &days[1]);
    must(thalweg_env_recent_climate, clock_alone.get(), 6, &days[2]);
    EXPECT_EQ(days[1].humidity, days[0].humidity);
    EXPECT_NE(days[2].humidity, days[0].humidity);
}

TEST(Environment, ASaveHalfWayThroughABlendResumesIt) {
    const Env env = make_env(nullptr);
    must(thalweg_env_force, env.get(), THALWEG_WEATHER_THUNDERSTORM, 2);
    must(thalweg_env_fast_forward, env.get(), 1);
    const Bytes bytes = saved(env);
    const Env loaded = make_env(nullptr);
    must(thalweg_env_load_bytes, loaded.get(), bytes.data(), bytes.size());
    EXPECT_NEAR(weather_of(loaded).precipitation_mm_h, 12.5, 0.1);
    must(thalweg_env_fast_forward, loaded.get(), 1);
    EXPECT_NEAR(weather_of(loaded).precipitation_mm_h, 25, 1e-9);
}

TEST(Environment, APackLoadedADayLateIsUnchangedAndRefillsOnlyOpenCells) {
    const Env mapless = make_env(nullptr);
    const thalweg_pack pack{sizeof(pack), 0.1, 20, 0.6, 0};
    must(thalweg_env_set_pack, mapless.get(), &pack);
    add_roof(mapless);
    const Bytes bytes = saved(mapless);

    const Env env = make_env(nullptr, level_ground());
    must(thalweg_env_load_bytes, env.get(), bytes.data(), bytes.size());
    must(thalweg_env_set_time, env.get(), thalweg_date{2025, 6, 22}, 12);
    EXPECT_EQ(pack_of(env).depth, 0.1);
    EXPECT_EQ(pack_of(env).water_mm, 20);
    EXPECT_EQ(pack_of(env).wetness, 0.6);
    EXPECT_NEAR(at(env, THALWEG_AT_SNOW_DEPTH, {-40, -40, 0}), 0.1, 1e-6);
    EXPECT_NEAR(at(env, THALWEG_AT_WETNESS, {-40, -40, 0}), 0.6, 1e-6);
    EXPECT_EQ(at(env, THALWEG_AT_SNOW_DEPTH, {40, 40, 0}), 0);
    EXPECT_EQ(at(env, THALWEG_AT_WETNESS, {40, 40, 0}), 0);
}

TEST(Environment, FallenSnowTakesPrintsAndLiesOnVolumes) {
    const Env env = make_env(nullptr, level_ground());
    add_roof(env);
    must(thalweg_env_force, env.get(), THALWEG_WEATHER_SNOW, 0);
    must(thalweg_env_fast_forward, env.get(), 10);
    const double snow = at(env, THALWEG_AT_SNOW_DEPTH, {2, 2, 0});
    EXPECT_NEAR(snow, 0.15, 0.04);
    EXPECT_EQ(at(env, THALWEG_AT_PRECIPITATION_MM_H, {40, 40, 2}), 0);
    Point wind{1, 1, 1};
    must(thalweg_env_wind_at, env.get(), Point{40, 40, 3}.data(), wind.data());
    EXPECT_EQ(wind, Point{});

    const thalweg_imprint foot{sizeof(foot), 0, {2, 2, 0}, 0, 0.27, 0.1, 785, 0, 0};
    must(thalweg_env_press, env.get(), &foot, nullptr);
    EXPECT_GT(at(env, THALWEG_AT_TRAIL_DEPTH, {2, 2, 0}), snow / 2);
    EXPECT_EQ(at(env, THALWEG_AT_TRAIL_DEPTH, {3, 3, 0}), 0);

    const thalweg_volume slab{
        sizeof(slab), [](void*, const double* point) { return static_cast<float>(point[2] - 1); },
        nullptr,      {0, 0, 0},
        {4, 4, 4},    0.1};
    thalweg_snow* lying = nullptr;
    must(thalweg_snow_create, &slab, &lying);
    const std::array<double, 12> pose{2, 0, 0, 0, 2, 0, 0, 0, 2, -2, -2, 0};
    std::int32_t remesh = 0;
    float distance = 0;
    must(thalweg_snow_update, lying, env.get(), pose.data(), &remesh);
    must(thalweg_snow_distance, lying, Point{2, 2, 1 + snow / 2}.data(), static_cast<float>(snow / 2),
         &distance);
    thalweg_snow_destroy(lying);
    EXPECT_EQ(remesh, 1);
    EXPECT_NEAR(distance, 0, 0.005) << "At twice the scale, the snow is half as thick.";
}

/// It holds 30 hours of snow on level ground, a roof, a road, a spring, a footprint and a body.
TEST(Environment, ASaveOfFormat1Opens) {
    const Env env = make_env(nullptr, level_ground());
    must(thalweg_env_load, env.get(), THALWEG_SOURCE_DIR "/tests/library/environment_1.save");
    EXPECT_NEAR(at(env, THALWEG_AT_SNOW_DEPTH, {2, 2, 0}), 0.3596, 1e-4);
    EXPECT_NEAR(at(env, THALWEG_AT_TRAIL_DEPTH, {2, 2, 0}), 0.2696, 1e-4);
    EXPECT_EQ(at(env, THALWEG_AT_PRECIPITATION_MM_H, {2, 2, 0}), 1.5);
    EXPECT_EQ(at(env, THALWEG_AT_PRECIPITATION_MM_H, {40, 40, 2}), 0);
    thalweg_body body{sizeof(body)};
    must(thalweg_env_body, env.get(), 1U, &body, nullptr);
    EXPECT_EQ(body.radii[0], 0.4);
    must(thalweg_env_update, env.get(), 0.1);
}

TEST(Environment, ASystemThatIsOffHasNoValueAndNothingToSave) {
    thalweg_env_desc desc = level_ground();
    desc.systems_off = THALWEG_SYSTEM_ALL;
    const Env env = make_env(nullptr, desc);
    for (int step = 0; step < 30; ++step) must(thalweg_env_update, env.get(), 0.1);
    for (const int what :
         {THALWEG_AT_CLOUD_SHADOW, THALWEG_AT_SNOW_DEPTH, THALWEG_AT_TRAIL_DEPTH, THALWEG_AT_WAVE_HEIGHT})
        EXPECT_TRUE(std::isnan(at(env, what, {}))) << what;
    EXPECT_GT(at(env, THALWEG_AT_ILLUMINANCE, {}), 50'000);
    EXPECT_LT(saved(env).size(), 1000U);
}

TEST(Environment, BadStepsAndDamagedSavesAreRefusedAndChangeNothing) {
    const Env env = make_env(nullptr, level_ground());
    must(thalweg_env_force, env.get(), THALWEG_WEATHER_RAIN, 1);
    must(thalweg_env_fast_forward, env.get(), 2);
    const Bytes bytes = saved(env);
    must(thalweg_env_update, env.get(), 0.5);
    must(thalweg_env_set_focus, env.get(), Point{900, 0, 0}.data());
    const std::uint64_t before = hash_of(env);

    thalweg_error error;
    for (const double bad : std::array<double, 4>{NAN, -1, 1e300, INFINITY}) {
        EXPECT_EQ(thalweg_env_update(env.get(), bad, &error), THALWEG_BAD_ARGUMENT) << bad;
        EXPECT_STRNE(error.message, "");
        EXPECT_EQ(thalweg_env_fast_forward(env.get(), bad, nullptr), THALWEG_BAD_ARGUMENT) << bad;
        EXPECT_EQ(thalweg_env_set_time_scale(env.get(), bad, nullptr), THALWEG_BAD_ARGUMENT) << bad;
        EXPECT_EQ(thalweg_env_set_time(env.get(), {2025, 6, 21}, bad, nullptr), THALWEG_BAD_ARGUMENT) << bad;
        EXPECT_EQ(thalweg_env_force(env.get(), THALWEG_WEATHER_FOG, bad, nullptr), THALWEG_BAD_ARGUMENT)
            << bad;
        const thalweg_pack pack{sizeof(pack), bad, 20, 0.6, 0};
        EXPECT_EQ(thalweg_env_set_pack(env.get(), &pack, nullptr), THALWEG_BAD_ARGUMENT) << bad;
    }
    double value = 0;
    EXPECT_EQ(thalweg_env_set_time(env.get(), {2100, 2, 29}, 1, nullptr), THALWEG_BAD_ARGUMENT);
    EXPECT_EQ(thalweg_env_set_eye(env.get(), Point{0, NAN, 0}.data(), nullptr), THALWEG_BAD_ARGUMENT);
    EXPECT_EQ(thalweg_env_at(env.get(), 99, Point{}.data(), &value, nullptr), THALWEG_BAD_ARGUMENT);
    EXPECT_EQ(thalweg_env_update(nullptr, 0, nullptr), THALWEG_BAD_ARGUMENT);
    EXPECT_EQ(thalweg_env_remove_body(env.get(), 7, nullptr), THALWEG_BAD_ARGUMENT);

    for (std::size_t place = 0; place < bytes.size(); place += 1 + place / 16) {
        Bytes damaged = bytes;
        damaged[place] ^= 4U;
        EXPECT_EQ(thalweg_env_load_bytes(env.get(), damaged.data(), damaged.size(), nullptr),
                  THALWEG_DAMAGED_SAVE);
        EXPECT_EQ(thalweg_env_load_bytes(env.get(), bytes.data(), place, nullptr), THALWEG_DAMAGED_SAVE);
    }
    const ScratchFolder here;
    std::ofstream(here / "notes.txt") << "not a save at all";
    EXPECT_EQ(thalweg_env_load(env.get(), (here / "notes.txt").c_str(), nullptr), THALWEG_DAMAGED_SAVE);
    EXPECT_EQ(thalweg_env_load(env.get(), (here / "none").c_str(), nullptr), THALWEG_MISSING_SAVE);
    EXPECT_EQ(thalweg_env_save(env.get(), (here / "none/save").c_str(), nullptr), THALWEG_FAILED);
    EXPECT_EQ(hash_of(env), before);
}

}  // namespace
}  // namespace thalweg::test
