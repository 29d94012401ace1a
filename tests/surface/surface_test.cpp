#include "surface/surface.hpp"

#include <gtest/gtest.h>

#include "core/math.hpp"
#include "core/parallel.hpp"
#include "surface/build_zones.hpp"

namespace thalweg {
namespace {

constexpr int kWidth = 301;
constexpr int kHeight = 40;
constexpr SampleWindow kAll{0, 0, kWidth, kHeight};
constexpr double kSeaLevelM = 50;
using Planes = std::map<std::string, std::vector<std::uint8_t>>;

/// The same ground at every sample. `height_m` is above the sea.
DetailMaps ground(float height_m, double slope_deg, float water_m = kWaterDistanceCapM) {
    const auto all = [](double value) { return std::vector<float>(kAll.size(), static_cast<float>(value)); };
    DetailMaps maps{kAll};
    maps.height_m = all(height_m + kSeaLevelM);
    maps.slope = all(math::tan(math::radians(slope_deg)));
    maps.water_distance_m = maps.sea_distance_m = all(water_m);
    maps.curvature_per_m = maps.wear_m = maps.deposit_m = maps.flow_m2 = all(0);
    maps.bare_rock = all(0);
    return maps;
}

DetailMaps random_ground() {
    DetailMaps maps = ground(0, 0);
    int purpose = 0;
    for (const auto& [map, lo, hi] : {std::tuple{&maps.height_m, -200.0, 1000.0},
                                      {&maps.slope, 0, 1.5},
                                      {&maps.curvature_per_m, -0.1, 0.1},
                                      {&maps.wear_m, 0, 9},
                                      {&maps.flow_m2, 0, 1e5},
                                      {&maps.water_distance_m, 0, 12}}) {
        const Seed seed(++purpose);
        for (int i = 0; i < kWidth * kHeight; ++i) (*map)[i] = static_cast<float>(seed[i].uniform(lo, hi));
    }
    return maps;
}

Planes paint(const DetailMaps& maps, const LayerRules& rules = default_layers(),
             Simd simd = best_simd_level(), const std::vector<SampleWindow>& windows = {kAll},
             const LayerGroups& groups = {}) {
    const Surface surface({kWidth, kHeight, 2.0}, kSeaLevelM, rules, Seed(3), groups);
    std::vector<std::string> names(kMapNames.begin(), kMapNames.end());
    names.insert(names.end(), surface.layers().begin(), surface.layers().end());
    Planes planes;
    for (const SampleWindow& window : windows) {
        std::vector<std::uint8_t*> corners;
        for (const std::string& name : names) {
            planes[name].resize(kAll.size());
            corners.push_back(&planes[name][window.y * kWidth + window.x]);
        }
        surface.paint(simd, maps, window, corners, kWidth);
    }
    return planes;
}

int least(const DetailMaps& maps, const std::string& name, const LayerRules& rules = default_layers()) {
    return std::ranges::min(paint(maps, rules).at(name));
}

/// A class that holds the west, and gives way between columns 100 and 150.
DetailMaps with_class(DetailMaps maps) {
    std::vector<float>& shares = maps.class_shares.emplace_back();
    for (int i = 0; i < kWidth * kHeight; ++i)
        shares.push_back(std::clamp(static_cast<float>(150 - i % kWidth) / 50, 0.0F, 1.0F));
    return maps;
}

TEST(Surface, AClassLiftsEveryConditionButSlopeOrConfinesALayer) {
    const auto on = [](const DetailMaps& maps, const std::string& layer, LayerGroup group, int x) -> int {
        return paint(with_class(maps), default_layers(), best_simd_level(), {kAll}, {{layer, group}})
            .at(layer)[x];
    };
    EXPECT_EQ(on(ground(20, 2), "snow", {.also = 0}, 50), 255);
    EXPECT_EQ(on(ground(20, 2), "snow", {.also = 0}, 200), 0);
    EXPECT_EQ(on(ground(20, 70), "snow", {.also = 0}, 50), 0);
    EXPECT_EQ(on(ground(900, 2), "snow", {.also = 0}, 200), 255);
    EXPECT_EQ(on(ground(900, 2), "snow", {.only = 0}, 50), 255);
    EXPECT_EQ(on(ground(900, 2), "snow", {.only = 0}, 200), 0);
}

TEST(Surface, ClassesPaintTheSameInAnyWindow) {
    const DetailMaps maps = with_class(random_ground());
    const LayerGroups groups{{"sand", {.also = 0}}, {"snow", {.also = 0}}, {"rock", {.only = 0}}};
    const std::vector<SampleWindow> pieces{
        {0, 0, 90, kHeight}, {90, 0, 70, kHeight}, {160, 0, kWidth - 160, kHeight}};
    EXPECT_EQ(paint(maps, default_layers(), Simd::scalar, pieces, groups),
              paint(maps, default_layers(), best_simd_level(), {kAll}, groups));
}

TEST(Surface, LayersSumTo255WhereTheyBlend) {
    LayerRules rules = default_layers();
    rules["moss"] = {.weight = 0.37, .wear = Range<double>{0.1, 0.8}, .softness = 5};
    const Planes planes = paint(random_ground(), rules);
    std::size_t blended = 0;
    for (std::size_t i = 0; i < kAll.size(); ++i) {
        int sum = 0;
        for (const auto& layer : rules) sum += planes.at(layer.first)[i];
        ASSERT_EQ(sum, 255) << i;
        blended += planes.at("moss")[i] > 0 ? 1 : 0;
    }
    EXPECT_GT(blended, kAll.size() / 4);
}

TEST(Surface, AnyCutAndAnySimdLevelGiveTheSameBytes) {
    const DetailMaps maps = random_ground();
    const Planes whole = paint(maps, default_layers(), Simd::scalar);
    for (const Simd simd : supported_simd_levels()) {
        EXPECT_TRUE(whole == paint(maps, default_layers(), simd,
                                   {{0, 0, 13, kHeight}, {13, 0, 288, 7}, {13, 7, 288, 33}}));
    }
}

TEST(Surface, SkippingFarEdgesChangesNothing) {
    // Runs of one sample skip nearly every edge, and long runs of random ground skip none.
    std::vector<SampleWindow> columns;
    columns.reserve(kWidth);
    for (int x = 0; x < kWidth; ++x) columns.push_back({x, 0, 1, kHeight});
    const DetailMaps maps = random_ground();
    EXPECT_TRUE(paint(maps) == paint(maps, default_layers(), best_simd_level(), columns));
}

TEST(Surface, DefaultLayersLieWhereOneWouldLook) {
    EXPECT_EQ(least(ground(300, 70), "rock"), 255);
    EXPECT_EQ(least(ground(1200, 10), "snow"), 255);
    EXPECT_EQ(least(ground(-3, 2, 0), "sand"), 255);
    EXPECT_EQ(least(ground(-150, 15, 0), "mud"), 255);
    EXPECT_EQ(least(ground(200, 1, 0), "mud"), 255);
    EXPECT_EQ(least(ground(200, 0), "sand"), 0);
}

TEST(Surface, OrderDecidesAndWeightZeroRemoves) {
    LayerRules rules{{"a", {.order = 2, .weight = 0.2}}, {"b", {.order = 1}}, {"base", {.order = 0}}};
    EXPECT_EQ(least(ground(9, 9), "a", rules), 51);
    EXPECT_EQ(least(ground(9, 9), "b", rules), 204);
    rules["b"].weight = 0;
    EXPECT_EQ(stacked_layers(rules), (std::vector<std::string>{"base", "a"}));
    EXPECT_EQ(least(ground(9, 9), "base", rules), 204);
}

TEST(Surface, AnEdgeIsHalfwayAtItsBoundAndNoiseBreaksIt) {
    LayerRules rules{{"base", {.order = 0}}, {"steep", {.slope_deg = Range<double>{30, 90}, .roughness = 0}}};
    EXPECT_NEAR(least(ground(9, 30), "steep", rules), 128, 8);
    rules["steep"].roughness = 1;
    const auto [lo, hi] = std::ranges::minmax(paint(ground(9, 30), rules).at("steep"));
    EXPECT_EQ(lo, 0);
    EXPECT_EQ(hi, 255);
}

TEST(Surface, MapsHaveFixedScales) {
    DetailMaps maps = ground(9, 9);
    maps.wear_m[1] = kWearFullM / 5;
    maps.deposit_m[1] = 2 * kDepositFullM;
    maps.flow_m2[1] = kFlowFullM2;
    maps.curvature_per_m[1] = -kCurvatureFullPerM;
    const Planes planes = paint(maps);
    for (const auto& [name, plain, marked] :
         {std::tuple{"wear", 0, 51}, {"deposit", 0, 255}, {"flow", 0, 255}, {"curvature", 128, 0}}) {
        EXPECT_EQ(planes.at(name)[0], plain) << name;
        EXPECT_EQ(planes.at(name)[1], marked) << name;
    }
}

TEST(BuildZones, AreFlatDryAndLargeEnough) {
    // Sea in the west, a plain at 2 degrees up to x = 1000 m, then a steep slope with one small ledge.
    const Frame frame{160, 101, 10.0};
    const Grid<float> height_m = make_grid({}, frame, [](int x, int y) {
        const bool ledge = x >= 130 && x < 138 && y >= 40 && y < 48;
        return ledge ? 200.0F
                     : 0.35F * static_cast<float>(x - 20) + 5.0F * static_cast<float>(std::max(0, x - 100));
    });
    const Mask land = make_mask({}, frame, [&](std::size_t i) { return height_m[i] > 0; });
    Waters waters;
    EXPECT_EQ(find_build_zones({}, frame, {}, height_m, land, waters).size(), 1U);
    EXPECT_EQ(find_build_zones({}, frame, {.least_area_m2 = 1000}, height_m, land, waters).size(), 2U);

    waters.reaches.push_back({.points = {{{1100, 300}, 30, 6, 1}, {{190, 300}, 0, 6, 1}}});
    const std::vector<BuildZone> zones = find_build_zones({}, frame, {}, height_m, land, waters);
    ASSERT_EQ(zones.size(), 2U);
    EXPECT_NEAR(zones[0].area_m2, 770 * 677, 15000);
    EXPECT_NEAR(zones[0].mean_slope_deg, 2.0, 0.05);
    for (const Vec2& corner : zones[0].outline.rings[0]) {
        EXPECT_GT(corner.x, 200 + 12);
        EXPECT_GT(corner.y, 303 + 12);
    }
}

}  // namespace
}  // namespace thalweg
