#include <gmock/gmock.h>

#include "stats/figures.hpp"
#include "stats/verdict.hpp"
#include "support/painted_scene.hpp"

namespace thalweg {
namespace {

using test::PaintedScene;
using testing::HasSubstr;
using testing::Not;

PaintingFigures painting_of(const Statistics& statistics) {
    return statistics.painting.value_or(PaintingFigures());
}

Finding finding_on(const Statistics& statistics, const std::string& topic) {
    const std::vector<Finding> findings = judge(statistics).findings;
    const auto found = std::ranges::find(findings, topic, &Finding::topic);
    return found == findings.end() ? Finding{"", Grade::warning, "absent"} : *found;
}

TEST(LegendClasses, HaveTheirOwnPeakSlopeAndDepth) {
    const PaintedScene scene;
    const PaintingFigures painting = painting_of(measure({}, scene.painted(), {}));
    ASSERT_EQ(painting.classes.size(), 4U);
    EXPECT_DOUBLE_EQ(painting.as_painted_share, 140.0 / 150);
    EXPECT_DOUBLE_EQ(painting.classes[0].at_depth_share, 0.5);

    const LegendClassFigures& hills = painting.classes[1];
    EXPECT_DOUBLE_EQ(hills.share, 1.0 / 3);
    EXPECT_NEAR(hills.baked.peak_m, 179.3, 2);
    EXPECT_NEAR(hills.baked.slope_deg, 20, 0.2);
    EXPECT_NEAR(hills.floor_slope_deg, 2, 0.1);
    EXPECT_DOUBLE_EQ(hills.raised_share, 0.4);
    EXPECT_DOUBLE_EQ(painting.classes[2].as_painted_share, 0.8);
    EXPECT_TRUE(painting_of(measure({make_thread_pool(7)}, scene.painted(), {})) == painting);
}

TEST(LegendClasses, AreListedOnlyIfPainted) {
    const std::string text = statistics_text(measure({}, PaintedScene().painted(), {}));
    EXPECT_THAT(text, HasSubstr("180 m at 21.0°"));
    EXPECT_THAT(text, Not(HasSubstr("unused")));
}

TEST(LegendClasses, ThatFallShortEarnANote) {
    PaintedScene scene;
    EXPECT_EQ(finding_on(measure({}, scene.painted(), {}), "Classes").grade, Grade::good);
    scene.legend.classes[1].pictured = {900, 21};
    const Finding finding = finding_on(measure({}, scene.painted(), {}), "Classes");
    EXPECT_EQ(finding.grade, Grade::note);
    EXPECT_THAT(finding.text, HasSubstr("for 900 m"));
}

TEST(LegendClasses, APaintingIsNeverWarnedForItsGround) {
    Statistics statistics = measure({}, PaintedScene().painted(), {});
    statistics.slopes.p99_deg = 70;
    statistics.undrained_share = 0.3;
    statistics.slope_area = {.fitted = true, .concavity = 0.1, .r2 = 0.5};
    EXPECT_NE(judge(statistics).grade, Grade::warning);
    Statistics all_sea{.painting = PaintingFigures()};
    EXPECT_NE(judge(all_sea).grade, Grade::warning);
    statistics.painting.reset();
    EXPECT_EQ(judge(statistics).grade, Grade::warning);
}

}  // namespace
}  // namespace thalweg
