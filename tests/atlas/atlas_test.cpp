#include "atlas/atlas.hpp"

#include <gtest/gtest.h>

#include "atlas/miniature.hpp"
#include "atlas/places.hpp"
#include "core/parallel.hpp"
#include "core/vec2.hpp"
#include "erosion/flow_tree.hpp"

namespace thalweg {
namespace {

constexpr Frame kWorld{129, 129, 30e3 / 128};

/// `height_m` takes kilometres east and south of the world's centre.
template <class Height>
Landscape ground_on(const Context& ctx, float uplift_mm_yr, const Height& height_m) {
    const Frame frame = surroundings_frame(kWorld);
    Surroundings round{
        frame,
        make_grid(ctx, frame,
                  [&](int x, int y) {
                      return static_cast<float>(height_m(frame.x_m(x) / 1000 - 15, frame.y_m(y) / 1000 - 15));
                  }),
        Grid<float>(frame, uplift_mm_yr)};
    const Locality place(ctx, kWorld, std::move(round), {}, {.grade = 0}, Seed(3));
    Landscape landscape = place.solve(ctx);
    place.crop(ctx, landscape);
    return landscape;
}

double mean_of(const Grid<float>& values) {
    double sum = 0;
    for (const float value : values) sum += value;
    return sum / static_cast<double>(values.size());
}

/// From the world's centre to where its water leaves, on average, in half sides.
Vec2 mean_outlet(const Landscape& landscape) {
    const Context ctx;
    const Domain domain(ctx, kWorld, landscape.forcing.land);
    const FlowTree tree(ctx, domain, landscape.height_m);
    Vec2 sum;
    for (std::uint32_t cell = 0; cell < kWorld.size(); ++cell) {
        std::uint32_t end = cell;
        while (domain.inside()[end] != 0) end = tree.receiver(end);
        const std::uint32_t row = end / kWorld.width;
        sum = sum + Vec2{end % kWorld.width / 64.0 - 1, row / 64.0 - 1};
    }
    return sum * (1.0 / static_cast<double>(kWorld.size()));
}

TEST(Locality, APlateauKeepsItsHeightAndDrainsDownTheGlobesSlope) {
    const Landscape ground =
        ground_on({}, 0.1F, [](double east, double south) { return 4000 + east - 2 * south; });
    EXPECT_NEAR(mean_of(ground.height_m), 4000, 20);
    EXPECT_GT(smallest({}, ground.height_m), 3000);
    EXPECT_GT(mean_outlet(ground).dot(Vec2{-1, 2}.unit()), 0.4);
}

TEST(Locality, RisingGroundHasMoreReliefThanQuietGround) {
    const auto relief_m = [](float uplift_mm_yr) {
        const Landscape ground =
            ground_on({}, uplift_mm_yr, [](double east, double) { return 1500 + 0.5 * east; });
        return largest({}, ground.height_m) - smallest({}, ground.height_m);
    };
    const float mountains_m = relief_m(2);
    EXPECT_GT(mountains_m, 1000);
    EXPECT_LT(relief_m(0), mountains_m / 3);
}

TEST(Locality, TheSeaLiesOnTheGlobesSideOfARaggedShore) {
    const Mask land = ground_on({}, 0.3F, [](double east, double) { return -10 * east; }).forcing.land;
    Range<int> widths{kWorld.width, 0};
    for (int y = 0; y < kWorld.height; ++y) {
        EXPECT_EQ(land(0, y), 1);
        EXPECT_EQ(land(kWorld.width - 1, y), 0);
        const auto width = static_cast<int>(std::count(land.row(y), land.row(y) + kWorld.width, 1));
        widths = {std::min(widths.lo, width), std::max(widths.hi, width)};
    }
    EXPECT_NEAR(widths.at(0.5), 64, 20);
    EXPECT_GT(widths.hi - widths.lo, 10);
}

TEST(Locality, HasTheSameBitsOnAnyThreadsAndVectors) {
    const auto bits = [](const Context& ctx) {
        return fingerprint(
            ground_on(ctx, 1, [](double east, double south) { return 60 + 9 * east + 4 * south; }).height_m);
    };
    EXPECT_EQ(bits({nullptr, Simd::scalar}), bits({make_thread_pool(7)}));
}

class OnAGlobe : public testing::Test {
protected:
    float height_m(double latitude_deg, double longitude_deg) const {
        return globe.mesh.sample(globe.elevation_m, Vec3::towards(latitude_deg, longitude_deg));
    }

    Context ctx;
    Globe globe = make_globe(ctx, Seed(5), {.regions = 20'000});
};

TEST_F(OnAGlobe, SurroundingsHaveNorthUpAcrossTheDateLineAndOverAPole) {
    // The middle of each edge lies five degrees from the centre.
    const double side_m = 1000 * globe.radius_km * math::radians(10);
    const Frame world{65, 65, side_m / 1.2 / 64};
    const auto expect_edges = [&](double latitude_deg, double longitude_deg,
                                  std::array<Vec2, 3> north_east_south) {
        const Grid<float> round_m = surroundings_of(ctx, globe, latitude_deg, longitude_deg, world).height_m;
        const int last = round_m.width() - 1;
        const std::array found_m{round_m(last / 2, 0), round_m(last, last / 2), round_m(last / 2, last)};
        for (std::size_t i = 0; i < found_m.size(); ++i)
            EXPECT_NEAR(found_m[i], height_m(north_east_south[i].x, north_east_south[i].y), 25) << i;
    };
    expect_edges(0, 178, {{{5, 178}, {0, -177}, {-5, 178}}});
    expect_edges(90, 30, {{{85, -150}, {85, 120}, {85, 30}}});
}

TEST_F(OnAGlobe, PlacesAreWhatTheyAreCalled) {
    const std::vector<GlobePlace> places = find_places(ctx, globe);
    EXPECT_GE(places.size(), 5U);
    for (const GlobePlace& place : places) {
        const float own_m = height_m(place.latitude_deg, place.longitude_deg);
        if (place.name.ends_with("coast")) {
            EXPECT_NEAR(own_m, 0, 5) << place.name;
        } else if (place.name == "Highest range") {
            EXPECT_NEAR(own_m, std::ranges::max(globe.elevation_m), 100);
        } else if (place.name != "Island") {
            EXPECT_GT(own_m, 0) << place.name;
        }
    }
}

TEST_F(OnAGlobe, TheNearestShoreIsNoFurtherThanAnyLand) {
    const Vec3 deep = globe.mesh.centre(
        static_cast<int>(std::ranges::min_element(globe.elevation_m) - globe.elevation_m.begin()));
    const GlobePlace shore = nearest_shore(globe, deep).value_or(GlobePlace{});
    EXPECT_NEAR(height_m(shore.latitude_deg, shore.longitude_deg), 0, 5);
    float nearest = 2;
    for (int region = 0; region < globe.mesh.size(); ++region) {
        if (globe.elevation_m[region] > 0)
            nearest = std::min(nearest, (globe.mesh.centre(region) - deep).length());
    }
    EXPECT_LE((Vec3::towards(shore.latitude_deg, shore.longitude_deg) - deep).length(), nearest + 1e-4F);
}

TEST_F(OnAGlobe, TheMiniatureHasItsLandAndUnbrokenPoles) {
    const Atlas atlas{.elevation_m = rasterise(ctx, globe.mesh, globe.elevation_m, 360, 180)};
    EXPECT_NEAR(measure_atlas(ctx, atlas).land_share, GlobeParams().land_share, 0.02);

    const Miniature miniature = make_miniature(ctx, atlas);
    const auto is_land = [&](int x, int y) {
        return miniature.classes[miniature.painting(x, y)].kind != MiniatureClass::Kind::sea;
    };
    for (int x = 0; x < 359; ++x) {
        for (int y = 15; y < 165; ++y) ASSERT_EQ(is_land(x, y), atlas.elevation_m(x, y) > 0);
        for (const int y : {0, 179}) ASSERT_EQ(is_land(x, y), is_land(0, y));
    }
    EXPECT_GT(miniature.classes.back().height_m, 200);
    EXPECT_LE(miniature.classes.back().height_m, 1200);
}

TEST(ResizeMap, KeepsEachLongitudeInPlace) {
    const Grid<float> map =
        make_grid({}, {36, 18}, [](int x, int) { return static_cast<float>(column_longitude_deg(x, 36)); });
    for (const int width : {12, 90}) {
        EXPECT_NEAR(resize_map({}, map, width, width / 2)(width / 3, 2),
                    column_longitude_deg(width / 3.0, width), 0.01);
    }
}

}  // namespace
}  // namespace thalweg
