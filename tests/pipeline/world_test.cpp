#include "pipeline/world.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cmath>

#include "pipeline/loading.hpp"
#include "pipeline/scratch.hpp"

namespace thalweg {
namespace {

constexpr int kSide = 80;

World make(std::string_view manifest, std::vector<Assignment> assignments = {}) {
    RunLog log;
    return make_world({}, test::load(manifest, std::move(assignments)), log);
}

/// A ridged slope that rises east out of the sea, with one pit below sea level far inland.
float surveyed_height_m(int x, int y) {
    if (x == 60 && y == 40) return -5;
    return static_cast<float>(4 * x - 41 + 2 * std::abs(y % 10 - 5));
}

std::string write_survey(const test::Scratch& scratch) {
    std::string text =
        fmt::format("ncols {0}\nnrows {0}\nxllcorner 5000\nyllcorner 9000\ncellsize 30\n", kSide);
    for (int y = 0; y < kSide; ++y) {
        for (int x = 0; x < kSide; ++x) text += fmt::format("{} ", surveyed_height_m(x, y));
        text += '\n';
    }
    scratch.write("survey.asc", text);
    return scratch.path() / "survey.asc";
}

TEST(World, StandsOnItsSeaLevel) {
    const World low = make(R"({"size": 129, "stage": "fluvial"})");
    const World high = make(R"({"size": 129, "stage": "fluvial", "sea_level_m": 100})");
    EXPECT_TRUE(low.geology.land == high.geology.land);
    EXPECT_LT(low.statistics.extent.height_m.lo, -20);
    for (std::size_t i = 0; i < low.geology.frame.size(); ++i) {
        ASSERT_NEAR(high.geology.height_m[i], low.geology.height_m[i] + 100, 1e-3);
        ASSERT_EQ(low.geology.height_m[i] > 0, low.geology.land[i] != 0) << i;
    }
}

TEST(World, TheForcingStageStopsBeforeErosion) {
    const World world = make(R"({"size": 65, "stage": "forcing", "source": {"kind": "block"}})");
    EXPECT_LE(world.statistics.extent.height_m.hi, 1);
    EXPECT_EQ(world.geology.fields.at("uplift")(9, 9), 0.25F);
    EXPECT_EQ(world.geology.fields.at("erodibility")(9, 9), 5e-5F);
}

TEST(World, ABlockIgnoresWhatIsNoPartOfItsProblem) {
    const char* block =
        R"({"size": 65, "source": {"kind": "block"}, "pipeline": {"fluvial": {"steps": 50}}})";
    const World plain = make(block);
    const World other =
        make(block, {{"pipeline.fluvial", R"({"deposition": 1, "max_slope_deg": 5, "peak_m": 900})"}});
    EXPECT_GT(plain.statistics.extent.height_m.hi, 5);
    EXPECT_TRUE(plain.geology.height_m == other.geology.height_m);
}

TEST(World, CancellingWhileItIsStoredLeavesNothing) {
    struct Cancelled {};
    const test::Scratch scratch;
    const World world = make(R"({"size": 65, "stage": "forcing", "source": {"kind": "block"}})");
    const Context ctx{make_thread_pool(2), Simd::scalar, [](double done) {
                          if (done > 0.5) throw Cancelled();
                      }};
    RunLog log;
    EXPECT_THROW(store_world(ctx, world, scratch.path() / "new/world", log), Cancelled);
    EXPECT_TRUE(scratch.contents().empty());
}

TEST(World, AFileKeepsItsHeightsAndItsInlandBasins) {
    const test::Scratch scratch;
    const World world = make("{}", {{"source.path", write_survey(scratch)}});
    ASSERT_EQ(world.geology.frame, (Frame{kSide, kSide, 30}));
    EXPECT_EQ(world.final_grid, world.geology.frame);
    for (int y = 0; y < kSide; ++y) {
        for (int x = 0; x < kSide; ++x) ASSERT_EQ(world.geology.height_m(x, y), surveyed_height_m(x, y));
    }
    EXPECT_EQ(world.geology.land(3, 40), 0);
    EXPECT_EQ(world.geology.land(60, 40), 1);
}

TEST(World, AFileErodesWhenAskedAndKeepsItsSeaFloor) {
    const test::Scratch scratch;
    const World world = make(R"({"source": {"erode_yr": 20000}})", {{"source.path", write_survey(scratch)}});
    double change_m = 0;
    for (int y = 0; y < kSide; ++y) {
        for (int x = 0; x < kSide; ++x) {
            const float here_m = world.geology.height_m(x, y) - surveyed_height_m(x, y);
            ASSERT_TRUE(world.geology.land(x, y) != 0 || here_m == 0);
            change_m += here_m;
        }
    }
    EXPECT_LT(change_m / (kSide * kSide), -1);
    // The high eastern edge wears down with the ground beside it.
    EXPECT_LT(world.geology.height_m(kSide - 1, 40), surveyed_height_m(kSide - 1, 40) - 1);
}

}  // namespace
}  // namespace thalweg
