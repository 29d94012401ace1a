// What all targets stand on: names, resampling and cutting to a window.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "export/cut_vectors.hpp"
#include "export/fixture.hpp"
#include "export/names.hpp"
#include "export/resampler.hpp"

namespace thalweg {
namespace {

using testing::ElementsAre;

TEST(Names, BecomeDistinctFileNamesThatNoProgramMisreads) {
    const std::vector<std::string> names{
        "a b", "a_b", "A/B",   "../..", "Éboulis \"nord\"", "E\u0301te\u0301", "aux", "rock_x1_y-2",
        "v2",  "v_2", "Скала", "СКАЛА"};
    EXPECT_THAT(layer_stems(names),
                ElementsAre("a_b_2", "a_b", "A_B_3", "layer", "Eboulis_nord", "Ete", "aux_layer",
                            "rock_x_1_y_-2", "v_2", "v_2_2", "Скала", "СКАЛА_2"));
}

TEST(Names, StayTextInMarkdown) {
    EXPECT_EQ(markdown_code("<b>*a*</b>\n# b"), "`<b>*a*</b> # b`");
    EXPECT_EQ(markdown_code("`a``"), "``` `a`` ```");
    EXPECT_EQ(markdown_cell("a|b"), "`a\\|b`");
}

struct Samples {
    int width = 0;
    std::vector<float> height_m;
    std::vector<std::vector<std::uint8_t>> layers;

    float at(int x, int y) const { return height_m[static_cast<std::size_t>(y) * width + x]; }
    void add(const GroundBand& band) {
        EXPECT_EQ(static_cast<std::size_t>(band.first_row) * width, height_m.size());
        height_m.insert(height_m.end(), band.height_m.begin(), band.height_m.end());
        layers.resize(band.layers.size());
        for (std::size_t i = 0; i < layers.size(); ++i)
            layers[i].insert(layers[i].end(), band.layers[i].begin(), band.layers[i].end());
    }
    bool operator==(const Samples&) const = default;
};

Samples direct(const ExportFixture& world, const ExportGrid& grid) {
    Samples samples{grid.width};
    world.stream({}, grid, true, [&](const GroundBand& band) { samples.add(band); });
    return samples;
}

Samples resampled(const ExportFixture& world, const ExportGrid& grid, const Context& ctx = {}) {
    const ExportFacts& facts = world.facts();
    Samples samples{grid.width};
    GroundResampler resampler(facts.frame, grid, static_cast<int>(facts.layers.size()), facts.elevation_m,
                              [&](const GroundBand& band) { samples.add(band); });
    world.stream({}, ExportGrid::of(facts.frame), true,
                 [&](const GroundBand& band) { resampler.add(ctx, band); });
    return samples;
}

/// 401 x 401 samples of `height_m(x, y)`, within 0 to 1000 m, put on `side` x `side`.
template <class Height>
Samples resampled(int side, const Height& height_m) {
    const Frame frame{401, 401};
    std::vector<float> heights;
    for (int y = 0; y < frame.height; ++y) {
        for (int x = 0; x < frame.width; ++x) heights.push_back(static_cast<float>(height_m(x, y)));
    }
    Samples samples{side};
    GroundResampler(frame, ExportGrid::over(frame, side, side), 0, {0, 1000}, [&](const GroundBand& band) {
        samples.add(band);
    }).add({}, {0, frame.height, heights});
    return samples;
}

TEST(Resampler, FollowsSmoothGroundAndKeepsItsCornersAndTheLayersSum) {
    const ExportFixture world;
    const Frame& frame = world.facts().frame;
    for (const auto& [width, height] : {std::pair{1009, 505}, {302, 200}, {127, 253}, {97, 61}}) {
        const ExportGrid grid = ExportGrid::over(frame, width, height);
        const Samples got = resampled(world, grid);
        const Samples wanted = direct(world, grid);
        ASSERT_EQ(got.height_m.size(), wanted.height_m.size());
        float worst_m = 0;
        int worst_weight = 0;
        int wrong_sums = 0;
        for (std::size_t i = 0; i < got.height_m.size(); ++i) {
            worst_m = std::max(worst_m, std::abs(got.height_m[i] - wanted.height_m[i]));
            wrong_sums += got.layers[0][i] + got.layers[1][i] + got.layers[2][i] != 255;
            for (int layer = 0; layer < 3; ++layer)
                worst_weight =
                    std::max(worst_weight, std::abs(got.layers[layer][i] - wanted.layers[layer][i]));
        }
        EXPECT_LT(worst_m, 0.05) << width;
        EXPECT_LE(worst_weight, 2) << width;
        EXPECT_EQ(wrong_sums, 0) << width;
        for (const int x : {0, width - 1}) {
            for (const int y : {0, height - 1}) EXPECT_EQ(got.at(x, y), wanted.at(x, y)) << width;
        }
    }
}

TEST(Resampler, LeavesTheOwnSamplesAloneAndRepeatsTheEdgePastThem) {
    const ExportFixture world;
    const ExportGrid padded{512, 256, 4, 4};
    EXPECT_TRUE(resampled(world, padded) == direct(world, padded));
}

TEST(Resampler, AveragesRipplesThatTheNewGridCannotHold) {
    const auto ripples = [](int x, int y) { return 500 + 100 * std::sin(1.7 * x) + 100 * std::sin(2.3 * y); };
    const Samples got = resampled(58, ripples);
    for (int i = 2; i < 56; ++i) EXPECT_NEAR(got.at(i, 57 - i), 500, 1);
}

TEST(Resampler, KeepsAPlaneFlatToItsEdges) {
    for (const int side : {2, 3, 150, 333, 900}) {
        const Samples got = resampled(side, [](int x, int y) { return 1.5 * x + y; });
        const double step = 400.0 / (side - 1);
        for (int i = 0; i < side; ++i) ASSERT_NEAR(got.at(i, i), 2.5 * i * step, 1e-3) << side << " at " << i;
    }
}

TEST(Resampler, LeavesTheElevationRangeOnlyWhereTheGroundDoes) {
    const Samples cliff = resampled(1000, [](int x, int y) { return x > y ? 1000 : 0; });
    EXPECT_EQ(std::ranges::min(cliff.height_m), 0);
    EXPECT_EQ(std::ranges::max(cliff.height_m), 1000);
    EXPECT_EQ(std::ranges::max(resampled(1000, [](int x, int) { return x > 9 ? 1200 : 0; }).height_m), 1200);
}

TEST(Resampler, GivesTheSameBitsHoweverTheWorkIsCut) {
    ExportFixture world(91, 301);
    for (const ExportGrid& grid :
         {ExportGrid::over(world.facts().frame, 33, 17), ExportGrid{200, 700, 1.9, 1.7}}) {
        world.band_rows = 1000;
        const Samples whole = resampled(world, grid);
        for (const int threads : {1, 2, 7}) {
            world.band_rows = threads;
            EXPECT_TRUE(resampled(world, grid, {make_thread_pool(threads)}) == whole) << threads;
        }
    }
}

TEST(Resampler, ForgetsOldRowsWithoutChangingTheResult) {
    // So wide that only a few dozen rows are kept.
    const ExportFixture world(5, 150);
    const Samples wide = resampled(world, {32769, 61, 0.5, 9.7});
    const Samples narrow = resampled(world, {20, 61, 0.5, 9.7});
    for (int y = 0; y < 61; ++y) EXPECT_EQ(wide.at(13, y), narrow.at(13, y)) << y;
}

Ring box(double west, double north, double east, double south) {
    return {{west, north}, {west, south}, {east, south}, {east, north}};
}

Ring hole(double west, double north, double east, double south) {
    return box(east, north, west, south);
}

std::vector<double> areas(const std::vector<Polygon>& parts) {
    std::vector<double> areas_m2(parts.size());
    std::ranges::transform(parts, areas_m2.begin(), [](const Polygon& part) { return area_m2(part); });
    std::ranges::sort(areas_m2);
    return areas_m2;
}

TEST(Cutting, PartsAPolygonAndKeepsItsHoles) {
    const Polygon lake{{box(0, 0, 100, 100), hole(20, 20, 80, 80), hole(5, 45, 10, 50)}};
    EXPECT_THAT(cut_polygon({{-1, -1}, {200, 200}}, lake), testing::SizeIs(1));
    EXPECT_THAT(areas(cut_polygon({{0, 0}, {100, 100}}, lake)), ElementsAre(6375));
    EXPECT_THAT(areas(cut_polygon({{-10, 40}, {200, 20}}, lake)), ElementsAre(375, 400));
    EXPECT_THAT(areas(cut_polygon({{50, 50}, {100, 100}}, lake)), ElementsAre(1600));
    EXPECT_THAT(areas(cut_polygon({{2, 40}, {10, 20}}, lake)), ElementsAre(175));
    EXPECT_THAT(cut_polygon({{30, 30}, {10, 10}}, lake), testing::IsEmpty());
    EXPECT_THAT(cut_polygon({{100, 0}, {10, 10}}, lake), testing::IsEmpty());
}

TEST(Cutting, FindsWhatLiesAcrossTheSeam) {
    const Polygon lake{{box(-30, 0, 20, 10)}};
    EXPECT_THAT(areas(cut_polygon({{0, 0}, {1000, 50}, 1000}, lake)), ElementsAre(200, 300));
    const std::vector<Polygon> across = cut_polygon({{900, 0}, {200, 50}, 1000}, lake);
    ASSERT_THAT(areas(across), ElementsAre(500));
    EXPECT_THAT(across[0].rings[0], testing::Contains(Vec2{70, 10}));
}

TEST(Cutting, EndsARiverAtTheEdgeAndKeepsItsConfluences) {
    const auto point = [](double x, double y, double bed_m) { return RiverPoint{{x, y}, bed_m, 2, 1}; };
    const Waters waters{
        {{.id = 0, .points = {point(500, 500, 9), point(600, 500, 0)}},
         {.id = 1, .points = {point(150, 150, 30), point(250, 150, 10)}},
         {.id = 2,
          .downstream = 1,
          .ends = ReachEnd::river,
          .points = {point(120, 120, 60), point(120, 80, 50), point(150, 80, 44), point(150, 150, 30)}}}};
    const std::vector<Reach> cut = cut_waters({{100, 100}, {100, 100}}, waters).reaches;
    ASSERT_EQ(cut.size(), 3U);
    EXPECT_THAT(cut[0].points, ElementsAre(point(50, 50, 30), point(100, 50, 20)));
    EXPECT_EQ(cut[0].ends, ReachEnd::edge);
    EXPECT_THAT(cut[1].points, ElementsAre(point(20, 20, 60), point(20, 0, 55)));
    EXPECT_EQ(std::pair(cut[1].ends, cut[1].downstream), std::pair(ReachEnd::edge, kNoId));
    EXPECT_THAT(cut[2].points, ElementsAre(point(50, 0, 40), point(50, 50, 30)));
    EXPECT_EQ(std::pair(cut[2].ends, cut[2].downstream), std::pair(ReachEnd::river, 0));

    const Waters whole = ExportFixture().vectors().waters;
    EXPECT_TRUE(cut_waters({{0, 0}, {1200, 800}}, whole) == whole);
}

}  // namespace
}  // namespace thalweg
