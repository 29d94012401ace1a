// `thalweg weather`, and the climate that a stored world gives its environment.
#include "cli/maps.hpp"
#include "runtime/stored_environment.hpp"
#include "store/geotiff.hpp"

namespace thalweg::test {
namespace {

using testing::HasSubstr;

using WeatherCommand = Maps;

TEST_F(WeatherCommand, ListsEachDayAndDrawsAChart) {
    const std::string command = "thalweg weather --climate alpine --days 40 --start 2024-02-01 --json";
    const std::string said = run(command).out;
    const std::vector<Json> days = json_at(said, "days").items;
    ASSERT_EQ(days.size(), 40U);
    EXPECT_EQ(days[28].find("date")->text, "2024-02-29");
    double snow_mm = 0;
    for (const Json& day : days) {
        EXPECT_LT(day.find("temp_min_c")->real, day.find("temp_mean_c")->real);
        EXPECT_LT(day.find("temp_mean_c")->real, day.find("temp_max_c")->real);
        EXPECT_LE(day.find("snow_mm")->real, day.find("precip_mm")->real);
        snow_mm += day.find("snow_mm")->real;
    }
    EXPECT_GT(snow_mm, 10);
    EXPECT_NEAR(json_at(said, "summary.snow_mm").real, snow_mm, 0.05);
    EXPECT_EQ(here.read("weather/weather.png").substr(1, 3), "PNG");
    EXPECT_THAT(here.read("weather/weather.csv"), testing::StartsWith("date,temp_mean_c,"));
    EXPECT_EQ(std::ranges::count(here.read("weather/weather.csv"), '\n'), 41);

    const std::string chart = here.read("weather/weather.png");
    EXPECT_EQ(run(command + " --simd scalar --threads 1").out, said);
    EXPECT_NE(to_line(json_at(run(command + " --seed -5").out, "days")), to_line(json_at(said, "days")));
    EXPECT_FALSE(here.read("weather/weather.png") == chart);
}

TEST_F(WeatherCommand, TheTableIsByTheDayTheMonthOrTheYear) {
    EXPECT_THAT(run("thalweg weather --days 1").out, HasSubstr("\n  2025-01-01 "));
    EXPECT_THAT(run("thalweg weather --climate tropical").out, HasSubstr("\n  2025-12 "));
    EXPECT_THAT(run("thalweg weather --climate desert --days 7305").out, HasSubstr("\n  2044 "));
}

TEST_F(WeatherCommand, RefusesWhatItCannotRun) {
    here.write("mine/notes.txt", "");
    expect_refusal("thalweg weather --climate arctic", 2, "tundra, tropical or alpine, not arctic");
    for (const char* days : {"0", "-3", "1.5", "36526", "many"})
        expect_refusal(fmt::format("thalweg weather --days={}", days), 2, "from 1 to 36525");
    expect_refusal("thalweg weather --start 2025-02-29", 2, "--start takes a date");
    expect_refusal("thalweg weather --start 9999-12-01", 2, "the calendar ends");
    expect_refusal("thalweg weather --seed 1e3", 2, "--seed");
    expect_refusal("thalweg weather --at 5,5", 2, "a place in a world");
    expect_refusal("thalweg weather mine --climate desert", 2, "either WORLD or --climate");
    expect_refusal("thalweg weather mine", 2, "mine");
    expect_refusal("thalweg weather --out mine", 2, "not a Thalweg weather folder");
}

TEST_F(WeatherCommand, AWorldSuppliesItsOwnClimateByPlaceAndHeight) {
    run("thalweg generate --stage coast --size 129 --set climate.latitude_deg=-12 "
        "--set climate.temperature_c=27 --set climate.rain_mm_yr=2000 --set climate.wind_from_deg=270");
    const FineGround fine(here.path() / "world", OpenWorld::kUsualCacheBytes, best_simd_level());
    const StoredFooting footing(fine);
    const environment::Settings settings = stored_environment(footing);
    EXPECT_EQ(settings.sky.location.latitude_deg, -12);
    EXPECT_EQ(settings.sky.climate.wind_from_deg, 270);

    // The wettest and the driest land, on a lattice.
    std::vector<Vec2> land;
    for (int i = 0; i < 400; ++i) {
        const Vec2 place{700.0 * (i % 20), 35.0 * (i - i % 20)};
        if (footing.height_m(place) > 1) land.push_back(place);
    }
    const auto [dry, wet] = std::ranges::minmax(land, {}, [&](Vec2 at) { return settings.sky.rain.at(at); });
    EXPECT_LT(wet.x, dry.x);
    const Frame& frame = fine.world().facts().geology;
    const Grid<float> rain_mm = read_geotiff({}, here.path() / "world/fields/rainfall.tif", frame);
    std::vector<double> fallen_mm;
    for (const Vec2 place : {dry, wet}) {
        const std::string said =
            run(fmt::format("thalweg weather world --at {:.0f},{:.0f} --days 3652 --json", place.x, place.y))
                .out;
        EXPECT_EQ(json_at(said, "climate").text, "world");
        EXPECT_NEAR(json_at(said, "summary.temp_mean_c").real, 27 - 0.0065 * footing.height_m(place), 0.2);
        const double baked_mm = rain_mm(static_cast<int>(std::lround(place.x / frame.cell_m)),
                                        static_cast<int>(std::lround(place.y / frame.cell_m)));
        fallen_mm.push_back(json_at(said, "summary.precip_mm").real / 10);
        EXPECT_NEAR(fallen_mm.back() / baked_mm, 1, 0.15);
    }
    EXPECT_GT(fallen_mm[1], 2 * fallen_mm[0]);
    expect_refusal("thalweg weather world --at 99000,5", 2, "outside this world");

    // Its plants are of the tropics, and keep their leaves in the southern winter.
    const scatter::Plants plants(footing, nullptr, settings.warmth);
    EXPECT_NEAR(plants.warmth_at({0, 0, 0}).winter_c, 27 - settings.sky.climate.seasonal_k, 1e-3);
    EXPECT_EQ(plants.canopy_at(wet).kind, scatter::PlantKind::rainforest);
    EXPECT_EQ(plants.leaf_at(scatter::PlantKind::shrub, {0, 0, 0}, 0.55, true).share, 1);

    run("thalweg generate --stage coast --size 65 --out plain");
    EXPECT_EQ(json_at(run("thalweg weather plain --days 2 --json").out, "climate").text, "temperate");
}

}  // namespace
}  // namespace thalweg::test
