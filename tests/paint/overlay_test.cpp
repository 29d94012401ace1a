#include "paint/overlay.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <map>
#include <numbers>

#include "core/parallel.hpp"

namespace thalweg {
namespace {

/// 2000 m by 1000 m, under an overlay whose pixels are 10 m.
constexpr Frame kWorld{500, 251, 4.0, true};
constexpr Frame kSheet{200, 100};
constexpr std::uint8_t kTown = 1, kRoad = 2;

MarkLegend legend() {
    return {{{"town", rgb(0xff0000)}, {"road", rgb(0x0000ff), "path"}, {"ruin", rgb(0x800088)}}};
}

template <class Holds>
std::vector<Feature> features_where(std::uint8_t mark, const Holds& holds, const Frame& world = kWorld) {
    const auto value = [&](int x, int y) { return holds(Vec2{x + 0.5, y + 0.5}) ? mark : std::uint8_t{0}; };
    return find_features({}, world, make_grid({}, kSheet, value), legend());
}

bool on_stroke(Vec2 at, Vec2 from, Vec2 to, double radius) {
    const Vec2 way = to - from;
    return (at - from - way * std::clamp((at - from).dot(way) / way.dot(way), 0.0, 1.0)).length() < radius;
}

TEST(Overlay, BlankIsAlphaAndStrangeColoursAreDropped) {
    const std::array<Pixel, 6> row{{{rgb(0xff0000), 0},
                                    {rgb(0xff0000), 127},
                                    {rgb(0xf00810), 128},
                                    {rgb(0x00ff00), 9},
                                    {rgb(0xffffff)},
                                    {rgb(0x0000ff)}}};
    const MarkSheet sheet =
        classify_marks({}, make_grid({}, Frame{6, 1}, [&](int x, int) { return row[x]; }), legend());
    EXPECT_THAT(std::vector(sheet.marks.begin(), sheet.marks.end()),
                testing::ElementsAre(0, 0, kTown, 0, 0, kRoad));
    EXPECT_EQ(sheet.dropped, 1);
    EXPECT_THAT(describe(sheet, legend()), testing::Contains(testing::HasSubstr("#ffffff")));
}

TEST(Overlay, TheBlendOfTwoMarksIsNoThird) {
    const auto fade = [](int x, int) {
        return Pixel{rgb(x < 4 ? 0xff0000 : (x == 4 ? 0x7c0083 : 0x0000ff))};
    };
    EXPECT_EQ(classify_marks({}, make_grid({}, Frame{9, 3}, fade), legend()).marks(4, 1), kRoad);
}

TEST(Overlay, AnAreaAcrossTheSeamIsOneArea) {
    const auto box = [](Vec2 at) { return (at.x > 190 || at.x < 20) && at.y > 30 && at.y < 40; };
    const std::vector<Feature> features = features_where(kTown, box);
    ASSERT_EQ(features.size(), 1);
    EXPECT_EQ(features[0].centre_m, (Vec2{50, 350}));
    EXPECT_EQ(features[0].north_west_m, (Vec2{-100, 300}));
    EXPECT_EQ(features[0].south_east_m, (Vec2{200, 400}));
    EXPECT_DOUBLE_EQ(features[0].area_m2, 30000);
    EXPECT_NEAR(features[0].radius_m, 97.7, 0.1);
    EXPECT_EQ(features_where(kTown, box, Frame{501, 251, 4.0}).size(), 2);
}

TEST(Overlay, ARoughStrokeIsOneLineWithNoSpurs) {
    std::vector<Feature> features = features_where(kRoad, [](Vec2 at) {
        const bool pinhole = at == Vec2{80.5, 40.5};
        return !pinhole && on_stroke(at, {20, 20}, {170, 70}, 5 + std::sin(at.x * 2.1 + at.y * at.x));
    });
    std::erase_if(features, [](const Feature& speck) { return speck.area_m2 < 500; });
    ASSERT_EQ(features.size(), 1);
    ASSERT_EQ(features[0].lines.size(), 1);
    EXPECT_NEAR(features[0].lines[0].length_m, 1581, 60);
    EXPECT_NEAR(features[0].lines[0].width_m, 100, 15);
}

TEST(Overlay, ForksAndCrossingsKeepEveryArm) {
    const std::array<Vec2, 4> tips{{{60, 10}, {140, 90}, {150, 20}, {50, 80}}};
    for (const int arms : {3, 4}) {
        const std::vector<CentreLine> lines =
            features_where(kRoad,
                           [&](Vec2 at) {
                               return std::any_of(tips.begin(), tips.begin() + arms, [&](Vec2 tip) {
                                   return on_stroke(at, {100, 50}, tip, 4);
                               });
                           })
                .at(0)
                .lines;
        ASSERT_EQ(lines.size(), arms);
        std::vector<int> lines_at(arms + 1);
        for (const CentreLine& line : lines) {
            ++lines_at.at(line.from);
            ++lines_at.at(line.to);
            EXPECT_NEAR(line.length_m, 575, 50);
        }
        EXPECT_THAT(lines_at, testing::Contains(arms));
    }
}

TEST(Overlay, LoopsCloseAndRunOnAcrossTheSeam) {
    const std::vector<Feature> features = features_where(kRoad, [](Vec2 at) {
        return std::abs(std::hypot(std::min(at.x, 200 - at.x), at.y - 40) - 30) < 2 ||
               std::abs(at.y - 90) < 2;
    });
    ASSERT_EQ(features.size(), 2);
    for (const Feature& feature : features) {
        ASSERT_EQ(feature.lines.size(), 1);
        EXPECT_EQ(feature.lines[0].from, feature.lines[0].to);
    }
    EXPECT_NEAR(features[0].lines[0].length_m, 600 * std::numbers::pi, 30);
    EXPECT_NEAR(features[1].lines[0].length_m, 2000, 1);
}

TEST(Overlay, AScribbleGivesLinesThatMeetWhereTheirNumbersSay) {
    const auto speckle = [](Vec2 at) {
        return std::fmod(std::abs(std::sin(at.x * 12.9 + at.y * 78.2)) * 4375, 1) < 0.45;
    };
    int lines = 0;
    for (const Feature& feature : features_where(kRoad, speckle)) {
        std::map<int, Vec2> nodes;
        for (const CentreLine& line : feature.lines) {
            for (const auto& [node, at] :
                 {std::pair(line.from, line.points_m.front()), std::pair(line.to, line.points_m.back())}) {
                const Vec2 gap = nodes.try_emplace(node, at).first->second - at;
                ASSERT_EQ((Vec2{std::remainder(gap.x, 2000), gap.y}), Vec2{});
            }
            ++lines;
        }
    }
    EXPECT_GT(lines, 100);
}

TEST(Overlay, ASampleTakesThePixelThatItLiesIn) {
    const Grid<std::uint8_t> marks =
        make_grid({}, kSheet, [](int x, int y) { return static_cast<std::uint8_t>(x + y); });
    const Grid<std::uint8_t> window = sample_marks(marks, kWorld, Frame{11, 11, 2.0, false, 1984, 980});
    EXPECT_EQ(window(2, 0), (198 + 98) % 256);
    EXPECT_EQ(window(3, 5), (199 + 99) % 256);
    EXPECT_EQ(window(8, 10), 0 + 99);
}

}  // namespace
}  // namespace thalweg
