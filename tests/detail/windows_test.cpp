#include <gtest/gtest.h>

#include <bit>

#include "water/waters.hpp"
#include "worlds.hpp"

namespace thalweg::test {
namespace {

/// Values of `part`, in any map, whose bits are not those of `all`.
int differences(const Frame& frame, const DetailMaps& all, const DetailMaps& part) {
    int count = 0;
    for (const auto map : kMaps) {
        for (int y = part.window.y; y < part.window.end_y(); ++y) {
            for (int x = part.window.x; x < part.window.end_x(); ++x) {
                count += std::bit_cast<int>(at(part, part.*map, x, y)) !=
                                 std::bit_cast<int>(at(all, all.*map, frame.column(x), y))
                             ? 1
                             : 0;
            }
        }
    }
    return count;
}

Waters one_river() {
    Reach reach;
    for (int i = 0; i <= 20; ++i)
        reach.points.push_back({{300.0 + 4 * i, 60.0 + 20 * i}, 100.0 - 5 * i, 6, 1});
    return {{reach}, {}};
}

void expect_windows_equal_whole(const Frame& geology, double cell_m, const DetailParams& params,
                                DetailMode mode) {
    const SmallWorld world = hills(geology);
    const Waters waters = one_river();
    DetailSource source = world.source();
    source.waters = &waters;
    if (!geology.wraps) source.spawn_pad = SpawnPad{500, 150, 130, 30};
    const Frame frame = geology.with_cell(cell_m);
    const Detailer detailer(source, frame, params, Seed(5), mode);
    const DetailMaps all = fill(detailer, all_of(frame));

    const int w = frame.width;
    const int h = frame.height;
    std::vector<SampleWindow> windows{
        {0, 0, 17, 9},          {1, 1, 1, 1},         {w - 23, h - 5, 23, 5},        {w - 2, 0, 1, h},
        {w / 3, h / 5, 37, 41}, {0, 2 * h / 3, w, 3}, {w / 2, 3 * h / 4, 30, h / 5}, {5, 0, 9, h}};
    if (geology.wraps) windows.insert(windows.end(), {{w - 11, 5, 30, 21}, {-9, h / 2, 20, 13}});
    // One scratch for all, so that each finds another's leavings in it.
    DetailScratch scratch;
    const Context threads{make_thread_pool(3)};
    for (const SampleWindow& window : windows) {
        const DetailMaps part = fill(threads, detailer, window, scratch);
        EXPECT_EQ(differences(frame, all, part), 0) << "window at " << window.x << ", " << window.y;
    }
}

TEST(Windows, EqualTheWhole) {
    expect_windows_equal_whole({101, 81, 8}, 2, {}, DetailMode::full);
}

TEST(Windows, EqualTheWholeAcrossASeamAtAnUnevenRatio) {
    expect_windows_equal_whole({100, 81, 8, true}, 800.0 / 331, {}, DetailMode::full);
}

TEST(Windows, EqualTheWholeWhenTallerThanTheRowsInHand) {
    expect_windows_equal_whole({21, 301, 8}, 2, {}, DetailMode::full);
}

TEST(Windows, EqualTheWholeInTheOtherModes) {
    expect_windows_equal_whole({101, 81, 8}, 3.1, {}, DetailMode::upsampled);
    expect_windows_equal_whole({101, 81, 8}, 8, {}, DetailMode::untouched);
}

// Over many passes an error from the rim fades. With one violent pass, a short halo shows.
TEST(Windows, EqualTheWholeWhenEachPassUsesAllItsReach) {
    DetailParams params = no_passes();
    params.particle = {.droplets = 200'000'000, .lifetime = 5, .rounds = 1, .min_erode_slope = 0};
    expect_windows_equal_whole({101, 81, 8}, 2, params, DetailMode::full);
    params = no_passes();
    params.roughness = {4, {40, 40}};
    params.thermal = {.fine_passes = 1, .talus_deg = 5};
    expect_windows_equal_whole({101, 81, 8}, 2, params, DetailMode::full);
}

// Runs begin at a window's own side, so each window passes over other parts of the sea.
TEST(Windows, EqualTheWholeAmongSteepIslets) {
    const Noise noise(Seed(2), {.wavelength_m = 300, .octaves = 2});
    const SmallWorld world({300, 50, 8}, [&](double x, double y) { return 60 * (noise.at(x, y) - 1); });
    const Frame frame = world.final_frame();
    const Detailer detailer(world.source(), frame, {}, Seed(5));
    const DetailMaps all = fill(detailer, all_of(frame));
    ASSERT_GT(std::ranges::max(all.wear_m), 0.1F);
    DetailScratch scratch;
    for (const int inset : {3, 22, 41}) {
        const DetailMaps part =
            fill({nullptr, best_simd_level()}, detailer, all_of(frame).grown(-inset), scratch);
        EXPECT_EQ(differences(frame, all, part), 0) << inset;
    }
}

TEST(Windows, HaveTheSameBitsAtEverySimdLevel) {
    const SmallWorld world = hills({61, 61, 8});
    const Frame frame = world.final_frame();
    const Detailer detailer(world.source(), frame, {}, Seed(5));
    const DetailMaps scalar = fill(detailer, all_of(frame), Simd::scalar);
    for (const Simd level : supported_simd_levels()) {
        EXPECT_EQ(differences(frame, scalar, fill(detailer, all_of(frame), level)), 0) << simd_name(level);
    }
}

TEST(Windows, NeedOnlyTheGeologyThatTheyAskFor) {
    for (const bool wraps : {false, true}) {
        const SmallWorld world = hills({200, 150, 8, wraps});
        const Frame frame = world.final_frame();
        const SampleWindow window{20, 250, 33, 29};
        const SampleWindow need = geology_window(world.frame, frame, {}, DetailMode::full, window);
        ASSERT_LT(need.size(), world.frame.size() / 2);
        const auto cut = [&](const auto& grid) {
            return make_grid({}, {need.width, need.height},
                             [&](int x, int y) { return grid(world.frame.column(need.x + x), need.y + y); });
        };
        const Grid<float> height_m = cut(world.height_m);
        const Mask land = cut(world.land);
        DetailSource source{
            .frame = world.frame, .first_x = need.x, .first_y = need.y, .height_m = &height_m, .land = &land};
        const DetailMaps expected = fill(Detailer(world.source(), frame, {}, Seed(5)), window);
        EXPECT_EQ(differences(frame, expected, fill(Detailer(source, frame, {}, Seed(5)), window)), 0);
        ++source.first_y;
        EXPECT_THROW(fill(Detailer(source, frame, {}, Seed(5)), window), std::out_of_range);
    }
}

/// Steep hills of land class 1, with class 2 across the seam in the north. The sea is class 0.
struct PaintedHills {
    SmallWorld world = hills({300, 90, 8, true});
    Frame frame = world.frame.with_cell(3.7);
    Grid<std::uint8_t> classes = make_grid({}, world.frame, [&](int x, int y) -> std::uint8_t {
        if (world.land(x, y) == 0) return 0;
        return x < 50 || x >= 250 ? 2 : 1;
    });

    Detailer detailer(ClassRules rules) const {
        DetailSource source = world.source();
        source.classes = &classes;
        rules.land = {false, true, true};
        return {source, frame, {}, Seed(5), DetailMode::full, rules};
    }
    /// Over the columns from `west_m` to `east_m`.
    DetailMaps between(const ClassRules& rules, double west_m, double east_m) const {
        const auto column = [&](double x_m) { return static_cast<int>(x_m / frame.cell_m); };
        return fill(detailer(rules), {column(west_m), 0, column(east_m - west_m), frame.height});
    }
};

const ClassRules kDesert{.more_droplets = {0, 0, -0.17},
                         .more_contrast = {0, 0, 0.3},
                         .more_soil_m = {0, 0, 3},
                         .more_rock_m = {0, 0, -4},
                         .groups = {{0, 0, 1}}};

TEST(Classes, GiveWindowsThatEqualTheWhole) {
    const PaintedHills painted;
    ClassRules wet = kDesert;
    wet.more_droplets = {0, 0, 0.3};
    for (const ClassRules& rules : {kDesert, wet}) {
        const Detailer detailer = painted.detailer(rules);
        const DetailMaps all = fill(detailer, all_of(painted.frame));
        for (const SampleWindow& window :
             {SampleWindow{-20, 30, 41, 50}, {101, 3, 30, 170}, {320, 40, 9, 9}}) {
            const DetailMaps part = fill(detailer, window, Simd::scalar);
            EXPECT_EQ(differences(painted.frame, all, part), 0) << window.x;
            for (int x = window.x; x < window.end_x(); ++x)
                ASSERT_EQ(at(part, part.class_shares[0], x, 44),
                          at(all, all.class_shares[0], painted.frame.column(x), 44));
        }
    }
}

TEST(Classes, ChangeTheirOwnGroundAndNoOther) {
    const PaintedHills painted;
    const DetailMaps usual = painted.between({}, -100, 100);
    EXPECT_LT(mean(painted.between({.more_droplets = {0, 0, -0.17}}, -100, 100).wear_m),
              0.2 * mean(usual.wear_m));
    for (const ClassRules& rules :
         {ClassRules{.more_contrast = {0, 0, 0.3}}, {.more_soil_m = {0, 0, 6}}, {.more_rock_m = {0, 0, 8}}})
        EXPECT_GT(rms_difference_m(painted.between(rules, -100, 100), usual), 0.1);
    EXPECT_EQ(rms_difference_m(painted.between({.groups = {{0, 0, 1}}}, -100, 100), usual), 0);
    EXPECT_EQ(rms_difference_m(painted.between(kDesert, 1100, 1300), painted.between({}, 1100, 1300)), 0);
}

TEST(Classes, ReachTheShoreAndEndAlongAWanderingLine) {
    const PaintedHills painted;
    const DetailMaps inside = painted.between(kDesert, -100, 100);
    for (std::size_t i = 0; i < inside.height_m.size(); ++i)
        ASSERT_NEAR(inside.class_shares[0][i], inside.sea_distance_m[i] > 0 ? 1 : 0, 1e-6) << i;

    const DetailMaps edge = painted.between(kDesert, 200, 600);
    std::vector<std::ptrdiff_t> widths;
    for (std::ptrdiff_t y = 0; y < 100; ++y) {
        const auto row = edge.class_shares[0].begin() + y * edge.window.width;
        widths.push_back(
            std::count_if(row, row + edge.window.width, [](float share) { return share > 0.5F; }));
    }
    EXPECT_GT(std::ranges::max(widths) - std::ranges::min(widths), 4);
}

TEST(Windows, LeaveALowPlainDryAndWithoutPits) {
    const SmallWorld plain({65, 49, 8},
                           [](double x, double y) { return 0.017 * (x - 90) + 0.3 * math::sin(y / 40); });
    DetailParams params;
    params.roughness.amplitude_m = {10, 30};
    const DetailMaps full = whole(plain, params);
    EXPECT_LT(rms_difference_m(full, whole(plain, params, DetailMode::upsampled)), 0.01);
    EXPECT_EQ(count_pits(full.height_m.data(), full.window.width, full.window.height, 0), 0);
}

TEST(Windows, CarveTheRiversLast) {
    const SmallWorld world = incline(0.1);
    Reach reach;
    for (int i = 0; i <= 10; ++i) reach.points.push_back({{40.0 + 30 * i, 200}, 993.0 - 3 * i, 8, 1});
    const Waters waters{{reach}, {}};
    DetailSource source = world.source();
    source.waters = &waters;
    const DetailMaps maps =
        fill(Detailer(source, world.final_frame(), {}, Seed(1)), all_of(world.final_frame()));
    EXPECT_NEAR(at(maps, maps.height_m, 95, 100), 978, 0.5);
    EXPECT_EQ(at(maps, maps.water_distance_m, 95, 100), 0);
    EXPECT_NEAR(at(maps, maps.water_distance_m, 95, 112), 20, 2);
    EXPECT_EQ(at(maps, maps.sea_distance_m, 95, 100), kWaterDistanceCapM);
}

}  // namespace
}  // namespace thalweg::test
