#include "globe/globe.hpp"

#include <gtest/gtest.h>

#include "globe/skeleton.hpp"
#include "support/contexts.hpp"

namespace thalweg {
namespace {

double land_share(const Globe& globe) {
    const auto dry =
        std::count_if(globe.elevation_m.begin(), globe.elevation_m.end(), [](float m) { return m > 0; });
    return static_cast<double>(dry) / globe.mesh.size();
}

void expect_sound(const Globe& globe, const GlobeParams& params) {
    for (const NamedField& field : named_fields(globe)) {
        EXPECT_TRUE(std::all_of(field.values.begin(), field.values.end(), [](float v) {
            return std::isfinite(v);
        })) << field.name;
    }
    EXPECT_TRUE(std::all_of(globe.elevation_m.begin(), globe.elevation_m.end(), [&](float m) {
        return m > -12000 && m < 2000 + 9000 * std::max(params.mountains, 1.0);
    }));
    EXPECT_NEAR(land_share(globe), params.land_share, 0.004);
    ASSERT_EQ(std::ssize(globe.plates), params.plates);
    for (const GlobePlate& plate : globe.plates) EXPECT_GT(plate.area_share, 0);
}

TEST(SphereMesh, HasEvenRegionsThatKnowTheirNeighbours) {
    for (const int regions : {2000, 2001, 2777, Skeleton::kCells, 50'021}) {
        const SphereMesh mesh({}, regions);
        ASSERT_EQ(mesh.size(), regions);
        for (int region = 0; region < regions; ++region) {
            ASSERT_EQ(mesh.region_at(mesh.centre(region)), region);
            const auto around = mesh.neighbours(region);
            ASSERT_TRUE(around.count >= 4 && around.count <= 8) << region;
            for (const int other : around) {
                const double apart = (mesh.centre(region) - mesh.centre(other)).length() / mesh.spacing();
                ASSERT_TRUE(apart > 0.85 && apart < 1.55) << region << " " << apart;
                const auto back = mesh.neighbours(other);
                ASSERT_EQ(std::count(back.begin(), back.end(), region), 1);
            }
        }
    }
}

TEST(SphereMesh, FindsEveryRegionWithinACircle) {
    const SphereMesh mesh({}, 5000);
    for (const Vec3 middle :
         {Vec3{0, 0, 1}, Vec3::towards(-86, 20), Vec3::towards(10, 180), Vec3::towards(40, 3)}) {
        std::vector<int> expected;
        for (int region = 0; region < mesh.size(); ++region) {
            if (mesh.centre(region).dot(middle) > std::cos(0.3)) expected.push_back(region);
        }
        std::vector<int> found = mesh.within(middle, 0.3);
        std::sort(found.begin(), found.end());
        EXPECT_EQ(found, expected);
    }
}

TEST(SphereMesh, DrawsASmoothFieldTrulyOverThePolesAndTheSeam) {
    const SphereMesh mesh({}, 10'000);
    const auto truth = [](Vec3 at) { return at.x + 0.5F * at.y - at.z * at.x; };
    std::vector<float> field;
    std::vector<std::uint8_t> classes;
    for (const Vec3 at : mesh.centres()) {
        field.push_back(truth(at));
        classes.push_back(truth(at) > 0.2F ? 7 : 3);
    }
    for (const int height : {40, 200}) {
        const Grid<float> map = rasterise({}, mesh, field, 2 * height, height);
        const Grid<std::uint8_t> class_map = rasterise_classes({}, mesh, classes, 2 * height, height);
        for (int y = 0; y < height; ++y) {
            for (int x = 0; x < 2 * height; ++x) {
                const float value =
                    truth(Vec3::towards(90 - (y + 0.5) * 180 / height, (x + 0.5) * 180 / height - 180));
                ASSERT_NEAR(map(x, y), value, 0.005) << x << " " << y;
                ASSERT_TRUE(std::abs(value - 0.2F) < 0.05F || class_map(x, y) == (value > 0.2F ? 7 : 3));
            }
        }
    }
}

TEST(Globe, IsNoRougherAtThePolesOrTheSeam) {
    // Of the noise-textured abyss, where no landform hides the mesh. Index 0 is anywhere.
    std::array<std::vector<float>, 3> steps_m;
    for (int seed = 1; seed <= 12; ++seed) {
        const Globe globe = make_globe({}, Seed(seed), {.regions = 40'000});
        for (int region = 0; region < globe.mesh.size(); ++region) {
            const Vec3 at = globe.mesh.centre(region);
            for (const int other : globe.mesh.neighbours(region)) {
                if (globe.elevation_m[region] > -3500) continue;
                const float step_m = std::abs(globe.elevation_m[region] - globe.elevation_m[other]);
                if (region % 16 == 0) steps_m[0].push_back(step_m);
                if (std::abs(at.z) > 0.998F) steps_m[1].push_back(step_m);
                if (at.x < 0 && at.y * globe.mesh.centre(other).y < 0) steps_m[2].push_back(step_m);
            }
        }
    }
    for (const int place : {1, 2})
        EXPECT_NEAR(exceeded_by(steps_m[place], 0.5) / exceeded_by(steps_m[0], 0.5), 1, 0.25);
}

TEST(Globe, IsTheSamePlanetAtAnyNumberOfRegions) {
    const Context ctx{make_thread_pool()};
    for (const int seed : {1, 2}) {
        const Globe fine = make_globe(ctx, Seed(seed), {.regions = 640'000});
        for (const int regions : {2000, 10'000, 50'000, 200'000}) {
            const Globe coarse = make_globe(ctx, Seed(seed), {.regions = regions});
            int same = 0;
            for (int i = 0; i < fine.mesh.size(); ++i) {
                const float coarse_m = coarse.elevation_m[coarse.mesh.region_at(fine.mesh.centre(i))];
                same += (fine.elevation_m[i] > 0) == (coarse_m > 0) ? 1 : 0;
            }
            EXPECT_GT(same, 0.93 * fine.mesh.size()) << regions;
        }
    }
}

TEST(Globe, HasTheSameBitsInEveryContext) {
    for (const Context& ctx : test::every_context()) {
        const Globe globe = make_globe(ctx, Seed(7), {.regions = 20'000});
        std::vector prints{fingerprint(globe.elevation_m), fingerprint(globe.plate), fingerprint(globe.crust),
                           fingerprint(globe.boundary), fingerprint(globe.receiver)};
        for (const NamedField& field : named_fields(globe)) prints.push_back(fingerprint(field.values));
        EXPECT_EQ(fingerprint(prints), 3714749932012494060U) << test::describe(ctx);
    }
}

TEST(Globe, IsSoundForTwoHundredSeeds) {
    parallel_for({make_thread_pool()}, 200, [](int seed) {
        SCOPED_TRACE(seed);
        const GlobeParams params{.regions = 2000 + 7 * seed};
        expect_sound(make_globe({}, Seed(seed), params), params);
    });
}

TEST(Globe, IsSoundAtTheBoundsOfItsParameters) {
    int seed = 0;
    for (const int plates : {4, 9, 100}) {
        for (const double share : {0.02, 0.15, 0.5, 0.9}) {
            const bool most = ++seed % 3 == 0;
            SCOPED_TRACE(seed);
            const GlobeParams params{
                8000,           plates,           share, most ? 30000.0 : 500.0, most ? 2.0 : 0.0,
                most ? 200 : 0, most ? 10.0 : 0.0};
            expect_sound(make_globe({}, Seed(seed), params), params);
        }
    }
}

TEST(Globe, HasPlatesOfVariedSizeWhoseSeaFloorSinksUnderContinents) {
    int right_way = 0;
    int wrong_way = 0;
    for (int seed = 1; seed <= 10; ++seed) {
        const Globe globe = make_globe({}, Seed(seed), {.regions = 2000, .radius_km = 1000.0 * seed});
        const auto [least, most] = std::ranges::minmax(globe.plates, {}, &GlobePlate::area_share);
        EXPECT_GT(most.area_share, 10 * least.area_share);
        for (const BoundaryPoint& point : globe.boundaries) {
            const Vec3 motion =
                (globe.plates[point.lower].spin - globe.plates[point.upper].spin).cross(point.at);
            ASSERT_NEAR(motion.dot(point.across) * globe.radius_km, point.closing_mm_yr, 0.01);
            if (point.kind != PlateBoundary::subduction) continue;
            right_way += point.upper_continent > point.lower_continent + 0.5F ? 1 : 0;
            wrong_way += point.lower_continent > point.upper_continent + 0.5F ? 1 : 0;
        }
    }
    EXPECT_GT(right_way, 8 * wrong_way);
}

TEST(Globe, DrainsAllItsLandToTheSeaAndSumsItsContributions) {
    const Globe globe = make_globe({}, Seed(3), {.regions = 50'000, .radius_km = 3000});
    const std::vector<NamedField> fields = named_fields(globe);
    double at_mouths_km2 = 0;
    for (int i = 0; i < globe.mesh.size(); ++i) {
        ASSERT_EQ(globe.receiver[i] == i, globe.elevation_m[i] <= 0);
        if (globe.elevation_m[globe.receiver[i]] <= 0) at_mouths_km2 += globe.drainage_km2[i];
        float sum_m = 0;
        for (const NamedField& field : fields) sum_m += field.unit == "m" ? field.values[i] : 0;
        ASSERT_NEAR(sum_m, globe.elevation_m[i], 0.01);
    }
    EXPECT_NEAR(at_mouths_km2 / (4 * math::kPi * 3000 * 3000), land_share(globe), 1e-4);
}

}  // namespace
}  // namespace thalweg
