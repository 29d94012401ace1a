// Shelter, snow, wetness and surface water.
#include <gtest/gtest.h>

#include <numeric>

#include "environment/ground_maps.hpp"
#include "environment/measured.hpp"

namespace thalweg::environment {
namespace {

using sky::Conditions;

constexpr double kHourS = 3600;
/// Water is stepped through the first of these, and routed through the second.
constexpr std::array kStepsS{2.0, 600.0};
std::string by_step(const char* name, double step_s) {
    return fmt::format("{} {}", name, step_s < 10 ? "stepped" : "routed");
}

class Land : public Footing {
public:
    explicit Land(std::function<double(Vec2)> height_m, Material cover = Material::granite)
        : height_m_(std::move(height_m)), cover_(cover) {}

    const ChunkSettings& settings() const override { return settings_; }
    VoxelColumn column(int x_m, int y_m) const override {
        return {.height_m = static_cast<float>(height_m_({1.0 * x_m, 1.0 * y_m})), .cover = cover_};
    }

private:
    ChunkSettings settings_{.base = {513, 513, 8}, .elevation_m = {0, 1260}, .sea_level_m = -50};
    std::function<double(Vec2)> height_m_;
    Material cover_;
};

double level(Vec2 /*place*/) {
    return 0;
}
double rough(Vec2 place) {
    return 0.6 * math::sin(place.x / 5) * math::cos(place.y / 7) +
           0.4 * math::sin(place.x / 11 + place.y / 13);
}
double rough_hillside(Vec2 place) {
    return 20 + 0.03 * place.x + rough(place);
}

/// A river, 16 m wide and 1 m deep, runs east along y = 32 between steep banks.
class Valley : public Land {
public:
    explicit Valley(Material cover)
        : Land([](Vec2 at) { return surface_m(at.x) - 1 + std::max(std::abs(at.y - 31.5) - 8, 0.0) * 4; },
               cover) {}

    static double surface_m(double x_m) { return 20 - 0.002 * x_m; }
    VoxelColumn column(int x_m, int y_m) const override {
        VoxelColumn found = Land::column(x_m, y_m);
        if (found.height_m < surface_m(x_m)) {
            found.water_m = static_cast<float>(surface_m(x_m));
            found.family = Family::mountain_stream;
        }
        return found;
    }
    void rivers(int tile_x, int tile_y, std::vector<RiverNode>& out) const override {
        out.clear();
        for (int x_m = -64; x_m <= kRiverTileM + 64; x_m += 32) {
            out.push_back({.x_m = static_cast<float>(x_m),
                           .y_m = 31.5F - static_cast<float>(tile_y * kRiverTileM),
                           .level_m = static_cast<float>(surface_m(tile_x * kRiverTileM + x_m)),
                           .depth_m = 1,
                           .half_width_m = 8,
                           .joined = 1});
        }
    }
};

Conditions rain(double mm_h) {
    return {.humidity = 1, .precipitation_mm_h = mm_h};
}
Conditions snow(Vec2 wind_m_s = {}) {
    return {.temperature_c = -5, .precipitation_mm_h = 1.5, .wind_m_s = wind_m_s};
}
Conditions sun_and_wind() {
    return {.humidity = 0.4, .wind_m_s = {8, 0}, .sunlight_w_m2 = 800};
}

/// Centred on the origin.
GroundMaps maps_of(const Footing& land, GroundSettings settings = {.side = 32},
                   Simd simd = best_simd_level()) {
    GroundMaps maps(land, settings, simd);
    maps.follow({});
    return maps;
}
void pass(GroundMaps& maps, const Conditions& weather, double seconds, double step_s = 600,
          const Shelter* shelter = nullptr) {
    for (int k = 0; k < seconds / step_s; ++k) maps.advance(weather, step_s, shelter);
}
std::vector<float> layer(const GroundMaps& maps, GroundLayer which) {
    std::vector<float> cells(maps.window().size());
    maps.read(which, maps.window(), cells.data(), maps.window().width);
    return cells;
}
float most(const GroundMaps& maps, GroundLayer which) {
    return std::ranges::max(layer(maps, which));
}
double area_m2(const GroundMaps& maps) {
    return static_cast<double>(maps.window().size()) * math::square(GroundMaps::kCellM);
}
double snow_at(const GroundMaps& maps, Vec2 place = {}) {
    return maps.snow_depth_m(place).value_or(NAN);
}
WaterPoint water_at(const GroundMaps& maps, Vec2 place) {
    return maps.water_at(place).value_or(WaterPoint{NAN, NAN, NAN, NAN});
}
/// From the lowest surface to the highest, over the cells that have a centimetre of water.
double spread_m(const GroundMaps& maps) {
    const std::vector<float> depths = layer(maps, GroundLayer::water_depth);
    std::vector<float> levels = layer(maps, GroundLayer::water_level);
    std::erase_if(levels, [&](const float& each) { return depths[&each - levels.data()] < 0.01F; });
    return levels.empty() ? NAN : std::ranges::max(levels) - std::ranges::min(levels);
}

// ---- Shelter ----

TEST(Shelter, CellsUnderARoofStayBareAndDryWhileOpenCellsFill) {
    const Land meadow(level, Material::grass);
    Shelter shelter;
    const std::uint32_t roof = shelter.add({{7.5, 7.5, 3}, {8, 8, 0.1}});
    GroundMaps maps = maps_of(meadow);
    pass(maps, rain(4), 2 * kHourS, 600, &shelter);
    const std::vector<float> wetness = layer(maps, GroundLayer::wetness);
    pass(maps, snow(), 6 * kHourS, 600, &shelter);
    const std::vector<float> snow_m = layer(maps, GroundLayer::snow_depth);
    for (int k = 0; k < 32 * 32; ++k) {
        const bool under = k % 32 >= 16 && k % 32 < 20 && k / 32 >= 16 && k / 32 < 20;
        ASSERT_NEAR(wetness[k], under ? 0 : 0.96, under ? 0 : 0.01) << k;
        ASSERT_NEAR(snow_m[k], under ? 0 : 0.085, under ? 0 : 0.005) << k;
    }
    EXPECT_EQ(shelter.exposure({7, 7, 3.1}, {}), 1) << "Its top is rained on.";

    EXPECT_TRUE(shelter.remove(roof));
    EXPECT_FALSE(shelter.remove(roof));
    pass(maps, snow(), kHourS, 600, &shelter);
    EXPECT_NEAR(snow_at(maps, {7.5, 7.5}), 0.015, 0.001);
}

TEST(Shelter, TheDryPatchShiftsDownwindByHeightTimesWindOverFallSpeed) {
    Shelter shelter;
    shelter.add({{0, 0, 3}, {2, 1, 0.05}, 0.4});
    Conditions storm = rain(25);
    storm.wind_m_s = {12, 0};
    for (const auto& [weather, fall_m_s] : {std::pair(storm, 9.0), {snow({-1.8, 2.4}), 1.0}}) {
        Vec2 sum;
        double dry = 0;
        for (int y = -120; y < 120; ++y) {
            for (int x = -120; x < 120; ++x) {
                const Vec2 at{0.1 * x + 0.05, 0.1 * y + 0.05};
                const double covered = 1 - shelter.exposure({at.x, at.y, 0}, fall_slant(weather, 0));
                sum = sum + at * covered;
                dry += covered;
            }
        }
        noted(fall_m_s > 1 ? "rain shift" : "snow shift", sum.length() / dry);
        EXPECT_LT((sum * (1 / dry) - weather.wind_m_s * (3 / fall_m_s)).length(), 0.03);
        EXPECT_NEAR(dry * 0.01, 8, 1.5) << "It moves, and does not stretch.";
    }
}

TEST(Shelter, CanopiesLetSomeThroughAndAllAreSaved) {
    Shelter shelter;
    shelter.add({{0, 0, 8}, {3, 3, 1}, 0, 0.5});
    shelter.add({{2, 0, 4}, {3, 3, 1}, 0, 0.6});
    shelter.add({{20, 0, 2}, {3, 3, 2}});
    EXPECT_THROW(shelter.add({{NAN, 0, 0}}), InputError);
    Shelter restored;
    restore(restored, saved(shelter));
    EXPECT_FLOAT_EQ(restored.exposure({0, 0, 0}, {}), 0.2F);
    EXPECT_FLOAT_EQ(restored.exposure({0, 0, 6}, {}), 0.5F);
    EXPECT_TRUE(restored.inside({20, 0, 1}));
    EXPECT_FALSE(restored.inside({0, 0, 8}));
    std::array<float, 16> tops_m{};
    restored.read_tops({0, 0}, 16, tops_m);
    EXPECT_EQ(tops_m[2], 9);
    EXPECT_EQ(tops_m[8], 5);
    EXPECT_EQ(tops_m[12], Shelter::kOpenSky);
}

// ---- Snow and wetness ----

TEST(Snow, SixHoursWhitenTheGroundAndEightMillimetresLetGrassShow) {
    const Land meadow(level, Material::grass);
    GroundMaps maps = maps_of(meadow);
    pass(maps, snow(), 6 * kHourS);
    EXPECT_NEAR(noted("depth", snow_at(maps)), 0.09, 0.009);
    EXPECT_EQ(snow_cover(static_cast<float>(snow_at(maps))), 1);
    EXPECT_LT(noted("thin cover", snow_cover(0.008F)), 0.25);
    EXPECT_GT(snow_cover(0.008F), 0);
}

TEST(Snow, SettlesAndMeltsAndWhatFellIsStoredOrMelted) {
    PointPack pack;
    pack.advance(snow(), 60);
    EXPECT_NEAR(pack.density_kg_m3(), 100, 0.1);
    pack.set(0.6, 60, 0);
    for (int hour = 0; hour < 100; ++hour) pack.advance({.temperature_c = -5}, kHourS);
    EXPECT_NEAR(noted("density", pack.density_kg_m3()), 300 - 200 / std::numbers::e, 1e-6);
    EXPECT_NEAR(pack.depth_m, 60 / (300 - 200 / std::numbers::e), 1e-9);
    EXPECT_NEAR(pack.advance({.temperature_c = 4}, 24 * kHourS), 12, 1e-9);
    EXPECT_GT(pack.advance({.temperature_c = 4, .sunlight_w_m2 = 500}, kHourS), 1);
    EXPECT_GT(pack.wetness, 0.5);

    pack = {};
    for (int hour = 0; hour < 2000; ++hour) {
        const double cold_c = -2 + 6 * math::sin(hour / 37.0);
        pack.advance({.temperature_c = cold_c, .precipitation_mm_h = hour % 50 < 9 ? 1.5 : 0}, kHourS);
    }
    ASSERT_GT(std::min(pack.water_mm, pack.melted_mm), 10);
    EXPECT_LT(noted("unaccounted", std::abs(pack.fallen_mm - pack.water_mm - pack.melted_mm)), 1e-9);
}

TEST(Snow, OnTheMapsIsThePointPacksAndMeltsIntoTheLedger) {
    const Land rock(level);
    for (const double step_s : kStepsS) {
        GroundMaps maps = maps_of(rock, {.side = 16});
        PointPack pack;
        for (const Conditions& weather : {snow(), Conditions{.temperature_c = 12}}) {
            pass(maps, weather, 3 * kHourS, weather.temperature_c < 0 ? step_s : 600);
            pass(maps, snow(), kHourS, step_s);
            for (int k = 0; k < 180; ++k) pack.advance(weather, 60);
            for (int k = 0; k < 60; ++k) pack.advance(snow(), 60);
            EXPECT_NEAR(snow_at(maps), pack.depth_m, 3e-4) << step_s;
            EXPECT_NEAR(maps.wetness({}).value_or(NAN), pack.wetness, 0.3) << step_s;
        }
        const double melt_mm = 1000 * maps.ledger().melt / area_m2(maps);
        EXPECT_NEAR(melt_mm, 4.5, 0.03);
        EXPECT_NEAR(melt_mm + maps.snow_water_mm({}).value_or(NAN), 7.5, 0.02);
    }
}

TEST(Snow, SlidesOffSteepSlopesDriftsIntoTheLeeAndLiesOnHighGround) {
    const auto depth_m = [](double degrees, Vec2 wind_m_s) {
        const Vec2 up = Vec2::heading(math::radians(degrees));
        const Land slope([&](Vec2 at) { return at.x * up.y / up.x; });
        GroundMaps maps = maps_of(slope);
        pass(maps, snow(wind_m_s), kHourS);
        return snow_at(maps);
    };
    const double flat_m = depth_m(0, {});
    EXPECT_NEAR(depth_m(34, {}) / flat_m, 1, 1e-4);
    EXPECT_NEAR(noted("held at 50", depth_m(50, {}) / flat_m), 0.5, 0.1);
    EXPECT_EQ(depth_m(61, {}), 0);
    const double lee = noted("lee", depth_m(-10, {18, 0}) / flat_m);
    EXPECT_GT(lee, 1.2);
    EXPECT_NEAR(depth_m(10, {18, 0}) / flat_m + lee, 2, 1e-3);

    const Land cliff([](Vec2 at) { return at.x > 0 ? 1200 : 0; });
    GroundMaps maps = maps_of(cliff);
    pass(maps, {.temperature_c = 5, .precipitation_mm_h = 1.5}, kHourS);
    EXPECT_EQ(snow_at(maps, {-30, 0}), 0);
    EXPECT_NEAR(snow_at(maps, {30, 0}), flat_m, 1e-5);
    // Ground that the window has never covered has had the same weather.
    maps.follow({0, 3000});
    EXPECT_FALSE(maps.snow_depth_m({30, 0}));
    EXPECT_EQ(snow_at(maps, {-30, 3000}), 0);
    EXPECT_NEAR(snow_at(maps, {30, 3000}), flat_m, 1e-5);
}

TEST(Wetness, DoesNotDependOnTheStepAndSoakedGroundDries) {
    PointPack once;
    PointPack often;
    once.advance(rain(1), kHourS);
    for (int k = 0; k < 3600; ++k) often.advance(rain(1), 1);
    EXPECT_NEAR(once.wetness, 6.0 / 7 * (1 - math::exp(-7.0 / 6)), 1e-12);
    EXPECT_NEAR(often.wetness, once.wetness, 1e-12);

    const Land meadow(level, Material::grass);
    for (const auto& [weather, tau_h] : {std::pair(sun_and_wind(), 1.0), {rain(0), 6.0}}) {
        GroundMaps maps = maps_of(meadow);
        maps.refill({.wetness = 1});
        EXPECT_EQ(most(maps, GroundLayer::puddle), 0) << "Wetness alone makes no puddle.";
        double hours = 0;
        for (; most(maps, GroundLayer::wetness) >= 0.1 && hours < 24; hours += 0.05)
            maps.advance(weather, 180);
        EXPECT_NEAR(noted(tau_h > 1 ? "hours overcast" : "hours in sun", hours), tau_h * std::numbers::ln10,
                    0.06);
    }
}

TEST(Puddles, StartAtTwoMillimetres) {
    const Land rock(level);
    GroundMaps maps = maps_of(rock, {.side = 32, .open_edges = false});
    maps.flood({}, 100, 0.0016);
    EXPECT_NEAR(water_at(maps, {}).depth_m, 0.0016, 1e-6);
    EXPECT_EQ(maps.puddle({}), 0);
    maps.flood({}, 100, 0.0025);
    EXPECT_GT(maps.puddle({}), 0);
    maps.flood({}, 100, 0.01);
    EXPECT_EQ(maps.puddle({}), 1);
}

// ---- Surface water ----

TEST(SurfaceWater, RainOnALevelMeadowSoaksInUntilTheSoilIsFull) {
    const Land meadow(level, Material::grass);
    for (const double step_s : kStepsS) {
        GroundMaps maps = maps_of(meadow, {.side = 32, .open_edges = false});
        pass(maps, rain(4), 3 * kHourS, step_s);
        EXPECT_EQ(most(maps, GroundLayer::water_depth), 0);
        EXPECT_EQ(most(maps, GroundLayer::puddle), 0);
        EXPECT_NEAR(1000 * maps.ledger().infiltration / area_m2(maps), 12, 0.04);
        pass(maps, rain(4), 45 * kHourS);
        EXPECT_EQ(maps.puddle({}), 1);
    }
}

TEST(SurfaceWater, SoaksIntoEachSoilAtItsOwnRateButNotUnderALake) {
    for (const auto& [cover, mm_h] : {std::pair(Material::sand, 120),
                                      {Material::grass, 10},
                                      {Material::clay, 1},
                                      {Material::granite, 0}}) {
        const Land land(level, cover);
        GroundMaps maps = maps_of(land, {.side = 16, .open_edges = false});
        maps.flood({}, 100, 1);
        pass(maps, rain(0), kHourS / 2);
        EXPECT_NEAR(2000 * maps.ledger().infiltration / area_m2(maps), mm_h, 0.01);
        pass(maps, sun_and_wind(), 240 * kHourS, kHourS);
        EXPECT_NEAR(1000 * maps.ledger().infiltration / area_m2(maps), mm_h > 0 ? 100 : 0, 0.01);
        EXPECT_NEAR(1000 * maps.ledger().evaporation / area_m2(maps), 80, 0.1);
    }
}

/// Snow, thaw and storm on a moving window, with a spring, a drain and a roof, stepped and routed by turns.
void eventful(GroundMaps& maps, int first, int end) {
    Shelter shelter;
    shelter.add({{20, 10, 26}, {6, 6, 0.1}});
    if (first == 0) {
        maps.add_source({30, 0}, 0.05);
        maps.add_source({10, 20}, -0.01);
        maps.flood({10, 20}, 12, 22);
    }
    for (int k = first; k < end; ++k) {
        maps.follow({0.25 * k, -0.15 * k}, &shelter);
        maps.advance(k < 100   ? snow({9, 2})
                     : k < 300 ? rain(25)
                               : sun_and_wind(),
                     k % 40 < 4 ? 500 : 1.3, &shelter);
    }
}

TEST(SurfaceWater, TheLedgerMatchesWhatIsStoredAndNoDepthIsNegative) {
    const Land hillside(rough_hillside, Material::grass);
    for (const bool open : {true, false}) {
        GroundMaps maps = maps_of(hillside, {.side = 64, .open_edges = open});
        double worst = 0;
        for (int k = 0; k < 400; ++k) {
            eventful(maps, k, k + 1);
            worst = std::max(worst, std::abs(maps.ledger().balance() / maps.stored_m3() - 1));
            for (const float depth_m : layer(maps, GroundLayer::water_depth)) ASSERT_FALSE(depth_m < 0) << k;
        }
        EXPECT_LT(noted(open ? "open" : "closed", worst), 1e-6);
        const WaterLedger ledger = maps.ledger();
        for (const double term : {ledger.rain, ledger.melt, ledger.sources, ledger.sinks, ledger.evaporation,
                                  ledger.outflow, ledger.infiltration})
            EXPECT_GT(term, 1);
    }
}

TEST(SurfaceWater, AStillLakeOverARoughBedStaysStill) {
    const Land bed(rough);
    for (const double step_s : kStepsS) {
        GroundMaps maps = maps_of(bed, {.side = 32, .open_edges = false});
        maps.flood({}, 100, 0.4);
        pass(maps, rain(0), 1200, step_s);
        EXPECT_LT(noted(by_step("spread", step_s), spread_m(maps)), 1e-4);
        float fastest_m_s = 0;
        for (const GroundLayer which : {GroundLayer::velocity_x, GroundLayer::velocity_y}) {
            for (const float speed : layer(maps, which)) fastest_m_s = std::max(fastest_m_s, std::abs(speed));
        }
        EXPECT_LT(noted(by_step("speed", step_s), fastest_m_s), 1e-4);
    }
}

TEST(SurfaceWater, AClosedBasinLevelsOut) {
    const Land bed(rough);
    for (const double step_s : kStepsS) {
        GroundMaps maps = maps_of(bed, {.side = 32, .open_edges = false});
        maps.flood({-30, -20}, 30, 12);
        const double poured_m3 = maps.stored_m3();
        pass(maps, rain(0), 2 * kHourS, step_s);
        EXPECT_LT(noted(by_step("spread", step_s), spread_m(maps)), 1e-3);
        EXPECT_NEAR(maps.stored_m3() + maps.ledger().evaporation, poured_m3, 1e-6);
        EXPECT_GT(water_at(maps, {55, 55}).depth_m, 0.5);
    }
}

TEST(SurfaceWater, SteadyOutflowIsTheRainLessLossesAndRunsAtManningsDepth) {
    const Land slope([](Vec2 at) { return 10 - 0.02 * at.x; }, Material::clay);
    for (const double step_s : kStepsS) {
        GroundMaps maps = maps_of(slope);
        pass(maps, rain(25), 2 * kHourS, step_s);
        const double before_m3 = maps.ledger().outflow;
        pass(maps, rain(25), 9600, step_s);
        const double out_mm_h = 1000 * (maps.ledger().outflow - before_m3) / area_m2(maps) * kHourS / 9600;
        EXPECT_NEAR(noted(by_step("outflow", step_s), out_mm_h), 25 - 1 - 1.0 / 24, 0.05);
        // 96 m below the top edge.
        const double flow_m2_s = 96 * 0.024 / kHourS;
        const double manning_m = math::pow(flow_m2_s * 0.035 / std::sqrt(0.02), 0.6);
        const WaterPoint found = water_at(maps, {32, 0});
        EXPECT_NEAR(noted(by_step("depth", step_s), found.depth_m / manning_m), 1, 0.15);
        EXPECT_NEAR(noted(by_step("speed", step_s), found.velocity_x_m_s * manning_m / flow_m2_s), 1, 0.2);
        EXPECT_EQ(maps.puddle({32, 0}), 0) << "A running sheet is no puddle.";
    }
}

TEST(SurfaceWater, APulseTravelsAtTheRootOfGravityTimesDepth) {
    const Land bed(level);
    for (const double depth_m : {1.0, 4.0}) {
        GroundMaps maps = maps_of(bed, {.side = 128, .open_edges = false});
        maps.flood({}, 1000, depth_m);
        // A ridge from north to south, as the rim of a very large circle.
        maps.flood({-1e6 - 236, 0}, 1e6, 1.01 * depth_m);
        // When the middle of the pulse passes each gauge.
        std::array<double, 2> moments{};
        std::array<double, 2> weights{};
        const double wanted_m_s = std::sqrt(9.81 * depth_m);
        for (int step = 1; step * 0.25 * wanted_m_s < 420; ++step) {
            maps.advance(rain(0), 0.25);
            for (int gauge = 0; gauge < 2; ++gauge) {
                const double rise_m = water_at(maps, {-150.0 + 200 * gauge, 0}).depth_m - depth_m;
                const double weight = std::max(rise_m - 0.002 * depth_m, 0.0);
                moments[gauge] += weight * step * 0.25;
                weights[gauge] += weight;
            }
        }
        const double speed_m_s = 200 / (moments[1] / weights[1] - moments[0] / weights[0]);
        EXPECT_NEAR(noted(depth_m > 1 ? "at 4 m" : "at 1 m", speed_m_s) / wanted_m_s, 1, 0.03);
    }
}

TEST(SurfaceWater, ASpringFillsAHollowToItsPassAndADrainEmptiesIt) {
    const Land crater([](Vec2 at) {
        return 5 - std::abs(at.length() - 30) / 10 - 0.5 * math::bump((at - Vec2{30, 0}).length() / 16);
    });
    for (const double step_s : kStepsS) {
        GroundMaps maps = maps_of(crater);
        const std::uint32_t spring = maps.add_source({0, 0}, 0.5);
        pass(maps, rain(0), 2 * kHourS, step_s);
        EXPECT_NEAR(maps.ledger().sources, 3600, 1e-3);
        EXPECT_TRUE(maps.remove_source(spring));
        pass(maps, rain(0), kHourS, step_s);
        EXPECT_NEAR(noted(by_step("level", step_s), water_at(maps, {}).level_m), 4.42, 0.08);
        EXPECT_GT(maps.ledger().outflow, 1000);
        maps.add_source({0, 0}, -1);
        pass(maps, rain(0), kHourS, step_s);
        EXPECT_LT(maps.stored_m3(), 10) << step_s;
    }
}

TEST(SurfaceWater, ASpringLosesNoTimeToSlowFrames) {
    const Land rock(level);
    GroundMaps maps = maps_of(rock);
    maps.add_source({}, 1);
    for (int frame = 0; frame < 100; ++frame) maps.advance(rain(0), frame % 50 == 10 ? 21 : 1);
    EXPECT_NEAR(maps.ledger().sources, 140, 1e-3);
}

TEST(SurfaceWater, HoldsTheWorldsRiverWhichRisesWithInflowAfterRain) {
    const Valley valley(Material::granite);
    for (const double step_s : kStepsS) {
        GroundMaps maps = maps_of(valley, {.side = 64});
        const WaterPoint usual = water_at(maps, {0, 32});
        EXPECT_NEAR(usual.level_m, Valley::surface_m(0), 0.005);
        EXPECT_NEAR(usual.depth_m, 1, 1e-4);
        EXPECT_NEAR(usual.velocity_x_m_s, std::sqrt(0.002) / 0.035, 0.1);
        EXPECT_GT(water_at(maps, {0, 39}).depth_m, 0.9);
        EXPECT_EQ(water_at(maps, {0, 40}).depth_m, 0);
        pass(maps, rain(0), 600, step_s);
        EXPECT_EQ(maps.ledger(), WaterLedger{});

        pass(maps, rain(25), kHourS, step_s);
        pass(maps, rain(0), 1200, step_s);
        const WaterPoint flood = water_at(maps, {0, 32});
        EXPECT_NEAR(noted(by_step("rise", step_s), flood.level_m - usual.level_m), 0.3, 0.1);
        EXPECT_NEAR(water_at(maps, {0, 26}).level_m, flood.level_m, 0.02);
        EXPECT_GT(flood.velocity_x_m_s, 1);
        EXPECT_GT(maps.ledger().inflow, 1e4);
        EXPECT_NEAR(maps.ledger().balance(), maps.stored_m3(), 1e-6);
        pass(maps, rain(0), 24 * kHourS);
        EXPECT_NEAR(water_at(maps, {0, 32}).level_m, usual.level_m, 0.002);
    }
}

TEST(SurfaceWater, TheWorldsLakeRisesLevelUnderASpring) {
    struct Lake : Land {
        using Land::Land;
        VoxelColumn column(int x_m, int y_m) const override {
            return {.height_m = Land::column(x_m, y_m).height_m, .water_m = 8, .family = Family::open_water};
        }
    } const lake(rough);
    GroundMaps maps = maps_of(lake, {.side = 64, .open_edges = false});
    maps.add_source({-100, -90}, 5);
    pass(maps, rain(0), 1200, 2);
    for (int x_m = -70; x_m < 120; x_m += 4)
        ASSERT_NEAR(water_at(maps, {1.0 * x_m, 0.7 * x_m}).level_m, 8 + 6000 / area_m2(maps), 0.015) << x_m;
    // It spreads through the whole depth: 5 m³/s over 8 m, on most of a circle of 20 m.
    EXPECT_NEAR(noted("current", water_at(maps, {-80, -90}).velocity_x_m_s), 0.007, 0.003);
}

// ---- The window ----

TEST(GroundMaps, KeepWhatLiesOnThemWhileTheWindowFollows) {
    const Land hillside(rough_hillside);
    GroundMaps maps = maps_of(hillside, {.side = 64});
    Vec2 focus;
    pass(maps, snow({12, 0}), kHourS);
    // Far enough for every plane to be moved back in its memory, both ways.
    for (int move = 0; move < 100; ++move) {
        maps.flood(focus, 20, rough_hillside(focus) + 1);
        const Vec2 watched = focus;
        const std::pair before(snow_at(maps, watched), water_at(maps, watched).depth_m);
        ASSERT_GT(std::min<double>(before.first, before.second), 0);
        focus = focus + (move < 40 ? Vec2{50, 60} : Vec2{-20, -60});
        for (int k = 0; k < 8; ++k) maps.follow(focus);
        ASSERT_EQ(std::pair(snow_at(maps, watched), water_at(maps, watched).depth_m), before) << move;
        ASSERT_TRUE(maps.wetness(focus + Vec2{-75, 75}));
        ASSERT_FALSE(maps.wetness(focus + Vec2{180, 0}));
        ASSERT_NEAR(maps.ledger().balance(), maps.stored_m3(), 1e-6);
    }
}

TEST(GroundMaps, GiveTheSameBitsAtEverySimdLevelAndAfterASave) {
    const Land hillside(rough_hillside, Material::grass);
    const Valley valley(Material::clay);
    for (const Footing* land : std::array<const Footing*, 2>{&hillside, &valley}) {
        GroundMaps unbroken = maps_of(*land, {.side = 64});
        eventful(unbroken, 0, 195);
        const std::vector<std::uint8_t> midway = saved(unbroken);
        eventful(unbroken, 195, 400);
        const std::vector<std::uint8_t> wanted = saved(unbroken);
        for (const Simd simd : supported_simd_levels()) {
            GroundMaps maps = maps_of(*land, {.side = 64}, simd);
            eventful(maps, 0, 195);
            EXPECT_TRUE(saved(maps) == midway) << simd_name(simd);
            GroundMaps restored(*land, {.side = 16}, simd);
            restore(restored, midway);
            eventful(restored, 195, 400);
            EXPECT_TRUE(saved(restored) == wanted) << simd_name(simd);
        }

        EXPECT_THROW(restore(unbroken, std::span(midway).first(midway.size() / 2)), SaveError);
        for (const double seconds : {-1.0, 1e9, std::nan("")})
            EXPECT_THROW(unbroken.advance(rain(4), seconds), InputError);
        EXPECT_THROW(unbroken.advance(rain(NAN), 1), InputError);
        EXPECT_THROW(unbroken.follow({NAN, 0}), InputError);
        EXPECT_THROW(unbroken.add_source({}, NAN), InputError);
        EXPECT_THROW(unbroken.flood({}, -1, 0), InputError);
        EXPECT_TRUE(saved(unbroken) == wanted);
    }
}

}  // namespace
}  // namespace thalweg::environment
