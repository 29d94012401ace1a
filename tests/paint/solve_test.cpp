#include <gtest/gtest.h>

#include "paint/painted.hpp"
#include "support/contexts.hpp"

namespace thalweg::test {
namespace {

double quantile(std::vector<double> values, double share) {
    std::sort(values.begin(), values.end());
    return values.at(static_cast<std::size_t>(share * static_cast<double>(values.size())));
}

/// The largest landmass of a painting that has a pixel for each sample.
struct Baked {
    template <class Paint>
    Baked(const PlanetSettings& settings, const Paint& class_at, const Context& ctx = {make_thread_pool()}) {
        const Grid<std::uint8_t> classes = paint(settings.frame.width, settings.frame.height, class_at);
        landmass = find_landmasses(ctx, settings, classes).front();
        survey = survey_planet(ctx, settings, classes);
        ground = solve_landmass(ctx, settings, survey, landmass);
    }

    /// `value(x, y)` on the land where `holds` of the place in the world.
    template <class Value, class Holds>
    std::vector<double> collect(const Value& value, const Holds& holds) const {
        const Frame& frame = landmass.frame;
        std::vector<double> values;
        for (int y = 1; y + 1 < frame.height; ++y) {
            for (int x = 1; x + 1 < frame.width; ++x) {
                if (ground.forcing.land(x, y) != 0 && holds(Vec2{frame.x_m(x), frame.y_m(y)}))
                    values.push_back(value(x, y));
            }
        }
        return values;
    }
    template <class Holds>
    std::vector<double> heights_m(const Holds& holds) const {
        return collect([&](int x, int y) { return ground.height_m(x, y); }, holds);
    }
    template <class Holds>
    double median_deg(const Holds& holds) const {
        const Grid<float>& h = ground.height_m;
        const auto rise_m = [&](int x, int y) {
            return math::hypot(h(x + 1, y) - h(x - 1, y), h(x, y + 1) - h(x, y - 1));
        };
        return math::degrees(math::atan(quantile(collect(rise_m, holds), 0.5) / (2 * landmass.frame.cell_m)));
    }

    Landmass landmass;
    Survey survey;
    Landscape ground;
};

constexpr auto kAnywhere = [](Vec2 /*at*/) { return true; };
/// 8 km across, on `kWide`.
constexpr auto kIsland = [](int x, int y) { return from(x, y, 550, 550) < 500; };
constexpr Frame kWide{1101, 1101, 8.0};

TEST(PaintedLand, ReachesThePeakAndSlopeThatItsClassStates) {
    for (const Pictured wanted : {Pictured{80, 5}, Pictured{800, 29}}) {
        const Baked baked(planet_of(kWide, {{.pictured = wanted}}), kIsland);
        EXPECT_NEAR(quantile(baked.heights_m(kAnywhere), 0.995), wanted.peak_m, 0.15 * wanted.peak_m);
        EXPECT_NEAR(baked.median_deg(kAnywhere), wanted.slope_deg, 3);
    }
}

TEST(PaintedLand, TheSurveySaysWhatANarrowPatchCanReach) {
    const Baked baked(planet_of({501, 201, 8.0}, {{.pictured = Pictured{1500, 20}}}),
                      [](int x, int y) { return std::abs(x - 250) < 220 && std::abs(y - 100) < 60; });
    const ClassReach& reach = baked.survey.reach[kFirst];
    EXPECT_LT(reach.peak_m, 300);
    EXPECT_NEAR(quantile(baked.heights_m(kAnywhere), 0.995), reach.peak_m, 0.15 * reach.peak_m);
    EXPECT_NEAR(baked.median_deg(kAnywhere), reach.slope_deg, 3);
}

TEST(PaintedLand, ARateGivesAThirdOfTheSlopeOfADivide) {
    for (const auto& [uplift_mm_yr, slope_deg] : {std::pair{0.012, 0.58}, {0.25, 11.13}}) {
        const Baked baked(planet_of({601, 601, 8.0}, {{.uplift_mm_yr = uplift_mm_yr}}),
                          [](int x, int /*y*/) { return x > 10; });
        EXPECT_NEAR(baked.median_deg(kAnywhere), slope_deg, 0.25 * slope_deg);
    }
}

TEST(PaintedLand, MassifsTakeTheirShareAndLeaveAPlain) {
    for (const char* pattern : {"blocks", "ranges"}) {
        PlanetSettings settings =
            planet_of({551, 551, 16.0}, {{.pictured = Pictured{400, 20}, .massif = Massif{0.25, pattern}}});
        settings.params.massif_wavelength_km = 4;
        const Baked baked(settings, [](int x, int y) { return from(x, y, 275, 275) < 250; });
        const auto raised = [&](Vec2 at) {
            const Vec2 cell = at * (1 / baked.survey.frame.cell_m);
            return baked.survey.raised(static_cast<int>(cell.x), static_cast<int>(cell.y));
        };
        EXPECT_NEAR(baked.survey.reach[kFirst].raised_share, 0.25, 0.03);
        EXPECT_NEAR(baked.median_deg([&](Vec2 at) { return raised(at) > 0.5F; }), 20, 4);
        EXPECT_LT(baked.median_deg([&](Vec2 at) { return raised(at) < 0.02F; }), 4);
    }
}

TEST(PaintedLand, ACoastalPlainLiesBetweenTheRangeAndTheSea) {
    const Baked baked(planet_of({401, 401, 16.0}, {{.pictured = Pictured{500, 25}, .coastal_plain_km = 1.5}}),
                      [](int x, int /*y*/) { return x >= 25; });
    EXPECT_LT(baked.median_deg([](Vec2 at) { return at.x < 700; }), 7);
    EXPECT_GT(baked.median_deg([](Vec2 at) { return at.x > 2500; }), 20);
}

TEST(PaintedLand, AFaultRaisesItsFootwallAboveItsHangingWall) {
    const Baked baked(planet_of({701, 701, 16.0}, {{.pictured = Pictured{600, 22},
                                                    .faults = ClassFaults{16, {400, 400}, {5, 5}}}}),
                      [](int x, int /*y*/) { return x > 10; });
    ASSERT_FALSE(baked.survey.faults.empty());
    for (const FaultTrace& trace : baked.survey.faults) {
        const auto side_m = [&](double sign) {
            const auto beside = [&](Vec2 at) {
                const Vec2 offset = at - trace.fault.centre_m;
                return std::abs(offset.dot(trace.fault.strike)) < 1500 &&
                       std::abs(sign * offset.dot(trace.fault.strike.right()) - 600) < 300;
            };
            return quantile(baked.heights_m(beside), 0.5);
        };
        EXPECT_GT(side_m(1), side_m(-1) + 60);
    }
}

TEST(PaintedLand, ACapStandsHighAtItsPoleWithNoSeamAndTheSameBitsEverywhere) {
    const PlanetSettings settings = planet_of({300, 150, 16.0, true}, {{.pictured = Pictured{200, 12}}});
    const auto cap = [](int /*x*/, int y) { return y > 60; };
    const Baked baked(settings, cap);
    const Grid<float>& h = baked.ground.height_m;
    const int pole = h.height() - 1;
    EXPECT_GT(*std::min_element(h.row(pole), h.row(pole) + h.width()), 20);
    const auto step_m = [&](int x) {
        double sum_m = 0;
        for (int y = 0; y <= pole; ++y) sum_m += std::abs(h((x + 1) % 300, y) - h(x, y));
        return sum_m;
    };
    double steepest_m = 0;
    for (int x = 0; x < 299; ++x) steepest_m = std::max(steepest_m, step_m(x));
    EXPECT_LT(step_m(299), 1.1 * steepest_m);
    for (const Context& ctx : every_context())
        EXPECT_EQ(Baked(settings, cap, ctx).ground.height_m, h) << describe(ctx);
}

TEST(PaintedLand, ExtremeClassesStillMakeGround) {
    const std::vector<LegendClass> kinds{{.uplift_mm_yr = 0},
                                         {.uplift_mm_yr = 20, .k_mult = 0.05},
                                         {.pictured = Pictured{9000, 60}, .massif = Massif{0}},
                                         {.pictured = Pictured{1, 0.1}, .massif = Massif{1}}};
    const Baked baked(planet_of({161, 81, 8.0}, kinds), [](int x, int /*y*/) { return 1 + x / 41; });
    for (const float height_m : baked.ground.height_m)
        ASSERT_TRUE(height_m > 0 && height_m < 2000) << height_m;
}

}  // namespace
}  // namespace thalweg::test
