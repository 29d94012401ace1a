#include <gtest/gtest.h>

#include <bit>

#include "water/waters.hpp"
#include "worlds.hpp"

namespace thalweg::test {
namespace {

constexpr std::array kMaps{&DetailMaps::height_m,         &DetailMaps::slope,
                           &DetailMaps::curvature_per_m,  &DetailMaps::wear_m,
                           &DetailMaps::deposit_m,        &DetailMaps::flow_m2,
                           &DetailMaps::water_distance_m, &DetailMaps::sea_distance_m,
                           &DetailMaps::bare_rock,        &DetailMaps::sediment_m};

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
        {0, 0, 17, 9},          {1, 1, 1, 1},         {w - 23, h - 5, 23, 5},       {w - 2, 0, 1, h},
        {w / 3, h / 5, 37, 41}, {0, 2 * h / 3, w, 3}, {w / 2, 3 * h / 4, 30, h / 5}};
    if (geology.wraps) windows.insert(windows.end(), {{w - 11, 5, 30, 21}, {-9, h / 2, 20, 13}});
    // One scratch for all, so that each finds another's leavings in it.
    DetailScratch scratch;
    DetailMaps part;
    for (const SampleWindow& window : windows) {
        detailer.fill(best_simd_level(), window, scratch, part);
        EXPECT_EQ(differences(frame, all, part), 0) << "window at " << window.x << ", " << window.y;
    }
}

TEST(Windows, EqualTheWhole) {
    expect_windows_equal_whole({101, 81, 8}, 2, {}, DetailMode::full);
}

TEST(Windows, EqualTheWholeAcrossASeamAtAnUnevenRatio) {
    expect_windows_equal_whole({100, 81, 8, true}, 800.0 / 331, {}, DetailMode::full);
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
