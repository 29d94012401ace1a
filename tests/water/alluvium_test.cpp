#include "water/alluvium.hpp"

#include <gtest/gtest.h>

#include "core/math.hpp"
#include "core/noise.hpp"
#include "support/contexts.hpp"
#include "support/forcing.hpp"
#include "water/meanders.hpp"

namespace thalweg {
namespace {

const Frame kFrame{401, 401, 16};

/// A round island with a high middle and a low rim.
Landscape island() {
    test::FormulaForcing forcing;
    const auto radius = [](double x, double y) { return math::hypot(x - 3200, y - 3200) / 2900; };
    forcing.land = [=](double x, double y) { return 1 - radius(x, y); };
    forcing.uplift_mm_yr = [=](double x, double y) { return 1 + 4 * math::bump(radius(x, y) / 0.7); };
    forcing.start_m = [noise = Noise(Seed(1), {1500, 3})](double x, double y) {
        return 50 + 10 * noise.at(x, y);
    };
    return erode({}, kFrame, forcing, {.grade = 0}, Seed(1));
}

int land_cells(const Landscape& landscape) {
    return static_cast<int>(std::count(landscape.forcing.land.begin(), landscape.forcing.land.end(), 1));
}

int flat_cells(const Landscape& landscape) {
    const Grid<float> flat = map_windows({}, kFrame, landscape.height_m, [](Window<float> at) {
        return at(0, 0) > 0 && math::hypot(at(1, 0) - at(-1, 0), at(0, 1) - at(0, -1)) < 32 * 0.07F ? 1.0F
                                                                                                    : 0.0F;
    });
    return static_cast<int>(std::count(flat.begin(), flat.end(), 1.0F));
}

TEST(Alluvium, LaysFlatFloorsLeavesSummitsBareAndMakesNoPit) {
    Landscape landscape = island();
    const int flat_before = flat_cells(landscape);
    const auto summit =
        std::max_element(landscape.height_m.begin(), landscape.height_m.end()) - landscape.height_m.begin();
    const Grid<float> sediment_m = lay_alluvium({}, kFrame, {}, Seed(1), landscape);
    EXPECT_GT(flat_cells(landscape), 2 * flat_before);
    EXPECT_EQ(sediment_m[summit], 0);
    EXPECT_GT(largest({}, sediment_m), 10);
    EXPECT_LT(largest({}, sediment_m), 2 * AlluviumParams().depth_m);
    EXPECT_EQ(test::count_pits(kFrame, landscape.height_m, landscape.forcing.land), 0);
    for (std::size_t i = 0; i < kFrame.size(); ++i)
        ASSERT_EQ(landscape.forcing.land[i] != 0, landscape.height_m[i] > 0);
}

TEST(Alluvium, ARisingSeaTakesTheShoreAndNothingElseDoes) {
    Landscape kept = island();
    Landscape drowned = island();
    const int before = land_cells(kept);
    EXPECT_EQ(largest({}, lay_alluvium({}, kFrame, {0, 0}, Seed(1), kept)), 0);
    lay_alluvium({}, kFrame, {0, 30}, Seed(1), drowned);
    EXPECT_EQ(land_cells(kept), before);
    EXPECT_LT(land_cells(drowned), 0.98 * before);
    EXPECT_GT(land_cells(drowned), 0.8 * before);
}

TEST(Alluvium, IsTheSameInEveryContext) {
    const Landscape bare = island();
    const auto laid = [&](const Context& ctx) {
        Landscape landscape{bare.height_m.clone(), {bare.forcing.land.clone()}};
        lay_alluvium(ctx, kFrame, {}, Seed(2), landscape);
        return fingerprint(landscape.height_m);
    };
    const std::uint64_t scalar = laid({nullptr, Simd::scalar});
    for (const Context& ctx : test::every_context()) EXPECT_EQ(laid(ctx), scalar) << test::describe(ctx);
}

TEST(Streams, StayJoinedWhenSmoothed) {
    const Landscape landscape = island();
    const Context ctx;
    const Domain domain(ctx, kFrame, landscape.forcing.land);
    std::vector<Stream> streams = trace_streams(ctx, FlowTree(ctx, domain, landscape.height_m), 0.1);
    smooth_streams(ctx, 2, streams);
    int tributaries = 0;
    for (const Stream& stream : streams) {
        EXPECT_GE(stream.points.back().area_km2, 0.099F);
        if (stream.parent < 0) {
            EXPECT_EQ(landscape.forcing.land[stream.points.front().cell], 0);
            continue;
        }
        ++tributaries;
        const StreamPoint& confluence = streams[stream.parent].points[stream.joins_at];
        EXPECT_LT((confluence.at_m - stream.points.front().at_m).length(), 1e-6);
        EXPECT_GT(confluence.area_km2, stream.points.front().area_km2);
    }
    EXPECT_GT(tributaries, 10);
}

TEST(Meanders, NeedGentleGroundAndRoom) {
    const Frame frame{600, 101, 8};
    const auto sinuosity = [&](float slope, float walls) {
        const Grid<float> height_m = make_grid({}, frame, [&](int x, int y) {
            return 8 * (slope * static_cast<float>(x) + walls * static_cast<float>(std::abs(y - 50)));
        });
        std::vector<Stream> streams(1);
        for (int x = 0; x < frame.width; ++x) streams[0].points.push_back({{8.0 * x, 400}, 6});
        meander_streams({}, frame, height_m, Seed(1), streams);
        double length_m = 0;
        for (int x = 1; x < frame.width; ++x)
            length_m += (streams[0].points[x].at_m - streams[0].points[x - 1].at_m).length();
        return length_m / frame.extent_x_m();
    };
    EXPECT_GT(sinuosity(0.003F, 0), 1.12);
    EXPECT_LT(sinuosity(0.1F, 0), 1.001);
    EXPECT_LT(sinuosity(0.003F, 0.5F), 1.001);
}

}  // namespace
}  // namespace thalweg
