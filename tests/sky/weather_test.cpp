// The clock, the light, the climates, the director and the history: sections 2 to 6 of docs/weather.md's
// table.
#include <set>

#include "environment/environment.hpp"
#include "sky/skies.hpp"

namespace thalweg::sky {
namespace {

constexpr GameTime kMinuteMs = 60'000;

/// The minute of a date at which the sun is highest.
GameTime noon_of(Date date, const Location& location) {
    GameTime best = time_of(date, 9);
    for (GameTime time = best; time < time_of(date, 15); time += kMinuteMs) {
        if (sun_at(time, location).altitude_deg > sun_at(best, location).altitude_deg) best = time;
    }
    return best;
}

TEST(Clock, KnowsJulianDaysLeapYearsAndSolarNoon) {
    EXPECT_EQ(julian_day(time_of({2000, 1, 1}, 12), {}), 2'451'545.0);
    EXPECT_EQ(julian_day(time_of({2000, 1, 1}, 14), {.longitude_deg = 30}), 2'451'545.0);
    EXPECT_EQ(date_of(time_of({2024, 2, 28}, 24)), (Date{2024, 2, 29}));
    EXPECT_EQ(date_of(time_of({2100, 2, 28}, 24)), (Date{2100, 3, 1}));
    EXPECT_EQ(date_of(time_of({1969, 12, 31}, 23.5)), (Date{1969, 12, 31}));
    EXPECT_THROW(time_of({2100, 2, 29}), InputError);
    EXPECT_FALSE(Date::parse("2025-6-21"));
    const GameTime earlier = noon_of({}, {}) - noon_of({}, {.longitude_deg = 15, .utc_offset_h = 0});
    expect_near("noon_earlier_h", static_cast<double>(earlier) / kHourMs, 1, 0.02);
}

TEST(Clock, TheDateNeverSlipsAndShortOrSwiftStepsLoseNoTime) {
    // 2.3e5 hours after 1970, where a sum of doubles would round up to midnight.
    const GameTime last = time_of({1996, 3, 28}) - 1;
    EXPECT_EQ(date_of(last), (Date{1996, 3, 27}));
    EXPECT_LT(hour_of(last), 24);

    for (const double scale : {1.0, 21'600.0}) {
        SkySettings settings = weather_only(ClimateKind::temperate, 0);
        settings.time_scale = scale;
        Sky sky(settings);
        sky.update(5);
        EXPECT_EQ(sky.clock().time, time_of(settings.date)) << "the first update only latches";
        for (int frame = 0; frame < 600; ++frame) sky.update(1.0 / 60);
        EXPECT_EQ(sky.clock().time, time_of(settings.date, 0) + std::llround(10'000 * scale));
        const Clock before = sky.clock();
        for (const double bad : {-1.0, 1e9, std::nan("")}) EXPECT_THROW(sky.update(bad), InputError);
        EXPECT_EQ(sky.clock(), before);
        sky.update(60);
        EXPECT_LE(sky.clock().time - before.time, kDayMs);
        const GameTime paused = sky.clock().time;
        sky.set_paused(true);
        sky.update(1);
        EXPECT_EQ(sky.clock().time, paused);
    }
}

TEST(Light, TheSunKeepsToItsAlmanac) {
    double worst_deg = 0;
    for (const double latitude_deg : {-60.0, -10.0, 0.0, 45.0, 70.0}) {
        for (int month = 1; month <= 12; month += 2) {
            const Location place{.latitude_deg = latitude_deg};
            const Body sun = sun_at(noon_of({2025, month, 10}, place), place);
            const double wanted_deg = 90 - std::abs(latitude_deg - sun.declination_deg);
            worst_deg = std::max(worst_deg, std::abs(sun.altitude_deg - wanted_deg));
        }
    }
    expect_between("noon_error_deg", worst_deg, 0, 0.3);
    expect_near("june_deg", sun_at(time_of({2025, 6, 21}), {}).declination_deg, 23.44, 0.01);
    expect_near("december_deg", sun_at(time_of({2025, 12, 21}, 15), {}).declination_deg, -23.44, 0.01);
    expect_near("midnight_sun_deg", sun_at(time_of({2025, 6, 21}), {70}).altitude_deg, 3.44, 0.1);

    // It rises in the east, and stands south at noon in the north, whichever way the map is turned.
    const Body dawn = sun_at(time_of({2025, 3, 20}, 6.13), {});
    EXPECT_NEAR(dawn.azimuth_deg, 90, 1);
    EXPECT_GT(dawn.direction.x, 0.99);
    EXPECT_GT(sun_at(time_of({2025, 3, 20}, 12.13), {}).direction.y, 0.7);
    EXPECT_LT(sun_at(time_of({2025, 3, 20}, 12.13), {-45}).direction.y, -0.7);
    EXPECT_LT(sun_at(time_of({2025, 3, 20}, 12.13), {.north_deg = 90}).direction.x, -0.7);
}

TEST(Light, TheMoonKeepsItsMonthAndCoversTheSunInAnEclipse) {
    std::vector<double> new_moon_days;
    double brightest_lux = 0;
    double before = 0;
    for (int hours = 0; hours < 10 * 8766; hours += 3) {
        const Heavens now = heavens_at(time_of({2020, 1, 1}) + hours * kHourMs, {});
        if (now.moon_phase < before) new_moon_days.push_back(hours / 24.0);
        before = now.moon_phase;
        brightest_lux = std::max(brightest_lux, now.moon.lux);
        ASSERT_NEAR(now.moon_lit, (1 - std::cos(2 * math::kPi * now.moon_phase)) / 2, 0.005);
    }
    const auto months = static_cast<double>(new_moon_days.size() - 1);
    expect_near("month_days", (new_moon_days.back() - new_moon_days.front()) / months, 29.53, 0.01);
    expect_between("full_moon_lux", brightest_lux, 0.1, 0.3);

    const Heavens dallas = heavens_at(time_of({2024, 4, 8}, 18.71), {32.8, -96.8, 0});
    expect_between("eclipse_apart_deg",
                   math::degrees((dallas.sun.direction - dallas.moon.direction).length()), 0, 0.3);
}

TEST(Light, FallsSteadilyFromNoonToStarlight) {
    const Sky clear = sky_under(Preset::clear);
    const Heavens& noon = clear.heavens();
    expect_about("high_sun_lux", noon.illuminance_lux(1), 109'000);
    Sky overcast = sky_under(Preset::overcast);
    overcast.refresh_shadows();
    expect_near("shadow_share", overcast.illuminance_at({}) / noon.illuminance_lux(1), 0.25, 1e-4);
    expect_between("sunset_lux", sun_lux(-0.833), 400, 800);
    expect_between("horizon_lux", sun_lux(0), 400, 800);
    expect_about("civil_lux", sun_lux(-6), 3.4);
    expect_about("nautical_lux", sun_lux(-12), 0.008);
    expect_near("decay_per_deg", std::log(sun_lux(-6) / sun_lux(-18)) / 12, 0.983, 0.02);
    for (int tenths = -180; tenths < 900; ++tenths) {
        const double gain = sun_lux((tenths + 1) / 10.0) / sun_lux(tenths / 10.0);
        ASSERT_TRUE(gain > 1 && gain < 1.12) << tenths;
    }
    for (GameTime time = time_of({}, 19); time < time_of({}, 24); time += kMinuteMs) {
        const Body sun = sun_at(time, {});
        ASSERT_EQ(sun.direct_lux > 0, sun.altitude_deg >= -0.5);
        ASSERT_EQ(sun.lux > 0, sun.altitude_deg >= -18);
    }
    EXPECT_EQ(Heavens{}.illuminance_lux(0), kNightLux);
}

TEST(Light, ExposureHasItsAnchorsAndSizesALampForAnyHour) {
    expect_near("ev100_day", Exposure::metered(10'000).ev100(), 9.75, 0.02);
    expect_near("ev100_night", Exposure::metered(0.0005).ev100(), -4.75, 0.02);
    EXPECT_NEAR(Exposure::of_ev100(9.75).factor, Exposure::metered(10'000).factor, 1e-5);
    const auto flux_at = [](double hour) {
        // A night with no moon and no twilight.
        const Exposure exposure =
            sky_under(Preset::clear, {.location = {40}, .date = {2025, 6, 25}, .hour = hour}).exposure();
        const double flux_lm = exposure.light_intensity_lm(0.06, 3, 0.4);
        const double luminance = 0.4 * light_illuminance_lux(flux_lm, 3) / math::kPi;
        expect_near(fmt::format("display_at_{}", hour), exposure.display_value(luminance), 0.06, 1e-9);
        return flux_lm;
    };
    EXPECT_LT(flux_at(22), flux_at(12));
    EXPECT_LT(flux_at(2), flux_at(12));
    // From the noon of an overcast winter's day, which is the first anchor's.
    const double dull_noon_lm = Exposure::metered(10'000).light_intensity_lm(0.06, 3, 0.4);
    expect_about("noon_to_midnight", dull_noon_lm / flux_at(0), 22'000);
    const auto& [red, green, blue] = kNightLightColour;
    EXPECT_TRUE(red < green && red < blue);
    EXPECT_NEAR(0.2126 * red + 0.7152 * green + 0.0722 * blue, 1, 1e-3);
}

struct Target {
    ClimateKind kind;
    Range<double> mm, wet_days;
    /// Of the reference month. The desert's humidity is not its 0.58, which is that of no desert.
    int month;
    double mean_c, low_c, high_c, humidity, frost_days;
};

class Climates : public testing::TestWithParam<Target> {};
INSTANTIATE_TEST_SUITE_P(
    All, Climates,
    testing::Values(Target{ClimateKind::temperate, {700, 1200}, {100, 140}, 1, 1.8, -7.0, 9.2, 0.73, 30},
                    Target{ClimateKind::temperate, {700, 1200}, {100, 140}, 7, 19.0, 9.9, 27.0, 0.77, 0},
                    Target{ClimateKind::desert, {50, 200}, {8, 25}, 7, 33.7, 15.9, 50.0, 0.28, 0},
                    Target{ClimateKind::tundra, {150, 350}, {45, 85}, 1, -26.5, -36.0, -19.6, 0.70, 30},
                    Target{ClimateKind::tropical, {1800, 3000}, {150, 210}, 7, 25.8, 17.9, 37.0, 0.92, 0},
                    Target{ClimateKind::alpine, {1000, 2000}, {120, 170}, 1, -8.9, -21.0, 1.2, 0.72, 30}),
    [](const auto& each) {
        return fmt::format("{}_{}", kClimateNames[static_cast<int>(each.param.kind)], each.param.month);
    });

TEST_P(Climates, TwentyYearsFallInsideTheTargets) {
    constexpr int kDays = 7305;
    const Target& target = GetParam();
    std::vector<ClimateSummary> months;
    for (const std::int64_t seed : {std::int64_t{0}, std::int64_t{-77}, INT64_MAX - target.month}) {
        SkySettings settings = weather_only(target.kind, seed);
        settings.history_days = kDays;
        Sky sky(settings);
        sky.fast_forward(24 * kDays);
        const ClimateSummary all = sky.recent_climate(kDays).value_or(ClimateSummary{});
        expect_between("mm", all.whole.precipitation_mm / 20, target.mm.lo, target.mm.hi);
        expect_between("wet_days", all.wet_days / 20.0, target.wet_days.lo, target.wet_days.hi);
        const std::span<const DayRecord> days = sky.recent_days(kDays);
        for (std::size_t i = 0; i < days.size(); ++i) {
            if (days[i].date().month == target.month && days[i].date().day == 1)
                months.push_back(summarise(days.subspan(i, 30)).value_or(ClimateSummary{}));
        }
    }
    const auto usual = [&](const auto& figure) {
        double sum = 0;
        for (const ClimateSummary& month : months) sum += figure(month);
        return sum / static_cast<double>(months.size());
    };
    // Near freezing, a tenth of a temperature is less than one month differs from the next.
    const auto expect_degrees = [](const char* name, double value, double wanted) {
        expect_near(name, value, wanted, std::max(0.1 * std::abs(wanted), 1.0));
    };
    expect_degrees("mean_c", usual([](auto& month) { return month.whole.mean_c; }), target.mean_c);
    expect_degrees("low_c", usual([](auto& month) { return month.whole.low_c; }), target.low_c);
    expect_degrees("high_c", usual([](auto& month) { return month.whole.high_c; }), target.high_c);
    expect_about("humidity", usual([](auto& month) { return month.whole.humidity; }), target.humidity);
    expect_about("frost_days", usual([](auto& month) { return month.frost_days; }), target.frost_days);
}

TEST(Climate, IsWarmestAtThreeColderAboveAndReversedInTheSouth) {
    SkySettings settings = weather_only(ClimateKind::temperate, 1, {2025, 7, 20});
    settings.climate.anomaly_k = 0;
    const auto at = [&](Preset preset, double hour, double height_m = 0) {
        settings.hour = hour;
        return sky_under(preset, settings).temperature_at({0, 0, height_m});
    };
    const double north_c = at(Preset::clear, 15);
    EXPECT_GT(north_c, std::max(at(Preset::clear, 14), at(Preset::clear, 16)));
    EXPECT_NEAR(north_c - at(Preset::clear, 15, 1000), 6.5, 1e-9);
    EXPECT_LT(at(Preset::overcast, 15) - at(Preset::overcast, 3), 0.8 * (north_c - at(Preset::clear, 3)));
    settings.location.latitude_deg = -45;
    EXPECT_NEAR(north_c - at(Preset::clear, 15), 2 * settings.climate.seasonal_k, 0.1);
}

TEST(Climate, AnyThatABakeCanHaveIsSoundAndDeliversItsRain) {
    for (const double latitude_deg : {-90, -35, 0, 14, 60}) {
        for (const double temperature_c : {-60, -5, 12, 45}) {
            for (const double rain_mm : {1, 70, 900, 48'000})
                EXPECT_NO_THROW(
                    world_climate({latitude_deg, -90, rain_mm, temperature_c}, 0).climate.check());
        }
    }
    // Half the mean in the west, and one and a half in the east.
    const RainPattern pattern{{2, 2, 1000}, {0.5F, 1.5F, 0.5F, 1.5F}};
    for (const BakedClimate& baked : {BakedClimate{35, 270, 500, 17, pattern}, {-8, 90, 4000, 26, pattern}}) {
        SkySettings settings = weather_only(ClimateKind::temperate, 4);
        settings.adopt(world_climate(baked, 0));
        settings.history_days = 3652;
        Sky sky(settings);
        sky.set_focus({1000, 0, 0});
        sky.fast_forward(24 * 3652);
        const DayRecord whole = sky.recent_climate(3652).value_or(ClimateSummary{}).whole;
        EXPECT_NEAR(whole.precipitation_mm / 10 / baked.rain_mm_yr, 1.5, 0.15);
        EXPECT_NEAR(whole.mean_c, baked.temperature_c, 0.3);
    }
}

TEST(Director, TemperateWeatherHasEveryMoodAndFallsInUnderATenthOfItsHours) {
    Sky sky(weather_only(ClimateKind::temperate, 2));
    std::set<Preset> seen;
    int wet = 0;
    for (int year = 0; year < 10; ++year, sky.fast_forward(8766)) {
        for (const Outlook& hour : sky.forecast(8766)) {
            seen.insert(hour.preset);
            wet += hour.precipitation_mm_h > 0 ? 1 : 0;
        }
    }
    expect_between("wet_share", wet / 87'660.0, 0.07, 0.10);
    EXPECT_EQ(seen.size(), 9U);
    EXPECT_FALSE(seen.contains(Preset::dust_storm));
    EXPECT_THAT(Sky(weather_only(ClimateKind::desert, 2)).forecast(8766),
                testing::Contains(testing::Field(&Outlook::preset, Preset::dust_storm)));
}

TEST(Director, TheForecastIsWhatThenHappensEvenUnderForcing) {
    Sky sky(weather_only(ClimateKind::alpine, 3, {2025, 4, 1}));
    EXPECT_EQ(sky.preset(), Preset::clear);
    for (const bool forced : {false, true}) {
        if (forced) sky.force(Preset::fog, 2);
        const std::vector<Outlook> ahead = sky.forecast(500);
        EXPECT_EQ(sky.forecast(500), ahead);
        std::set<Preset> seen;
        for (const Outlook& hour : ahead) {
            sky.set_time(hour.time);
            ASSERT_EQ(sky.scheduled(), hour.preset);
            ASSERT_TRUE(forced || std::abs(sky.conditions().temperature_c - hour.temperature_c) < 1e-9);
            sky.fast_forward(0.6);
            ASSERT_EQ(sky.preset(), forced ? Preset::fog : hour.preset);
            ASSERT_TRUE(forced || sky.conditions().precipitation_mm_h == hour.precipitation_mm_h);
            seen.insert(hour.preset);
        }
        EXPECT_GE(seen.size(), 5U);
    }
    while (sky.scheduled() == Preset::clear) sky.fast_forward(1);
    sky.set_time(sky.clock().time + 2 * kHourMs);
    EXPECT_EQ(sky.scheduled(), Preset::clear) << "a jump starts the chain again";
}

TEST(Director, ForcingBlendsFromTheMixedValuesAndReleasesToTheSchedule) {
    const SkySettings settings = weather_only(ClimateKind::temperate, 5);
    Sky sky = sky_under(Preset::clear, settings);
    sky.force(Preset::thunderstorm, 2);
    sky.fast_forward(1);
    EXPECT_DOUBLE_EQ(sky.conditions().precipitation_mm_h, 12.5);
    EXPECT_DOUBLE_EQ(sky.conditions().extinction_per_m, (3.912 / 40'000 + 3.912 / 1500) / 2);
    const Weather half = sky.weather();
    sky.release(3);
    EXPECT_EQ(sky.weather(), half);
    sky.fast_forward(99);
    Sky free(settings);
    free.fast_forward(100);
    EXPECT_EQ(sky.conditions(), free.conditions());
}

TEST(Director, ASnowSeasonChangesOnlyWhatFallsBeforeItOpens) {
    const auto start = [](std::optional<SnowSeason> season) {
        environment::Settings settings;
        settings.sky = weather_only(ClimateKind::tundra, 1, {2025, 11, 1});
        settings.sky.climate.snow_season = season;
        settings.sky.climate.wet_share = 0.2;
        settings.sky.history_days = 60;
        settings.trails.reset();
        return std::make_unique<environment::Environment>(settings, nullptr);
    };
    const SnowSeason season{11, 14, 3, 31};
    const auto with = start(season);
    const auto without = start({});
    for (int hour = 0; hour < 13 * 24 - 1; ++hour) {
        with->fast_forward(1);
        ASSERT_TRUE(with->sky().preset() != Preset::snow && with->sky().preset() != Preset::blizzard);
        ASSERT_EQ(with->pack()->depth_m, 0);
    }
    without->fast_forward(13 * 24 - 1);
    EXPECT_GT(without->pack()->depth_m, 0.01);
    for (const auto& each : {with.get(), without.get()}) each->fast_forward(1 + 40 * 24);
    const auto days = with->sky().recent_days(53);
    const auto free_days = without->sky().recent_days(53);
    ASSERT_EQ(days.size(), 53U);
    for (std::size_t i = 0; i < 13; ++i)
        EXPECT_NEAR(days[i].precipitation_mm, free_days[i].precipitation_mm, 1e-9);
    EXPECT_TRUE(std::ranges::equal(days.last(40), free_days.last(40)));
    EXPECT_GT(with->pack()->depth_m, 0.01);

    EXPECT_EQ(season.factor(time_of({2025, 11, 13}, 23)), 0);
    EXPECT_EQ(season.factor(time_of({2025, 11, 13}, 23.5)), 0.5);
    EXPECT_EQ(season.factor(time_of({2025, 11, 14})), 1);
    EXPECT_EQ(season.factor(time_of({2026, 4, 1}, 0.25)), 0.75);
}

TEST(Director, RainInFrostIsSnowOnlyInSeasonButForcedSnowAlwaysIs) {
    const auto snow_share = [](Preset preset, int month, double mean_c) {
        SkySettings settings = weather_only(ClimateKind::temperate, 0, {2025, month, 10});
        settings.climate = {mean_c, 0, 0, 0};
        settings.climate.snow_season.emplace();
        return sky_under(preset, settings).snow_fraction_at({});
    };
    EXPECT_EQ(snow_share(Preset::rain, 1, -3), 1);
    EXPECT_EQ(snow_share(Preset::rain, 7, -3), 0);
    EXPECT_EQ(snow_share(Preset::rain, 1, 1), 0.5);
    EXPECT_EQ(snow_share(Preset::rain, 1, 2.5), 0);
    EXPECT_EQ(snow_share(Preset::snow, 7, 20), 1);
}

std::vector<DayRecord> week_of(std::int64_t seed, double step_min) {
    SkySettings settings = weather_only(ClimateKind::temperate, seed, {2025, 3, 1});
    settings.time_scale = 60;
    Sky sky(settings);
    for (int step = 0; step <= 7 * 1440 / step_min; ++step) sky.update(step_min);
    return {sky.recent_days(7).begin(), sky.recent_days(7).end()};
}

TEST(History, DependsOnTheSeedAndHardlyOnTheStep) {
    const std::vector<DayRecord> coarse = week_of(1, 6);
    const std::vector<DayRecord> fine = week_of(1, 1.5);
    EXPECT_EQ(week_of(1, 6), coarse);
    EXPECT_NE(week_of(2, 6), coarse);
    ASSERT_EQ(fine.size(), 7U);
    const auto apart = [&](double DayRecord::*figure) {
        double most = 0;
        for (int i = 0; i < 7; ++i) most = std::max(most, std::abs(coarse[i].*figure - fine[i].*figure));
        return most;
    };
    expect_between("mean_c", apart(&DayRecord::mean_c), 0, 0.004);
    expect_between("low_c", apart(&DayRecord::low_c), 0, 0.014);
    expect_between("humidity", apart(&DayRecord::humidity), 0, 0.0007);
    expect_between("mm", apart(&DayRecord::precipitation_mm), 0, 1e-9);
    const ClimateSummary first = summarise(coarse).value_or(ClimateSummary{});
    const ClimateSummary second = summarise(fine).value_or(ClimateSummary{});
    EXPECT_GT(first.wet_days, 0);
    EXPECT_EQ(std::tie(first.wet_days, first.frost_days, first.icing_days),
              std::tie(second.wet_days, second.frost_days, second.icing_days));
}

TEST(History, KeepsCompletedDaysWithGapsForJumpsAndNoneAfterARewind) {
    SkySettings settings = weather_only(ClimateKind::temperate, 1);
    settings.hour = 18;
    Sky sky = sky_under(Preset::rain, settings);
    sky.fast_forward(5);
    EXPECT_FALSE(sky.recent_climate(9));
    sky.fast_forward(27);
    ASSERT_EQ(sky.recent_days(99).size(), 2U);
    EXPECT_TRUE(sky.recent_days(0).empty());
    EXPECT_DOUBLE_EQ(sky.recent_days(2)[0].hours, 6);
    const DayRecord both = sky.recent_climate(2).value_or(ClimateSummary{}).whole;
    EXPECT_NEAR(both.precipitation_mm, 4 * 30, 1e-9);
    EXPECT_NEAR(both.mean_c, 0.2 * sky.recent_days(2)[0].mean_c + 0.8 * sky.recent_days(2)[1].mean_c, 1e-9);

    sky.set_time(time_of({2025, 1, 10}));
    sky.fast_forward(48);
    ASSERT_EQ(sky.recent_days(99).size(), 5U);
    EXPECT_EQ(sky.recent_days(3)[0].date().day, 3);
    EXPECT_EQ(sky.recent_days(3)[1].date().day, 10);
    sky.set_time(time_of({2025, 1, 3}, 12));
    EXPECT_EQ(sky.recent_days(99).size(), 2U);
    sky.fast_forward(24 * 50);
    EXPECT_EQ(sky.recent_days(99).size(), 31U);
}

}  // namespace
}  // namespace thalweg::sky
