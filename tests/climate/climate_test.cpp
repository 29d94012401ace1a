#include <gtest/gtest.h>

#include <filesystem>
#include <string>

#include "climate/climate_maps.hpp"
#include "climate/local_rain.hpp"
#include "climate/transport.hpp"
#include "core/math.hpp"
#include "core/parallel.hpp"
#include "core/resample.hpp"
#include "io/painting.hpp"
#include "io/raster.hpp"
#include "support/contexts.hpp"

namespace thalweg {
namespace {

constexpr double kRadiusM = 6.371e6;

TEST(Transport, APlumeDecaysAsItsClosedFormSaysAlongEitherAxis) {
    constexpr int kSide = 61;
    constexpr float kDecay = 0.1F;
    constexpr float kMixing = 2;
    const Frame frame{kSide, kSide, 1, true};
    const double per_cell = (std::sqrt(1 + 4 * kDecay * kMixing) - 1) / (2 * kMixing);
    for (const bool eastward : {true, false}) {
        const Grid<Flow<float>> flow(frame, {eastward ? 1.0F : 0.0F, eastward ? 0.0F : -1.0F, kMixing});
        const auto exchange = make_grid({}, frame, [&](int x, int y) {
            return Exchange<float>{kDecay, (eastward ? x == 50 : y == 10) ? 1.0F : 0.0F};
        });
        Grid<float> values(frame);
        Transport<float>({frame, std::vector<float>(kSide, 1)}, flow, Carried::amount)
            .solve(exchange, 12, values);
        // The eastward one crosses the seam.
        const float kept = eastward ? values(9, 30) / values(50, 30) : values(30, 30) / values(30, 10);
        EXPECT_NEAR(kept, math::exp(-20 * per_cell), 0.003);
        double total = 0;
        for (const float value : values) total += kDecay * value;
        EXPECT_NEAR(total, kSide, 0.1);
    }
}

/// A year whose July is `swing_c` above its mean, and has `july_mm` against January's `january_mm`.
std::string koppen_code(float mean_c, float swing_c, float january_mm, float july_mm) {
    Year year;
    for (int month = 0; month < kMonths; ++month) {
        const auto summer = static_cast<float>(-math::cos(2 * math::kPi * month / kMonths));
        year.temperature_c[month] = mean_c + swing_c * summer;
        year.rain_mm[month] = math::lerp(january_mm, july_mm, 0.5F + 0.5F * summer);
    }
    return std::string(koppen_classes()[koppen_of(year)].code);
}

TEST(Koppen, TextbookYearsGetTheirClasses) {
    EXPECT_EQ(koppen_code(27, 1, 200, 150), "Af");
    EXPECT_EQ(koppen_code(27, 2, 30, 400), "Am");
    EXPECT_EQ(koppen_code(27, 2, 5, 200), "Aw");
    EXPECT_EQ(koppen_code(22, 7, 5, 0), "BWh");
    EXPECT_EQ(koppen_code(10, 12, 20, 30), "BSk");
    EXPECT_EQ(koppen_code(16, 8, 100, 10), "Csa");
    EXPECT_EQ(koppen_code(16, -8, 10, 100), "Csa");
    EXPECT_EQ(koppen_code(15, 4, 8, 170), "Cwb");
    EXPECT_EQ(koppen_code(11, 7, 55, 45), "Cfb");
    EXPECT_EQ(koppen_code(12, 15, 3, 170), "Dwa");
    EXPECT_EQ(koppen_code(-14, 28, 10, 35), "Dfd");
    EXPECT_EQ(koppen_code(-10, 15, 10, 25), "ET");
    EXPECT_EQ(koppen_code(-40, 15, 2, 2), "EF");
}

template <class Height>
Grid<float> relief(const Height& height_m) {
    return make_grid({}, Frame{360, 180},
                     [&](int x, int y) { return static_cast<float>(height_m(89.5 - y, x - 179.5)); });
}

/// A continent 80 degrees wide, with a range behind its west coast north of 30 degrees.
Grid<float> continent() {
    return relief([](double latitude, double longitude) {
        if (std::abs(longitude) > 40 || std::abs(latitude) > 65) return -1000.0;
        return 100 + (latitude > 30 ? 3000 * math::bump((longitude + 32) / 4) : 0);
    });
}

float at(const Grid<float>& values, double latitude, double longitude) {
    return values(static_cast<int>((longitude + 180) / 360 * values.width()),
                  static_cast<int>((90 - latitude) / 180 * values.height()));
}

TEST(PlanetClimate, AnOceanWorldHasBeltsAndNoSpecialLongitude) {
    const PlanetClimate climate = make_planet_climate({}, Grid<float>(2, 1, -1.0F), kRadiusM, {});
    for (const double side : {-1, 1}) {
        const auto place = [&](double latitude) { return climate_at(climate, side * latitude, 0); };
        EXPECT_GT(place(4).rain_mm_yr.value_or(0), 1.8 * place(20).rain_mm_yr.value_or(1e9));
        EXPECT_GT(place(42).rain_mm_yr.value_or(0), 1.2 * place(20).rain_mm_yr.value_or(1e9));
        EXPECT_NEAR(place(15).wind_from_deg.value_or(0), 90, 50);
        EXPECT_NEAR(place(45).wind_from_deg.value_or(0), 270, 20);
        EXPECT_GT(place(0).temperature_c.value_or(0), place(75).temperature_c.value_or(99) + 25);
    }
    const Grid<float>& rain_mm = climate.months[kJuly].rain_mm;
    for (int y = 0; y < rain_mm.height(); ++y) {
        const auto [least, most] = std::minmax_element(rain_mm.row(y), rain_mm.row(y) + rain_mm.width());
        EXPECT_LT(*most, 1.02F * *least) << y;
    }
}

TEST(PlanetClimate, AContinentHasCurrentsMonsoonsAndARainShadow) {
    const Grid<float> relief_m = continent();
    const PlanetClimate climate = make_planet_climate({}, relief_m, kRadiusM, {});
    const ClimateMaps maps = map_climate({}, climate, relief_m);
    const MonthClimate& january = climate.months[kJanuary];
    const MonthClimate& july = climate.months[kJuly];
    for (const double side : {-1, 1}) {
        const auto poleward = [&](double longitude) {
            return side * at(climate.current.north, side * 24, longitude);
        };
        EXPECT_LT(poleward(-48), 0);
        EXPECT_GT(poleward(43), -2 * poleward(-48)) << "the current on an ocean's west side is the swift one";
        EXPECT_GT(at(climate.sea_temperature_c, side * 26, 44),
                  at(climate.sea_temperature_c, side * 26, -44) + 2);
        EXPECT_GT(at(maps.rain_mm_yr, side * 24, 37), 2 * at(maps.rain_mm_yr, side * 24, -37));
    }
    EXPECT_GT(at(july.rain_mm, 14, 25), 3 * at(january.rain_mm, 14, 25));
    EXPECT_GT(at(january.rain_mm, -14, 25), 3 * at(july.rain_mm, -14, 25));
    EXPECT_GT(at(maps.rain_mm_yr, 47, -34), 2 * at(maps.rain_mm_yr, 47, -29));
    const auto swing_c = [&](double longitude) {
        return at(july.temperature_c, 50, longitude) - at(january.temperature_c, 50, longitude);
    };
    EXPECT_GT(swing_c(15), 2 * swing_c(170));
    EXPECT_EQ(static_cast<Biome>(maps.biome(210, 89)), Biome::rainforest);
    for (std::size_t i = 0; i < relief_m.size(); ++i) ASSERT_EQ(maps.koppen[i] == 0, relief_m[i] <= 0);
}

TEST(PlanetClimate, ExtremePlanetsStayFiniteAndHeedTheirParameters) {
    const Grid<float> all_land =
        relief([](double latitude, double longitude) { return latitude > 0 && longitude > 0 ? 9000 : 10; });
    const auto mean_c = [&](const Grid<float>& relief_m, double radius_m, const PlanetClimateParams& params) {
        const ClimateMaps maps =
            map_climate({}, make_planet_climate({}, relief_m, radius_m, params), relief_m);
        EXPECT_TRUE(std::ranges::all_of(maps.rain_mm_yr, [](float mm) { return mm >= 0 && mm < 1e5F; }));
        EXPECT_TRUE(std::ranges::all_of(maps.temperature_c, [](float c) { return std::abs(c) < 200; }));
        return maps.temperature_c(0, 120);
    };
    EXPECT_GT(mean_c(all_land, 1e4, {.axial_tilt_deg = 90, .warming_c = 30}), 30);
    EXPECT_LT(mean_c(continent(), 1e8, {.axial_tilt_deg = 0, .warming_c = -30}), -10);
}

TEST(PlanetClimate, IsTheSameOnAnyThreads) {
    const Grid<float> relief_m = continent();
    const auto maps_on = [&](const Context& ctx) {
        return map_climate(ctx, make_planet_climate(ctx, relief_m, kRadiusM, {}), relief_m);
    };
    const ClimateMaps plain = maps_on({nullptr, Simd::scalar});
    for (const int threads : {2, 7}) {
        const ClimateMaps maps = maps_on({make_thread_pool(threads)});
        EXPECT_TRUE(maps.rain_mm_yr == plain.rain_mm_yr && maps.temperature_c == plain.temperature_c);
    }
}

TEST(PlanetClimate, TheEarthGetsItsKoppenGroupsHoweverItIsTurned) {
    const std::filesystem::path folder = THALWEG_SOURCE_DIR "/../shared/data/maps";
    if (!std::filesystem::exists(folder)) GTEST_SKIP() << "no maps of the Earth at " << folder;
    std::vector<std::string> notes;
    const Grid<float> earth = open_raster(folder / "etopo20_derived_16bit.png")->read(notes);
    const Grid<Pixel> truth = read_painting({}, folder / "koppen_beck2018_derived.png").pixels;
    const Frame frame{earth.width(), earth.height(), 1, true};
    const auto classes = koppen_classes();
    const auto score = [&](int turn) {
        const auto relief_m =
            make_grid({}, frame, [&](int x, int y) { return earth(frame.column(x - turn), y) - 11000; });
        const Mask koppen = map_climate({}, make_planet_climate({}, relief_m, kRadiusM, {}), relief_m).koppen;
        double land = 0;
        double right = 0;
        for (int y = 0; y < frame.height; ++y) {
            const double area = math::sin(math::kPi * (y + 0.5) / frame.height);
            for (int x = 0; x < frame.width; ++x) {
                const auto real =
                    std::ranges::find(classes, truth(4 * x + 2, 4 * y + 2).colour, &ClimateClass::colour);
                if (real == classes.begin() || real == classes.end()) continue;
                land += area;
                right +=
                    classes[koppen(frame.column(x + turn), y)].code.starts_with(real->code[0]) ? area : 0;
            }
        }
        return right / land;
    };
    const double unturned = score(0);
    EXPECT_GT(unturned, 0.82);
    for (const int turn : {4, 371}) EXPECT_NEAR(score(turn), unturned, 0.0005) << turn;
}

/// A round mountain 1500 m high in the sea, and the rain at a bearing from its summit, halfway down.
struct Mountain {
    Frame frame;
    RainMap rain;

    Mountain(const Context& ctx, double cell_m, double wind_from_deg) : frame{129, 129, cell_m} {
        const auto height_m = make_grid(ctx, frame, [](int x, int y) {
            return static_cast<float>(1500 * math::bump(math::hypot(x - 64.0, y - 64.0) / 40));
        });
        rain = rain_over(ctx, frame, height_m, 0, {wind_from_deg, 1000, 12});
    }
    float rain_mm(double bearing_deg, double cells = 22) const {
        return sample_linear(rain.frame, rain.rain_mm_yr,
                             static_cast<float>(64 + cells * math::sin(math::radians(bearing_deg))),
                             static_cast<float>(64 - cells * math::cos(math::radians(bearing_deg))));
    }
};

TEST(LocalRain, AMountainIsWetTowardsAnyWind) {
    const Mountain usual({}, 100, 270);
    EXPECT_GT(usual.rain_mm(270), 1500);
    EXPECT_LT(usual.rain_mm(90), 550);
    EXPECT_NEAR(usual.rain_mm(270, 62), 1000, 80);
    for (const double wind_deg : {0, 135, 180}) {
        const Mountain other({}, 20, wind_deg);
        EXPECT_NEAR(other.rain_mm(wind_deg) / usual.rain_mm(270), 1, 0.05) << wind_deg;
        EXPECT_NEAR(other.rain_mm(wind_deg + 180) / usual.rain_mm(90), 1, 0.1) << wind_deg;
    }
    for (const Context& ctx : {Context{nullptr, Simd::scalar}, Context{make_thread_pool(7)}})
        EXPECT_TRUE(Mountain(ctx, 100, 270).rain.rain_mm_yr == usual.rain.rain_mm_yr) << test::describe(ctx);
}

TEST(LocalRain, LevelGroundGetsTheStatedRain) {
    for (const Frame& frame : {Frame{65, 65, 10}, Frame{200, 3, 50, true}, Frame{2, 400, 50}}) {
        for (const float rain_mm :
             rain_over({}, frame, Grid<float>(frame, 700.0F), 0, {200, 640, 5}).rain_mm_yr)
            ASSERT_NEAR(rain_mm, 640, 1);
    }
}

TEST(LocalRain, LatitudeChoosesWhatIsLeftOpen) {
    EXPECT_EQ(settle({.latitude_deg = 50}).wind_from_deg, 260);
    EXPECT_EQ(settle({.latitude_deg = -15}).wind_from_deg, 110);
    EXPECT_EQ(settle({.latitude_deg = 50, .wind_from_deg = 10}).wind_from_deg, 10);
    EXPECT_LT(settle({.latitude_deg = 90}).snow_line_m(), 0);
    EXPECT_LT(runoff_mm_yr(200, moisture_of(200, 25, 0)), 10);
    EXPECT_GT(runoff_mm_yr(2000, moisture_of(2000, 5, 0)), 1400);
}

}  // namespace
}  // namespace thalweg
