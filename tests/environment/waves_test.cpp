// Waves, wakes and floating bodies.
#include <gtest/gtest.h>

#include <complex>

#include "environment/measured.hpp"
#include "environment/wave_cascade.hpp"

namespace thalweg::environment {
namespace {

constexpr double kTurn = 2 * math::kPi;
constexpr double kStepS = Waves::kStepS;

/// Its surface is at 0, and there is land east of `shore_m`.
struct Pond : WaterSource {
    explicit Pond(float its_depth_m = 30, double its_shore_m = 1e9, float its_current_m_s = 0)
        : depth_m(its_depth_m), shore_m(its_shore_m), current_m_s(its_current_m_s) {}
    std::optional<WaterPoint> water_at(Vec2 place) const override {
        return place.x < shore_m ? WaterPoint{0, depth_m, current_m_s} : WaterPoint{0.5F};
    }

    float depth_m;
    double shore_m;
    float current_m_s;
};

void run(Waves& waves, const Pond& pond, double seconds, Vec2 focus = {}) {
    for (int step = 0; step < seconds * 60; ++step) waves.advance(pond, focus, kStepS);
}
double height(const Waves& waves, Vec2 place) {
    return waves.height_m(place).value_or(NAN);
}
Body body_of(const Waves& waves, std::uint32_t id) {
    return waves.body(id).value_or(Body{});
}
Body ball(Point3 position, double radius_m, double density_kg_m3 = 0) {
    return {.position = position, .radii_m = {radius_m, radius_m, radius_m}, .density_kg_m3 = density_kg_m3};
}
Body stone(Vec2 place) {
    return ball({place.x, place.y, 1.5}, 0.15, 2600);
}
double highest(const Waves& waves, int cascade) {
    const CascadeView view = waves.cascade(cascade);
    float most_m = 0;
    for (int y = 0; y < view.side; ++y) {
        for (int x = 0; x < view.side; ++x)
            most_m = std::max(most_m, std::abs(view.height_m[y * view.stride + x]));
    }
    return most_m;
}

/// The square of the angular frequency that a kernel gives a wave, of `wave` radians to the texel.
double response(const WaveKernel& kernel, Vec2 wave) {
    double sum = 0;
    for (int j = -kWaveReach; j <= kWaveReach; ++j) {
        for (int i = -kWaveReach; i <= kWaveReach; ++i)
            sum += kernel[std::abs(j)][std::abs(i)] * math::cos(i * wave.x + j * wave.y);
    }
    return sum;
}

TEST(Waves, KernelsDisperseWithinThreePerCentAndAreStable) {
    double worst = 0;
    for (const double texel_m : {0.04, 0.1, 0.4, 1.6, 32.0}) {
        for (const double depth_texels : {0.35, 1.0, 2.5, 32.0}) {
            const WaveKernel kernel = fit_wave_kernel(texel_m, depth_texels * texel_m);
            for (int spoke = 0; spoke <= 5; ++spoke) {
                const Vec2 way = Vec2::heading(spoke * kTurn / 40);
                for (int halves = 6; halves <= 24; ++halves) {
                    const double k = kTurn / (halves / 2.0 * texel_m);
                    const double wanted =
                        (9.81 * k + 7.4e-5 * k * k * k) * math::tanh(k * depth_texels * texel_m);
                    worst = std::max(worst,
                                     std::abs(std::sqrt(response(kernel, way * (k * texel_m)) / wanted) - 1));
                }
                // Every wave is pulled back, and none so hard that a step overshoots.
                for (int k = 1; k * 0.03 * way.x <= math::kPi; ++k) {
                    ASSERT_GT(response(kernel, way * (k * 0.03)), 0)
                        << texel_m << ' ' << depth_texels << ' ' << k;
                    ASSERT_LT(response(kernel, way * (k * 0.03)) * kStepS * kStepS, 1);
                }
            }
        }
    }
    EXPECT_LT(noted("error", worst), 0.03);
}

/// Bobs a float at the origin, and gives the height and phase of its waves at every 10 cm eastwards from
/// `from_m`.
std::vector<std::complex<double>> bobbing(const Pond& pond, double hertz, double radius_m, double from_m,
                                          double to_m) {
    Waves waves({.side = 192});
    const std::uint32_t id = waves.add_body(ball({}, radius_m));
    std::vector<std::complex<double>> found(static_cast<std::size_t>((to_m - from_m) * 10) + 1);
    for (int step = 0; step < 25 * 60; ++step) {
        const Vec2 phase = Vec2::heading(kTurn * hertz * step * kStepS);
        waves.set_body(id, ball({0, 0, 0.1 * radius_m * phase.y}, radius_m));
        waves.advance(pond, {}, kStepS);
        for (std::size_t k = 0; step >= 15 * 60 && k < found.size(); ++k)
            found[k] += height(waves, {from_m + 0.1 * static_cast<double>(k), 0}) / 300 *
                        std::complex(phase.x, phase.y);
    }
    return found;
}
double wavelength_m(const std::vector<std::complex<double>>& waves) {
    double turned = 0;
    for (std::size_t k = 1; k < waves.size(); ++k) turned += std::arg(waves[k] / waves[k - 1]);
    return kTurn * 0.1 * static_cast<double>(waves.size() - 1) / std::abs(turned);
}

TEST(Waves, SevenTenthsOfAHertzMakesWavesOfThreePointTwoMetresWhichShallowsShorten) {
    EXPECT_NEAR(noted("deep", wavelength_m(bobbing(Pond(), 0.7, 0.6, 3, 11))), 3.186, 0.1);
    // The root of the dispersion relation in 30 cm.
    EXPECT_NEAR(noted("shallow", wavelength_m(bobbing(Pond(0.3F), 0.7, 0.25, 3, 11))), 2.21, 0.1);
}

TEST(Waves, ShoresReflectAndDryLandStaysAtZero) {
    const auto standing = [](const Pond& pond) {
        std::vector<double> heights;
        for (const std::complex<double> wave : bobbing(pond, 0.7, 0.6, 4, 6))
            heights.push_back(std::abs(wave));
        return std::ranges::max(heights) / std::ranges::min(heights);
    };
    EXPECT_LT(noted("open", standing(Pond())), 2);
    EXPECT_GT(noted("by a shore", standing(Pond(30, 6.4))), 3);

    const Pond pond(3, 2.4);
    Waves waves({.side = 128});
    waves.advance(pond, {}, 0);
    EXPECT_EQ(waves.height_m({}), 0) << "No time need pass for the windows to be filled.";
    waves.add_body(stone({1.5, 0}));
    waves.add_body(ball({2, 3, 0}, 1));
    double wet_m = 0;
    for (int step = 0; step < 240; ++step) {
        waves.advance(pond, {}, kStepS);
        wet_m = std::max(wet_m, std::abs(height(waves, {2.1, 0})));
        for (const Vec2 dry : {Vec2{2.45, 0}, {2.6, 3}, {5, 0}, {20, 0}}) {
            ASSERT_EQ(height(waves, dry), 0);
            ASSERT_EQ(waves.foam(dry), 0);
        }
    }
    EXPECT_GT(wet_m, 0.005);
    EXPECT_FALSE(waves.height_m({-110, 0}));
}

TEST(Waves, ARestingBodyLowersOnlyTheWaterBeneathItWhereverTheFocusGoes) {
    const Pond pond;
    Waves waves;
    waves.add_body({.position = {0, 0, 0.064}, .radii_m = {1, 1, 0.1}});
    run(waves, pond, 30);
    const double beneath_m = noted("beneath", height(waves, {}));
    EXPECT_NEAR(beneath_m, -0.036, 0.0036);
    EXPECT_LT(noted("at 3.5 m", std::abs(height(waves, {3.5, 0}))), 1.1e-4);
    for (int step = 0; step <= 120; ++step) waves.advance(pond, Vec2{4, -3} * (step / 120.0), kStepS);
    EXPECT_LT(noted("moved by", std::abs(height(waves, {}) - beneath_m)), 1e-4);
    EXPECT_LT(std::abs(height(waves, {3.5, 0})), 1.1e-4);
}

/// Of a hull at 2 m/s through the water.
void expect_kelvin_wake(const Waves& waves, Vec2 hull, Vec2 astern, const std::string& name) {
    std::vector<double> crossings_m;
    for (int cm = 400; cm < 2200; ++cm) {
        if (height(waves, hull + astern * (cm / 100.0)) < 0 &&
            height(waves, hull + astern * ((cm + 1) / 100.0)) >= 0)
            crossings_m.push_back(cm / 100.0);
    }
    ASSERT_GT(crossings_m.size(), 4);
    const double length_m =
        (crossings_m.back() - crossings_m.front()) / static_cast<double>(crossings_m.size() - 1);
    EXPECT_NEAR(noted(fmt::format("{} wavelength", name), length_m), 2.56, 0.1);

    // The arms are the rays from the hull along which the waves are highest.
    std::vector<double> energies(450);
    for (std::size_t tenths = 0; tenths < energies.size(); ++tenths) {
        const Vec2 off = Vec2::heading(math::radians(0.1 * static_cast<double>(tenths)));
        for (int dm = 120; dm < 280; ++dm)
            energies[tenths] +=
                math::square(height(waves, hull + (astern * off.x + astern.right() * off.y) * (dm / 10.0)));
    }
    const auto arm = std::ranges::max_element(energies);
    const double degrees =
        noted(fmt::format("{} angle", name), 0.1 * static_cast<double>(arm - energies.begin()));
    EXPECT_LT(degrees, 19.47);
    EXPECT_GT(degrees, 0.9 * 19.1);
    EXPECT_LT(noted(fmt::format("{} energy at 30 degrees", name), energies[300] / *arm), 0.1);
}

TEST(Waves, AHullLeavesKelvinsWake) {
    const Pond pond;
    for (const double heading : {0.0, 0.6}) {
        const Vec2 ahead = Vec2::heading(heading);
        Waves waves;
        const std::uint32_t id =
            waves.add_body({{0, 0, 0.1}, {2 * ahead.x, 2 * ahead.y, 0}, {1, 0.5, 0.25}, heading});
        for (int step = 0; step < 30 * 60; ++step)
            waves.advance(pond, body_of(waves, id).position.flat(), kStepS);
        expect_kelvin_wake(waves, body_of(waves, id).position.flat(), ahead * -1,
                           heading > 0 ? "slanting" : "east");
    }
}

TEST(Waves, ACurrentPastAMooredHullLeavesTheSameWake) {
    const Pond river(30, 1e9, 2);
    Waves waves;
    waves.add_body({.position = {0, 0, 0.1}, .radii_m = {1, 0.5, 0.25}});
    run(waves, river, 30);
    expect_kelvin_wake(waves, {}, {1, 0}, "moored");
}

TEST(Waves, AStoneMakesRingsAndFoamWhichDieAway) {
    const Pond pond(5);
    Waves waves({.side = 128});
    const std::uint32_t id = waves.add_body(stone({}));
    run(waves, pond, 0.4);
    EXPECT_TRUE(waves.cascade(0).idle);
    run(waves, pond, 0.6);
    EXPECT_GT(noted("foam", waves.foam({0.15, 0}).value_or(NAN)), 0.2);
    EXPECT_LE(waves.foam({0.15, 0}), 1);
    double ring_m = 0;
    double uneven_m = 0;
    for (int step = 0; step < 300; ++step) {
        waves.advance(pond, {}, kStepS);
        ring_m = std::max(ring_m, height(waves, {2, 0}));
        uneven_m =
            std::max(uneven_m, std::abs(height(waves, {2, 0}) - height(waves, Vec2::heading(2.3) * 2)));
    }
    EXPECT_GT(noted("ring", ring_m), 0.003);
    EXPECT_LT(noted("uneven", uneven_m / ring_m), 0.4);
    EXPECT_NEAR(body_of(waves, id).position.z, -4.85, 1e-6);
    run(waves, pond, 40);
    for (int cascade = 0; cascade < Waves::kCascades; ++cascade)
        EXPECT_TRUE(waves.cascade(cascade).idle) << cascade;
    EXPECT_EQ(waves.foam({0.15, 0}), 0);
}

TEST(Waves, StayBoundedOverARaggedBed) {
    struct Shoals : WaterSource {
        std::optional<WaterPoint> water_at(Vec2 at) const override {
            const double depth_m = 0.4 + 0.5 * math::sin(at.x * 1.3) * math::cos(at.y * 0.7) + 0.1 * at.x;
            if (depth_m < 0) return WaterPoint{};
            return WaterPoint{0, static_cast<float>(depth_m), static_cast<float>(2 * math::sin(at.y)),
                              at.x > 1 ? 2.0F : -1.0F};
        }
    } const shoals;
    Waves waves({.side = 64});
    const std::uint32_t id = waves.add_body(ball({1, 0, 0}, 1));
    for (int step = 0; step < 120 * 60; ++step) {
        if (step == 600) waves.remove_body(id);
        waves.advance(shoals, {}, kStepS);
    }
    for (int cascade = 0; cascade < Waves::kCascades; ++cascade)
        EXPECT_LT(highest(waves, cascade), 1e-3) << cascade;
}

TEST(Buoyancy, ASphereSinksByItsDensityAndComesToRest) {
    const Pond pond;
    for (const auto& [radius_m, density] :
         {std::pair(0.5, 500.0), {0.03, 500.0}, {4.0, 500.0}, {0.5, 30.0}, {0.5, 850.0}}) {
        Waves waves({.side = 128});
        const std::uint32_t id = waves.add_body(ball({0, 0, radius_m + 0.2}, radius_m, density));
        run(waves, pond, 30);
        const Body body = body_of(waves, id);
        // The volume of a cap.
        const double draught = 1 - body.position.z / radius_m;
        const double under = draught * draught * (3 - draught) / 4;
        const std::string name = fmt::format("{} m of {}", radius_m, density);
        EXPECT_NEAR(noted(name, under), density / 1000, 0.01) << name;
        EXPECT_LT(body.velocity_m_s.length(), 0.01) << name;
        EXPECT_LT(body.tilt.length(), 0.01) << name;
    }
}

TEST(Buoyancy, IsTheWeightOfWaterDisplacedAndLeavesOutABodysOwnHollow) {
    const Pond pond;
    Waves waves({.side = 128});
    const double whole_n = 9810 * 4 * math::kPi / 3 * 0.125;
    EXPECT_NEAR(waves.buoyancy(pond, ball({0, 0, -3}, 0.5)).force_n.z, whole_n, 1e-3);
    EXPECT_EQ(waves.buoyancy(pond, ball({0, 0, 0.6}, 0.5)).force_n.z, 0);
    const std::uint32_t id = waves.add_body(ball({}, 0.5));
    run(waves, pond, 15);
    EXPECT_LT(height(waves, {}), -0.4);
    EXPECT_NEAR(noted("held", waves.buoyancy(id).value_or(Buoyancy{}).force_n.z / whole_n), 0.5, 0.005);
    Body bow_down = ball({30, 0, 0}, 0.5);
    bow_down.tilt = {-0.2, 0};
    EXPECT_GT(waves.buoyancy(pond, bow_down).moment_n_m.x, 10);
}

TEST(Buoyancy, AFloatDriftsWithTheCurrentAndABoatSteersAndRunsAground) {
    const Pond river(3, 1e9, 1);
    Waves waves({.side = 64});
    const std::uint32_t cork = waves.add_body(ball({}, 0.1, 300));
    run(waves, river, 20, {10, 0});
    EXPECT_NEAR(noted("drift", body_of(waves, cork).velocity_m_s.x), 1, 0.06);

    const Pond pond(3, 40);
    waves = Waves({.side = 128});
    const std::uint32_t boat = waves.add_body(
        {.radii_m = {2, 0.8, 0.4}, .heading = 2, .density_kg_m3 = 300, .drive_m_s = Vec2{2, 0}});
    const auto sail = [&](int seconds) {
        for (int step = 0; step < 60 * seconds; ++step)
            waves.advance(pond, body_of(waves, boat).position.flat(), kStepS);
        return body_of(waves, boat);
    };
    const Body cruising = sail(15);
    EXPECT_LT((cruising.velocity_m_s - Point3{2, 0, 0}).length(), 0.05);
    EXPECT_NEAR(noted("cruising height", cruising.position.z), 0.11, 0.1);
    EXPECT_LT(noted("trim", cruising.tilt.length()), 0.15);
    const Body stranded = sail(15);
    EXPECT_NEAR(noted("aground at", stranded.position.x), 40, 1);
    EXPECT_LT(stranded.velocity_m_s.length(), 0.05);
}

TEST(Waves, GiveTheSameBitsAtEverySimdLevelAndAfterASave) {
    const Pond river(2, 3, 0.8F);
    const auto sail = [&](Waves& waves, int first, int end) {
        if (first == 0) {
            waves.add_body({.radii_m = {1, 0.5, 0.3}, .density_kg_m3 = 400, .drive_m_s = Vec2{-1, 2}});
            waves.add_body(stone({1, 2}));
        }
        for (int k = first; k < end; ++k)
            waves.advance(river, {-0.01 * k, 0.03 * k}, k % 3 == 0 ? 0.03 : 0.011);
    };
    Waves unbroken({.side = 64});
    sail(unbroken, 0, 70);
    const std::vector<std::uint8_t> midway = saved(unbroken);
    sail(unbroken, 70, 160);
    const std::vector<std::uint8_t> wanted = saved(unbroken);
    ASSERT_GT(highest(unbroken, 0), 0.01);
    for (const Simd simd : supported_simd_levels()) {
        Waves waves({.side = 64}, simd);
        sail(waves, 0, 70);
        EXPECT_TRUE(saved(waves) == midway) << simd_name(simd);
        Waves restored({.side = 80}, simd);
        restore(restored, midway);
        sail(restored, 70, 160);
        EXPECT_TRUE(saved(restored) == wanted) << simd_name(simd);
    }

    EXPECT_THROW(restore(unbroken, std::span(midway).first(midway.size() / 2)), SaveError);
    EXPECT_THROW(unbroken.advance(river, {}, NAN), InputError);
    EXPECT_THROW(unbroken.advance(river, {}, -1), InputError);
    EXPECT_THROW(unbroken.add_body(ball({}, 0)), InputError);
    EXPECT_THROW(unbroken.set_body(1, ball({NAN, 0, 0}, 1)), InputError);
    EXPECT_TRUE(saved(unbroken) == wanted);
}

}  // namespace
}  // namespace thalweg::environment
