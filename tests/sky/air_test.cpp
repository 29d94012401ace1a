// Wind, clouds, fog, lightning and dust: sections 7 to 11 of docs/weather.md's table.
#include <numeric>

#include "chunk/footing.hpp"
#include "core/keeper.hpp"
#include "sky/skies.hpp"

namespace thalweg::sky {
namespace {

/// Ridges 200 m high that run north and south, with crests at x = 0 and every 1200 m.
class Ridges final : public Footing {
public:
    const ChunkSettings& settings() const override { return settings_; }
    VoxelColumn column(int x_m, int /*y_m*/) const override {
        VoxelColumn column;
        column.height_m = static_cast<float>(110 + 100 * std::cos(2 * math::kPi * x_m / 1200));
        return column;
    }

private:
    ChunkSettings settings_{};
};

/// A cube of 10 m on snow.
struct Hut final : Solids {
    bool inside(Point3 point) const override {
        return std::abs(point.x) < 5 && std::abs(point.y) < 5 && point.z < 10;
    }
    double roughness_m(Vec2 /*place*/) const override { return kSmoothRoughnessM; }
};

Wind west_wind(int seed, GustParams gusts, const Footing* footing = nullptr, const Solids* solids = nullptr) {
    Wind wind(Seed(seed), gusts, footing, solids, 0);
    wind.follow({10, 0}, {});
    return wind;
}

double speed_at(const Wind& wind, Point3 point) {
    return wind.at(point).value_or(Point3{}).flat().length();
}

double mean_of(std::span<const double> values) {
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

TEST(Wind, IsTheWeathersAtTenMetresAndLogarithmicBelow) {
    const Sky sky = sky_under(Preset::rain, {.gusts = {.strength = 0}});
    const Point3 high = sky.wind_at({30, 40, 10}).value_or(Point3{});
    expect_near("at_10_m", high.length(), 7, 1e-9);
    EXPECT_LT((high.flat() - sky.conditions().wind_m_s).length(), 1e-9);
    expect_near("at_2_m", speed_at(*sky.wind(), {30, 40, 2}) / 7, 0.723, 5e-4);
    EXPECT_FALSE(sky.wind_at({5000, 0, 10}));
    EXPECT_GT(Sky({.climate = {.wind_from_deg = 270}}).conditions().wind_m_s.x, 0);
}

TEST(Wind, GustsAverageOutAndArriveDownwindOnTime) {
    std::vector<double> errors;
    std::vector<double> factors;
    for (int seed = 0; seed < 40; ++seed) {
        Wind wind = west_wind(seed, {});
        std::vector<double> speeds(1200);
        for (double& speed : speeds) {
            wind.blow(0.5);
            speed = speed_at(wind, {0, 0, 10});
        }
        double strongest = 0;
        for (std::size_t i = 0; i + 6 <= speeds.size(); ++i)
            strongest = std::max(strongest, mean_of(std::span(speeds).subspan(i, 6)));
        errors.push_back(std::abs(mean_of(speeds) / 10 - 1));
        factors.push_back(strongest / mean_of(speeds));
    }
    expect_between("mean_error", std::ranges::max(errors), 0, 0.05);
    expect_between("least_gust_factor", std::ranges::min(factors), 1.3, 1.7);
    expect_between("most_gust_factor", std::ranges::max(factors), 1.3, 1.7);

    Wind wind = west_wind(1, {.speed_m_s = 15});
    const double upwind = speed_at(wind, {-20, 7, 10});
    EXPECT_GT(std::abs(speed_at(wind, {40, 7, 10}) - upwind), 0.1);
    wind.blow(60.0 / 15);
    EXPECT_NEAR(speed_at(wind, {40, 7, 10}), upwind, 1e-9);
    wind.follow({10, 0}, {300, -200});
    EXPECT_NEAR(speed_at(wind, {40, 7, 10}), upwind, 1e-9) << "gusts do not move with the focus";
}

TEST(Wind, StopsInSolidsQuickensOnCrestsAndSlackensInTheLee) {
    const Hut hut;
    const Wind sheltered = west_wind(1, {.strength = 0}, nullptr, &hut);
    EXPECT_EQ(sheltered.at({1, 1, 5}), Point3{});
    EXPECT_NEAR(speed_at(sheltered, {-20, 0, 2}), 8.253, 1e-3);
    EXPECT_LT(speed_at(sheltered, {6, 0, 2}), 3);

    const Ridges ridges;
    const Wind wind = west_wind(1, {.strength = 0}, &ridges);
    const auto over = [&](double x_m) { return Point3{x_m, 0, ridges.height_m({x_m, 0}) + 10}; };
    EXPECT_GT(speed_at(wind, over(0)), 12);
    EXPECT_LT(speed_at(wind, over(300)), 0.7 * speed_at(wind, over(-300)));
    EXPECT_GT(wind.at(over(-300)).value_or(Point3{}).z, 1);
    EXPECT_EQ(wind.at({0, 0, 100}), Point3{});
}

constexpr Point3 kOverhead{0, 0, 1};
constexpr Point3 kSlanting{0.48, 0.36, 0.8};

CloudField field_of(Preset preset) {
    const Weather weather = weather_of(preset);
    return {cloud_shape(weather.cloud_cover, weather.clouds, 0), {1234, 56'789}, 321};
}

/// The transmittance along a ray from the ground, as a renderer finds it.
double march(const CloudField& field, Point3 from, Point3 light, int steps, float sharpness) {
    const double step_m = field.shape.thickness_m / light.z / steps;
    const Point3 base = from + light * ((field.shape.base_m - from.z) / light.z);
    double depth = 0;
    for (int i = 0; i < steps && depth < 20; ++i) {
        depth += cloud_density(field, base + light * ((i + 0.5) * step_m), sharpness) *
                 field.shape.extinction * step_m;
    }
    return std::exp(-depth);
}

TEST(Clouds, ShadeAsMuchGroundAsTheyCover) {
    for (const auto& [cover, wanted] : {std::pair{0.05, 0.048}, {0.4, 0.377}, {0.8, 0.818}}) {
        const CloudField field{cloud_shape(cover, {1}, 0)};
        for (const Point3 light : {kOverhead, kSlanting}) {
            double shaded = 0;
            for (int y = 0; y < 4; ++y) {
                for (int x = 0; x < 4; ++x) {
                    const ShadowGrid grid = make_shadow_grid(
                        best_simd_level(), ShadowView::about({8192.0 * x, 8192.0 * y, 0}, field, light));
                    for (const float through : grid.transmittance) shaded += through < 0.5F ? 0x1p-20 : 0;
                }
            }
            // A slanting light meets the clouds' sides too.
            expect_near(fmt::format("shaded_{}_{}", cover, light.z), shaded, wanted,
                        light == kOverhead ? 0.03 : 0.06);
        }
    }
    for (const Preset closed :
         {Preset::overcast, Preset::rain, Preset::thunderstorm, Preset::snow, Preset::blizzard}) {
        const ShadowView view = ShadowView::about({}, field_of(closed), kOverhead);
        EXPECT_LT(std::ranges::max(make_shadow_grid(best_simd_level(), view).transmittance), 1e-3);
    }
    Sky dusty = sky_under(Preset::dust_storm);
    dusty.refresh_shadows();
    EXPECT_GT(dusty.mean_transmittance(), 0.8) << "the sun still casts";
}

TEST(Clouds, AUniformSlabObeysBeersLaw) {
    const CloudField slab{{.base_m = 1000,
                           .thickness_m = 500,
                           .lift = 1,
                           .billow = 0,
                           .base_fade = 1e-4F,
                           .extinction = 0.003F}};
    const ShadowGrid grid = make_shadow_grid(best_simd_level(), ShadowView::about({}, slab, kOverhead));
    expect_near("slab", grid.at({100, 200, 0}, {}).value_or(-1), std::exp(-1.5), 1e-5);
    EXPECT_NEAR(march(slab, {}, kOverhead, 64, 1), std::exp(-1.5), 1e-5);
    EXPECT_EQ(grid.at({100, 200, 1600}, {}), 1);
}

TEST(Clouds, TheGridAgreesWithTheDensityThatIsDrawn) {
    for (const Preset preset : {Preset::partly_cloudy, Preset::fog, Preset::dust_storm}) {
        const CloudField field = field_of(preset);
        const ShadowGrid grid = make_shadow_grid(best_simd_level(), ShadowView::about({}, field, kSlanting));
        constexpr int kRays = 1000;
        double grid_error = 0;
        double march_error = 0;
        for (int i = 0; i < kRays; ++i) {
            const Point3 place{Seed(i)[0].uniform(-3500, 3500), Seed(i)[1].uniform(-3500, 3500), 0.2 * i};
            const double fine = march(field, place, kSlanting, 1024, 1);
            grid_error += std::abs(grid.at(place, field.drift_m).value_or(9) - fine) / kRays;
            march_error += std::abs(march(field, place, kSlanting, 64, 1) - fine) / kRays;
        }
        const std::string_view name = kPresetNames[static_cast<int>(preset)];
        expect_between(fmt::format("grid_error_{}", name), grid_error, 0, 0.05);
        expect_between(fmt::format("march_error_{}", name), march_error, 0, 0.05);
    }
}

TEST(Clouds, TheGridRefreshesFourTimesASecondAndItsMeanIgnoresTheShadowAtTheFocus) {
    Sky sky = sky_under(Preset::partly_cloudy);
    EXPECT_FALSE(sky.cloud_shadow_at({}));
    EXPECT_NEAR(sky.illuminance_at({}), sky.heavens().illuminance_lux(0.6), 1e-6);
    for (int frame = 0; frame < 61; ++frame) sky.update(1.0 / 60);
    EXPECT_EQ(sky.cloud_shadow()->refreshes(), 4);
    EXPECT_EQ(sky.cloud_shadow_at({9000, 0, 0}), 1);

    const auto first_where = [&](Point3 place, double through) {
        while (std::abs(sky.cloud_shadow_at(place).value_or(0) - through) > 0.01 && place.x < 3000)
            place.x += 10;
        return place;
    };
    const Point3 shaded = first_where({-3000, 0, 0}, 0);
    const Point3 lit = first_where(first_where(shaded, 1), 1);
    const auto mean_from = [&](Point3 focus, double through) {
        sky.set_focus(focus);
        sky.refresh_shadows();
        EXPECT_NEAR(sky.illuminance_at(focus) / sky.heavens().illuminance_lux(through), 1, 0.1);
        return sky.mean_transmittance();
    };
    const Point3 before = first_where(lit - Point3{150, 0, 0}, 0);
    expect_between("mean_change", std::abs(mean_from(lit, 1) / mean_from(before, 0) - 1), 0, 0.05);
}

TEST(Clouds, DriftWithTheWindWhateverTheStep) {
    Sky once = sky_under(Preset::rain);
    Sky often = sky_under(Preset::rain);
    const auto drift_m = [](const Sky& sky) { return sky.clouds().value_or(CloudField{}).drift_m; };
    const Vec2 start_m = drift_m(once);
    once.fast_forward(1.0 / 60);
    for (int second = 0; second < 60; ++second) often.update(1);
    EXPECT_LT((drift_m(once) - start_m - once.conditions().wind_m_s * 120).length(), 5);
    EXPECT_LT((drift_m(once) - drift_m(often)).length(), 0.5);
}

TEST(Fog, CountsClearAirOnceAndThinsUpward) {
    const auto own_share = [](Preset preset) {
        const Fog fog = sky_under(preset).fog();
        return fog.haze_per_m + fog.ground_per_m;
    };
    expect_near("clear", own_share(Preset::clear), 0, 1e-15);
    expect_near("overcast", own_share(Preset::overcast), 9.78e-5, 1e-8);
    expect_near("fogged_at_1_km", 1 - sky_under(Preset::partly_cloudy).fog().transmittance({}, {1000, 0, 0}),
                0.12, 0.005);
    const std::array<double, 10> visibility_m{40'000, 30'000, 20'000, 300, 6000, 3000, 1500, 1500, 200, 800};
    for (std::size_t i = 0; i < visibility_m.size(); ++i) {
        const Sky sky = sky_under(static_cast<Preset>(i));
        EXPECT_NEAR(sky.visibility_at({}), visibility_m[i], 1e-6);
        expect_near("contrast", sky.fog().transmittance({}, {0, visibility_m[i], 0}), 0.02, 1e-5);
    }
    const Fog fog = sky_under(Preset::fog).fog();
    EXPECT_NEAR((fog.extinction_per_m(50) - fog.extinction_per_m(5000)) / fog.ground_per_m, std::exp(-1),
                1e-9);
    double depth = 0;
    for (int i = 0; i < 500; ++i) depth += fog.extinction_per_m(-20 + 0.6 * (i + 0.5));
    EXPECT_NEAR(fog.transmittance({0, 0, -20}, {400, 0, 280}), std::exp(-depth), 1e-4);
}

std::vector<Strike> strikes_of(int minutes, double step_s, const Footing* footing = nullptr) {
    Sky sky = sky_under(Preset::thunderstorm, {.seed = 7, .systems = {.wind = false, .cloud_shadow = false}},
                        footing);
    std::vector<Strike> all;
    while (sky.real_s() < 60 * minutes) {
        sky.update(step_s);
        all.insert(all.end(), sky.strikes().begin(), sky.strikes().end());
    }
    return all;
}

TEST(Lightning, OneSeedsStrikesNeverChange) {
    std::string listed;
    for (const Strike& strike : strikes_of(1, 0.02)) {
        listed += fmt::format("{:.3f} s at {:.0f},{:.0f} x{}; ", strike.time_s, strike.position.x,
                              strike.position.y, strike.strokes);
    }
    EXPECT_EQ(listed,
              "10.028 s at 1336,1683 x4; 31.765 s at -298,-1088 x1; 38.651 s at -2065,-3356 x4; "
              "51.413 s at 3978,2321 x3; ");
    EXPECT_EQ(strikes_of(5, 0.02), strikes_of(5, 30));
}

TEST(Lightning, KeepsItsRateAndItsRangeAndFavoursHighGround) {
    const Ridges ridges;
    const std::vector<Strike> strikes = strikes_of(250, 60, &ridges);
    expect_near("of_1000", static_cast<double>(strikes.size()), 1000, 3 * std::sqrt(1000));
    std::vector<double> heights_m;
    for (const Strike& strike : strikes) {
        ASSERT_THAT(strike.position.flat().length(), testing::AllOf(testing::Ge(300), testing::Le(8000)));
        ASSERT_NEAR(strike.position.z, ridges.height_m(strike.position.flat()), 2);
        heights_m.push_back(strike.position.z);
    }
    EXPECT_GT(mean_of(heights_m), 140);
}

TEST(Lightning, AScriptedStrikeFlashesAndIsHeardOnTime) {
    Sky sky = sky_under(Preset::clear, {.climate = {20, 0, 0, 0}, .systems = {.cloud_shadow = false}});
    for (const double x_m : {1000, 2000, 21'000}) sky.strike({x_m, 0, 0}, 2);
    sky.update(0);
    ASSERT_EQ(sky.strikes().size(), 3U);
    const Strike strike = sky.strikes()[0];
    EXPECT_NEAR(strike.flash(0.043), std::exp(-1), 1e-9);
    EXPECT_NEAR(strike.flash(0.0601), 1, 0.01);
    EXPECT_TRUE(sky.flashing());
    std::vector<Thunder> heard;
    while (sky.real_s() < 90) {
        sky.update(0.1);
        heard.insert(heard.end(), sky.thunder().begin(), sky.thunder().end());
    }
    ASSERT_EQ(heard.size(), 2U);
    expect_near("thunder_s", heard[0].time_s, 2.91, 0.005);
    EXPECT_DOUBLE_EQ(heard[0].loudness, 2 * heard[1].loudness);
    EXPECT_FALSE(sky.flashing());
}

TEST(Dust, MovesOnlyOnDryBareGroundAndWithTheCubeOfTheWind) {
    EXPECT_EQ(sand_flux_kg_m_s(5.7, 0, 0), 0);
    EXPECT_GT(sand_flux_kg_m_s(5.8, 0, 0), 0);
    expect_near("flux_at_18", sand_flux_kg_m_s(18, 0, 0), 0.0964, 1e-4);
    EXPECT_LT(sand_flux_kg_m_s(18, 0.3, 0), 0.7 * sand_flux_kg_m_s(18, 0, 0));
    EXPECT_EQ(sand_flux_kg_m_s(60, 1, 0), 0);
    EXPECT_EQ(sand_flux_kg_m_s(60, 0, 0.02), 0);
    expect_near("doubled", sand_flux_kg_m_s(80, 0, 0) / sand_flux_kg_m_s(40, 0, 0), 8, 0.2);
    EXPECT_EQ(sky_under(Preset::dust_storm).dust_at({}), 1);
    EXPECT_EQ(sky_under(Preset::dust_storm).dust_at({0, 0, 3000}), 0);
    EXPECT_EQ(sky_under(Preset::rain).dust_at({}), 0);
}

TEST(Sky, HasTheSameBitsAtEverySimdLevelAndAfterASave) {
    const auto run = [](Sky& sky, Preset preset) {
        sky.force(preset, 0.3);
        std::vector<std::uint64_t> prints;
        for (int frame = 0; frame < 70; ++frame) {
            sky.set_focus({40.0 * frame, 0, 0});
            sky.update(0.03);
            if (const ShadowGrid* grid = sky.cloud_shadow()->grid())
                prints.push_back(fingerprint(grid->transmittance));
        }
        Keeper keeper;
        sky.keep(keeper);
        return std::pair(prints, keeper.take_bytes());
    };
    const auto start = [](Simd simd) { return sky_under(Preset::clear, {.time_scale = 600, .simd = simd}); };
    Sky unbroken = start(Simd::scalar);
    const auto first = run(unbroken, Preset::thunderstorm);
    const auto second = run(unbroken, Preset::fog);
    for (const Simd simd : supported_simd_levels()) {
        Sky sky = start(simd);
        EXPECT_EQ(run(sky, Preset::thunderstorm), first) << simd_name(simd);
        Sky restored({.seed = 99, .simd = simd});
        Keeper keeper(first.second);
        restored.keep(keeper);
        EXPECT_EQ(run(restored, Preset::fog), second) << simd_name(simd);
    }
}

}  // namespace
}  // namespace thalweg::sky
