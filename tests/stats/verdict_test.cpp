#include "stats/verdict.hpp"

#include <gmock/gmock.h>

#include <filesystem>

#include "io/elevation.hpp"
#include "support/scene.hpp"

namespace thalweg {
namespace {

using testing::HasSubstr;

Statistics sound() {
    Statistics statistics;
    statistics.extent = {.cells = 100,
                         .land_cells = 60,
                         .elevation_m = {-512.0, 1536.0},
                         .ramp_used_share = 0.5,
                         .fitting_elevation_m = {-180.0, 844.0}};
    statistics.measured_cells = 60;
    statistics.relief_m = 844.0;
    statistics.hypsometry.integral = 0.3;
    statistics.slopes = {.median_deg = 12.0, .p90_deg = 30.0, .p99_deg = 42.0, .under_15_share = 0.6};
    statistics.slope_area = {.fitted = true, .concavity = 0.45, .r2 = 0.97};
    return statistics;
}

/// The warnings that sound statistics earn after `spoil`.
template <class Spoil>
std::string warnings(Spoil spoil) {
    Statistics statistics = sound();
    spoil(statistics);
    const Verdict verdict = judge(statistics);
    std::string text;
    for (const Finding& finding : verdict.findings) {
        if (finding.grade == Grade::warning) text += finding.text;
    }
    EXPECT_EQ(verdict.grade == Grade::warning, !text.empty());
    return text;
}

TEST(Verdict, EachFaultNamesItsCure) {
    EXPECT_EQ(warnings([](Statistics&) {}), "");
    EXPECT_THAT(warnings([](Statistics& s) { s.slope_area.r2 = 0.3; }), HasSubstr("pipeline.fluvial.steps"));
    EXPECT_THAT(warnings([](Statistics& s) { s.slope_area.concavity = s.params.m = 0.9; }),
                HasSubstr("pipeline.fluvial.m "));
    EXPECT_THAT(warnings([](Statistics& s) { s.slopes.p99_deg = 75.0; }), HasSubstr("max_slope_deg"));
    EXPECT_THAT(warnings([](Statistics& s) { s.undrained_share = 0.3; }), HasSubstr("closed hollows"));
    EXPECT_THAT(warnings([](Statistics& s) { s.extent.clipped_share = 0.006; }), HasSubstr("[-180, 844]"));
    EXPECT_THAT(warnings([](Statistics& s) {
                    s.uplift_classes = {{"plain", 0.5, {.median_deg = 25.0}}};
                }),
                HasSubstr("plains are hills"));
}

TEST(Verdict, ASurveyIsDescribedAndNotBlamed) {
    EXPECT_EQ(warnings([](Statistics& s) {
                  s.params.surveyed = true;
                  s.slope_area.r2 = 0.3;
                  s.undrained_share = 0.3;
              }),
              "");
}

TEST(Verdict, GivesNoPassWithoutRivers) {
    Statistics statistics = sound();
    statistics.slope_area = {};
    EXPECT_EQ(judge(statistics).grade, Grade::note);
}

TEST(Verdict, RealMountainsPassAsIfWeHadMadeThem) {
    const std::filesystem::path folder = THALWEG_SOURCE_DIR "/../shared/data/dem";
    if (!std::filesystem::exists(folder)) GTEST_SKIP() << "no real elevation files at " << folder;
    for (const char* name : {"bigtujunga_30m.tif", "mackay_30m.tif", "missoula_31m.tif", "pozo_7m.tif"}) {
        const Elevation file = read_elevation({}, folder / name, {});
        const test::Scene scene(file.frame, [&](int x, int y) { return file.height_m(x, y); });
        for (const Finding& finding : judge(measure({}, scene.ground(), {})).findings) {
            EXPECT_EQ(finding.grade, Grade::good) << name << ": " << finding.text;
        }
    }
}

}  // namespace
}  // namespace thalweg
