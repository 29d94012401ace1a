#include "surface/build_zones.hpp"

#include <gtest/gtest.h>

#include "core/distance.hpp"
#include "core/parallel.hpp"
#include "water/outlines.hpp"

namespace thalweg {
namespace {

TEST(BuildZones, KeepARoundClearanceAcrossTheSeamAndEveryBand) {
    const Frame frame{150, 130, 10.0, true};
    Mask sea(frame);
    for (int y = 0; y < frame.height; ++y) sea(75, y) = 1;  // So that no zone rings the world.
    sea(1, 31) = sea(147, 97) = sea(40, 64) = 1;
    const Mask land = make_mask({}, frame, [&](std::size_t i) { return sea[i] == 0; });
    const Grid<float> away_m = distance_transform({}, frame, sea).distance_m;
    for (const double clearance_m : {12.0, 95.0}) {
        const std::vector<BuildZone> zones =
            find_build_zones({}, frame, {.clearance_m = clearance_m}, Grid<float>(frame, 5.0F), land, {});
        ASSERT_EQ(zones.size(), 1U);
        Mask zoned(frame);
        for (const Regions::Run& run : runs_inside(frame, zones[0].outline)) {
            std::fill(zoned.row(run.y) + run.first, zoned.row(run.y) + run.end, 1);
        }
        EXPECT_TRUE(zoned ==
                    make_mask({}, frame, [&](std::size_t i) { return away_m[i] > clearance_m + 10; }))
            << clearance_m;
    }
}

}  // namespace
}  // namespace thalweg
