#include "water/water_index.hpp"

#include <gtest/gtest.h>

#include "core/resample.hpp"
#include "support/river_ground.hpp"
#include "water/hollows.hpp"
#include "water/near_waters.hpp"

namespace thalweg {
namespace {

using test::RiverGround;

/// The ground on a finer frame, with metres of noise from one sample to the next.
Grid<float> noisy(const RiverGround& ground, const Frame& fine) {
    Grid<float> height_m = resample({}, ground.frame, ground.height_m, fine, Interpolation::cubic);
    for (std::size_t i = 0; i < height_m.size(); ++i)
        height_m[i] += static_cast<float>(Seed(5)[static_cast<std::int64_t>(i)].uniform(-4, 4));
    return height_m;
}

/// The most that 3 cm heights climb above their lowest so far, down any river and on through its confluences.
double worst_climb_m(const Waters& waters, const Frame& frame, const Grid<float>& height_m, bool nearest) {
    const auto at = [&](double x, double y) {
        return std::round(32.0 *
                          height_m(frame.column(static_cast<int>(x)), frame.row(static_cast<int>(y)))) /
               32;
    };
    std::vector<double> lowest_m(waters.reaches.size(), 1e9);
    double worst_m = 0;
    for (auto reach = waters.reaches.rbegin(); reach != waters.reaches.rend(); ++reach) {
        double& low_m = lowest_m[reach->id];
        for (std::size_t i = 1; i < reach->points.size(); ++i) {
            for (int step = 0; step <= 24; ++step) {
                const Vec2 from = reach->points[i - 1].at_m;
                const Vec2 p = (from + (reach->points[i].at_m - from) * (step / 24.0)) * (1 / frame.cell_m);
                const double x = std::floor(p.x), y = std::floor(p.y);
                const double here_m =
                    nearest ? at(std::floor(p.x + 0.5), std::floor(p.y + 0.5))
                            : math::lerp(math::lerp(at(x, y), at(x + 1, y), p.x - x),
                                         math::lerp(at(x, y + 1), at(x + 1, y + 1), p.x - x), p.y - y);
                low_m = std::min(low_m, here_m);
                worst_m = std::max(worst_m, here_m - low_m);
            }
        }
        if (reach->downstream != kNoId)
            lowest_m[reach->downstream] = std::min(lowest_m[reach->downstream], low_m);
    }
    return worst_m;
}

void expect_downhill(const RiverGround& ground, const Waters& waters, double factor) {
    const Frame fine = ground.frame.with_cell(ground.frame.cell_m / factor);
    Grid<float> height_m = noisy(ground, fine);
    ASSERT_GT(worst_climb_m(waters, fine, height_m, true), 2);
    WaterIndex(waters, fine).carve(0, 0, height_m);
    EXPECT_LT(worst_climb_m(waters, fine, height_m, true), 0.01);
    EXPECT_LT(worst_climb_m(waters, fine, height_m, false), 0.01);
}

TEST(Carving, RiversNeverClimbWhateverTheNoiseSlopeOrCell) {
    for (const double cell_m : {8.0, 56.6}) {
        for (const double slope : {0.004, 0.1, 0.9}) {
            for (const double factor : {1.0, 4.0}) {
                SCOPED_TRACE(testing::Message() << cell_m << " m, slope " << slope << ", factor " << factor);
                const RiverGround ground = test::rough_coast(cell_m, slope, factor == 4 && slope == 0.1);
                expect_downhill(ground, test::waters_of(ground, 25), factor);
            }
        }
    }
}

TEST(Carving, AHairpinThatSharesSamplesStillFalls) {
    const RiverGround ground = test::ground_of({40, 40, 8}, 0, [](double, double) { return 50; });
    Reach reach{.ends = ReachEnd::edge};
    for (const Vec2 at : {Vec2{20, 100}, {200, 131}, {201, 132.5}, {30, 103}, {25, 312}})
        reach.points.push_back({at, 50 - 3.0 * static_cast<double>(reach.points.size()), 2, 0.3});
    expect_downhill(ground, {{reach}, {}}, 4);
}

TEST(Carving, SetsTheBedAtTheLinesHeightAndLeavesFarGroundAlone) {
    const RiverGround ground = test::rough_coast(8, 0.05);
    const Waters waters = test::waters_of(ground, 200);
    const Frame fine = ground.frame.with_cell(2);
    const WaterIndex index(waters, fine);
    const Grid<float> before_m = noisy(ground, fine);
    Grid<float> height_m = before_m.clone();
    index.carve(0, 0, height_m);
    for (const Reach& reach : waters.reaches) {
        for (const RiverPoint& point : reach.points) {
            EXPECT_NEAR(sample_linear(fine, height_m, static_cast<float>(point.at_m.x / 2),
                                      static_cast<float>(point.at_m.y / 2)),
                        point.bed_m, 0.5);
        }
    }
    const Grid<float> distance_m = index.distance_m(0, 0, fine.width, fine.height, 30);
    for (std::size_t i = 0; i < fine.size(); ++i)
        ASSERT_TRUE(distance_m[i] < 12 || height_m[i] == before_m[i]);
}

TEST(Carving, KeepsALakesFloorUnderItsLevelAndItsRimAbove) {
    const RiverGround ground = test::valley_with_hollow();
    const Waters waters{{}, test::waters_of(ground, 1500).lakes};
    const Frame fine = ground.frame.with_cell(2.5);
    const WaterIndex index(waters, fine);
    Grid<float> height_m = noisy(ground, fine);
    index.carve(0, 0, height_m);
    const Mask water = index.mask(0, 0, fine.width, fine.height);
    const Grid<float> distance_m = index.distance_m(0, 0, fine.width, fine.height, 50);
    const Lake& lake = waters.lakes.at(0);
    for (std::size_t i = 0; i < fine.size(); ++i) {
        if (distance_m[i] < 4) {
            ASSERT_GT((water[i] != 0 ? -1 : 1) * (height_m[i] - lake.level_m), 0.04);
        }
    }
    EXPECT_NEAR(static_cast<double>(std::count(water.begin(), water.end(), 1)) * 6.25 / lake.area_m2, 1,
                0.01);
}

TEST(WaterIndex, DistanceIsToTheBank) {
    const Frame frame{300, 300, 2};
    const Waters waters{
        {Reach{.points = {{{100, 0}, 10, 12, 1}, {{400, 400}, 9, 12, 1}, {{550, 600}, 8, 12, 1}}}}, {}};
    const WaterIndex index(waters, frame);
    const Grid<float> distance_m = index.distance_m(0, 0, 300, 300, 150);
    const Mask water = index.mask(0, 0, 300, 300);
    for (int y = 80; y < 220; ++y) {
        for (int x = 0; x < 300; ++x) {
            const double away_m = std::abs(0.8 * (2 * x - 100) - 0.6 * 2 * y);
            ASSERT_NEAR(distance_m(x, y), std::clamp(away_m - 6, 0.0, 150.0), away_m < 125 ? 0.01 : 2)
                << x << ' ' << y;
            ASSERT_EQ(water(x, y) != 0, distance_m(x, y) == 0);
        }
    }
}

TEST(WaterIndex, AnyWindowEqualsTheWholeAlsoAcrossTheSeam) {
    for (const bool wraps : {false, true}) {
        const RiverGround ground = test::rough_coast(8, 0.2, wraps);
        Waters waters = test::waters_of(ground, 40);
        waters.lakes.push_back(
            {.level_m = 170, .shore = {{{{1100, 400}, {1130, 620}, {wraps ? 1400.0 : 1250.0, 500}}}}});
        const Frame fine = ground.frame.with_cell(2);
        const WaterIndex index(waters, fine);
        const Grid<float> before_m = noisy(ground, fine);
        Grid<float> whole_m = before_m.clone();
        index.carve(0, 0, whole_m);
        const Grid<float> distance_m = index.distance_m(0, 0, fine.width, fine.height, 110);
        const Mask water = index.mask(0, 0, fine.width, fine.height);
        for (int trial = 0; trial < 30; ++trial) {
            const Seed seed = Seed(9)[trial];
            const Frame window{seed["w"].between(1, 200), seed["h"].between(1, 200)};
            const int x0 =
                wraps ? seed["x"].between(-200, fine.width) : seed["x"].between(0, fine.width - window.width);
            const int y0 = seed["y"].between(0, fine.height - window.height);
            const auto part = [&](const auto& grid) {
                return make_grid({}, window, [&](int x, int y) { return grid(fine.column(x0 + x), y0 + y); });
            };
            Grid<float> own_m = part(before_m);
            index.carve(x0, y0, own_m);
            EXPECT_TRUE(own_m == part(whole_m)) << trial;
            EXPECT_TRUE(index.distance_m(x0, y0, window.width, window.height, 110) == part(distance_m))
                << trial;
            EXPECT_TRUE(index.mask(x0, y0, window.width, window.height) == part(water)) << trial;
        }
        EXPECT_EQ(water(5, 250) != 0 && water(20, 248) != 0 && water(35, 250) != 0, wraps);
    }
}

TEST(WaterIndex, NeedsOnlyTheWatersNearAWindowAndThoseThatTouchThem) {
    const Frame frame{2000, 400, 2, true};
    const auto river = [](Vec2 from, Vec2 to, double from_m, double to_m) {
        return Reach{.points = {{from, from_m, 3, 1}, {to, to_m, 3, 1}}};
    };
    // The second runs over the seam into the window. Far upstream the first, which is lower, crosses it.
    const Waters all{{river({3000, 20}, {3004, 200}, 5, 4), river({2900, 101}, {4100, 105}, 9, 8),
                      river({1000, 100}, {1500, 100}, 9, 8)},
                     {}};
    const SampleBox box{10, 20, 60, 60};
    Waters near = all;
    keep_waters_near(frame, {&box, 1}, 64, near);
    EXPECT_EQ(near.reaches.size(), 2U);
    const auto carved = [&](const Waters& waters) {
        Grid<float> height_m(box.width, box.height, 12.0F);
        WaterIndex(waters, frame).carve(box.x, box.y, height_m);
        return height_m;
    };
    EXPECT_TRUE(carved(near) == carved(all));
    EXPECT_FALSE(carved({{all.reaches[1]}, {}}) == carved(all));
}

}  // namespace
}  // namespace thalweg
