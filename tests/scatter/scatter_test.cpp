#include <gtest/gtest.h>

#include <map>

#include "scatter/paths.hpp"
#include "scatter/plants.hpp"
#include "scatter/rocks.hpp"

namespace thalweg::scatter {
namespace {

/// Shows a measured value in the results that `--gtest_output` writes.
double noted(const char* name, double value) {
    testing::Test::RecordProperty(name, std::to_string(value));
    return value;
}

Path straight(Vec2 from, Vec2 to, double half_width_m = 2.5, PathKind kind = PathKind::earth) {
    return {{from, to}, half_width_m, kind};
}
PathPoint nearest(const Paths& paths, Vec2 place) {
    return paths.nearest_path(place).value_or(PathPoint{.edge_m = HUGE_VAL});
}

/// Forty that wander over a square kilometre.
Paths network() {
    Paths paths;
    for (int id = 0; id < 40; ++id) {
        const Seed seed = Seed(3)[id];
        Path path{{{seed["x"].uniform(0, 1000), seed["y"].uniform(0, 1000)}}, seed["w"].uniform(0.35, 4)};
        path.kind = static_cast<PathKind>(id % 4);
        for (int step = 0; step < 5 + id; ++step)
            path.points_m.push_back(path.points_m.back() + Vec2::heading(id + seed[step].uniform(0, 2)) * 20);
        paths.add(path);
    }
    return paths;
}

TEST(Paths, GiveTheDistanceToTheirEdgeWhicheverWayTheyRun) {
    for (const double heading : {0.0, 0.3, math::kPi / 4, math::kPi / 2}) {
        const Vec2 ahead = Vec2::heading(heading);
        const Vec2 middle{5000, 7000};
        Paths paths;
        paths.add(straight(middle - ahead * 50, middle + ahead * 50));
        const auto at = [&](double right_m) { return nearest(paths, middle + ahead.right() * right_m); };
        EXPECT_EQ(at(0).coverage, 1);
        EXPECT_NEAR(at(4).edge_m, 1.5, 1e-9);
        EXPECT_EQ(at(4).coverage, 0);
        EXPECT_LT((at(4).centre_m - middle).length(), 1e-9);
        EXPECT_LT(std::abs(at(2.5).edge_m), 1e-9);
        EXPECT_NEAR(at(-2.5 + 2.5 / 6).coverage, 0.5, 1e-9);
        EXPECT_NEAR(at(-1.25).rut_weight, 1, 1e-9);
        EXPECT_NEAR(at(1.5).rut_weight, std::exp(-1), 1e-9);
        EXPECT_LT(at(0).rut_weight, 1e-9);
        EXPECT_NEAR(at(-2).lateral_m, -2, 1e-9);
        EXPECT_TRUE(paths.on_path(middle + ahead.right() * 2.49));
        EXPECT_FALSE(paths.surface_at(middle + ahead.right() * 2.51));
        EXPECT_FALSE(paths.nearest_path(middle + ahead.right() * 4, 1.4));
    }
}

TEST(Paths, CrossByARule) {
    Paths paths;
    const std::uint32_t road = paths.add(straight({-50, 0}, {50, 0}));
    const std::uint32_t foot = paths.add(straight({0, -50}, {0, 50}, 0.35, PathKind::gravel));
    const auto surface = [&](Vec2 place) { return paths.surface_at(place).value_or(PathPoint{}); };
    EXPECT_EQ(surface({0, 0}).id, road);
    EXPECT_EQ(surface({0, 2.1}).id, foot);
    EXPECT_EQ(surface({0, 2.1}).coverage, 1);
    EXPECT_TRUE(paths.remove(road));
    EXPECT_FALSE(paths.remove(road));
    EXPECT_EQ(surface({0, 0}).kind, PathKind::gravel);
    EXPECT_FALSE(paths.on_path({9, 0}));
}

TEST(Paths, FindWhatALookAtEverySegmentFinds) {
    const Paths paths = network();
    for (int query = 0; query < 500; ++query) {
        const Vec2 place{Seed(query)["x"].uniform(-200, 1200), Seed(query)["y"].uniform(-200, 1200)};
        double least_m = HUGE_VAL;
        for (const auto& [id, path] : paths.all()) {
            for (std::size_t i = 1; i < path.points_m.size(); ++i) {
                const Vec2 along = path.points_m[i] - path.points_m[i - 1];
                const Vec2 off = place - path.points_m[i - 1];
                const double t = std::clamp(off.dot(along) / along.dot(along), 0.0, 1.0);
                least_m = std::min(least_m, (off - along * t).length() - path.half_width_m);
            }
        }
        ASSERT_NEAR(nearest(paths, place).edge_m, least_m, 1e-9);
    }
}

TEST(Paths, RunAcrossACylindersSeam) {
    Paths paths(1000);
    paths.add(straight({990, 0}, {1020, 0}));
    for (const double x_m : {10.0, -5.0, 3010.0}) EXPECT_TRUE(paths.on_path({x_m, 1}));
    EXPECT_NEAR(nearest(paths, {30, 0}).centre_m.x, 20, 1e-9);
    std::array<std::uint8_t, 4> texel{};
    EXPECT_TRUE(paths.draw_mask({{-1990, 0}, 1, 1, 1}, texel.data()));
    EXPECT_EQ(texel[0], 255);
}

TEST(Paths, RefuseWhatIsNoPathAndComeBackFromASave) {
    Paths paths = network();
    for (const Path& bad : {Path{{{0, 0}}}, straight({0, 0}, {NAN, 0}), straight({0, 0}, {1, 0}, 0)})
        EXPECT_THROW(paths.add(bad), InputError);
    paths.remove(7);
    Keeper saver;
    paths.keep(saver);
    const std::vector<std::uint8_t> bytes = saver.take_bytes();
    Paths restored;
    Keeper restorer(bytes);
    restored.keep(restorer);
    EXPECT_EQ(restored.all(), paths.all());
    EXPECT_EQ(nearest(restored, {500, 500}).edge_m, nearest(paths, {500, 500}).edge_m);
    EXPECT_EQ(restored.add(straight({3, 3}, {3, 3})), 41U);
    EXPECT_TRUE(restored.on_path({4, 4}));
    Keeper cut{std::span(bytes).first(bytes.size() / 2)};
    EXPECT_THROW(Paths().keep(cut), SaveError);
}

TEST(PathMask, EqualsTheQuery) {
    const Paths paths = network();
    const PathMaskWindow window{{300, 300}, 0.7, 500, 411};
    std::vector<std::uint8_t> rgba(std::size_t{4} * 500 * 411, 9);
    ASSERT_TRUE(paths.draw_mask(window, rgba.data()));
    double worst = 0;
    int inside = 0;
    const std::uint8_t* texel = rgba.data();
    for (int j = 0; j < window.height; ++j) {
        for (int i = 0; i < window.width; ++i, texel += 4) {
            const PathPoint found =
                paths.surface_at(window.north_west_m + Vec2{0.7 * i, 0.7 * j}).value_or(PathPoint{});
            const double drawn = math::smoothstep(0.0, 1.0 / 3, texel[0] / 127.5 - 1);
            worst = std::max(worst, std::abs(drawn - found.coverage));
            if (found.id == 0) continue;
            ++inside;
            ASSERT_EQ(texel[1], static_cast<int>(found.kind) * 64 + 15);
            ASSERT_NEAR(2 * (texel[2] / 127.5 - 1), found.lateral_m / found.half_width_m, 0.008);
        }
    }
    EXPECT_GT(inside, 2000);
    EXPECT_LT(noted("coverage", worst), 0.02);
    EXPECT_FALSE(paths.draw_mask({{9000, 0}, 1, 10, 10}, rgba.data()));
}

/// Ground whose height depends on x alone.
class Profile : public Footing {
public:
    ChunkSettings own{.seed = 11, .base = {4001, 4001, 2}, .snow_line_m = 600};
    std::function<double(double)> height;
    VoxelColumn soil{.soil_m = 1};
    Site land{.sea = Site::kSeaReachM * Site::kSeaSteps, .slope = 10};
    /// A river 4 m wide runs south along this x.
    std::optional<int> river_m;

    explicit Profile(std::function<double(double)> height_at) : height(std::move(height_at)) {}
    const ChunkSettings& settings() const override { return own; }
    VoxelColumn column(int x_m, int /*y_m*/) const override {
        VoxelColumn found = soil;
        found.height_m = static_cast<float>(height(x_m));
        if (river_m && std::abs(x_m - *river_m) <= 2) found.water_m = found.height_m + 1;
        return found;
    }
    Site site(Vec2 /*place*/) const override { return land; }
    void rivers(int tile_x, int /*tile_y*/, std::vector<RiverNode>& out) const override {
        out.clear();
        if (!river_m) return;
        const auto x_m = static_cast<float>(*river_m - tile_x * kRiverTileM);
        out = {{.x_m = x_m, .y_m = -99, .half_width_m = 2, .joined = 1}, {.x_m = x_m, .y_m = 611}};
    }
};

Profile plane(double degrees, double base_m = 100) {
    return Profile([base_m, rise = std::tan(math::radians(degrees))](double x) { return base_m + rise * x; });
}
/// An apron of 26 degrees rises to a cliff of 60 at x = 256.
Profile cliff() {
    return Profile([](double x) { return 0.4877 * std::min(x, 256.0) + 1.732 * std::max(x - 256, 0.0); });
}
std::vector<Rock> rocks_in(const Footing& ground, const Area& area, float least_m = 0,
                           const Paths* paths = nullptr) {
    std::vector<Rock> rocks;
    Rocks(ground, paths).within(area, least_m, rocks);
    return rocks;
}

TEST(Rocks, CoverWhatTheSizeLawSays) {
    // Every 64 m has 44 m of apron, and then a cliff. The strip that is counted is all talus.
    Profile stairs([](double x) {
        const double within = x - 64 * std::floor(x / 64);
        return 56.1 * std::floor(x / 64) + 0.4877 * std::min(within, 44.0) +
               1.732 * std::max(within - 44, 0.0);
    });
    double covered_m2 = 0;
    for (const Rock& rock : rocks_in(stairs, {0, 0, 1280, 1088}, 1)) {
        const double within = std::fmod(rock.centre_m.x, 64);
        if (within >= 12 && within < 40) covered_m2 += math::kPi / 4 * math::square(rock.size_m[0]);
    }
    EXPECT_NEAR(noted("share", covered_m2 / (20 * 28 * 1088)), 0.030, 0.003);
}

TEST(Rocks, KeepOffSteepFacesDeepSandPathsAndThePad) {
    const Area area{0, 0, 256, 256};
    EXPECT_TRUE(rocks_in(plane(45), area).empty());
    Profile ground = plane(30);
    const std::size_t all = rocks_in(ground, area).size();
    EXPECT_GT(all, 1000U);

    Paths paths;
    paths.add(straight({0, 0}, {256, 256}));
    ground.own.spawn_pad = SpawnPad{200, 50, 0, 30};
    for (const Rock& rock : rocks_in(ground, area, 0, &paths)) {
        ASSERT_GT(nearest(paths, rock.centre_m.flat()).edge_m, rock.size_m[0] / 2);
        ASSERT_GT((rock.centre_m.flat() - Vec2{200, 50}).length(), 30);
    }

    ground.own.spawn_pad.reset();
    ground.soil = {.cover = Material::sand, .soil = Material::sand, .soil_m = 0.1F};
    EXPECT_EQ(rocks_in(ground, area).size(), all);
    ground.soil.soil_m = 0.8F;
    EXPECT_TRUE(rocks_in(ground, area).empty());
}

TEST(Rocks, GatherAsTalusOnlyUnderACliff) {
    const std::vector<Rock> under = rocks_in(cliff(), {226, 0, 250, 2048});
    const std::vector<Rock> lower = rocks_in(cliff(), {156, 0, 180, 2048});
    EXPECT_GT(noted("ratio", static_cast<double>(under.size()) / static_cast<double>(lower.size())), 5);
    EXPECT_GT(std::ranges::count(under, RockKind::angular, &Rock::kind), 0.99 * std::ssize(under));
    EXPECT_EQ(std::ranges::count(rocks_in(plane(33), {0, 0, 256, 256}), RockKind::angular, &Rock::kind), 0);
}

TEST(Rocks, AreNeitherClumpedNorInRows) {
    const Area inner{228, 8, 248, 184};
    const std::vector<Rock> rocks = rocks_in(cliff(), inner.grown(3));
    double sum_m = 0;
    double count = 0;
    for (const Rock& rock : rocks) {
        if (!inner.holds(rock.centre_m.flat())) continue;
        double least_m = HUGE_VAL;
        for (const Rock& other : rocks) {
            if (&other != &rock)
                least_m = std::min(least_m, (other.centre_m - rock.centre_m).flat().length());
        }
        sum_m += least_m;
        ++count;
    }
    const double clark_evans = noted("clark_evans", sum_m / count * 2 * std::sqrt(count / (20 * 176)));
    EXPECT_GT(clark_evans, 0.85);
    EXPECT_LT(clark_evans, 1.6);
}

TEST(Rocks, LieFlatAndPartlyBuried) {
    const Profile ground = plane(30);
    for (const Rock& rock : rocks_in(ground, {0, 0, 128, 128})) {
        const auto [a, b, c] = rock.size_m;
        ASSERT_TRUE(a >= 0.25F && a <= 3.6F && b >= 0.549F * a && b <= 0.85F * a && c >= 0.299F * a &&
                    c <= 0.55F * a);
        ASSERT_NEAR(math::degrees(std::atan2(-rock.up[0], rock.up[2])), 21, 0.01);
        const double buried = (ground.height(rock.centre_m.x) - rock.centre_m.z) / c + 0.5;
        ASSERT_TRUE(buried > 0.249 && buried < 0.334) << buried;
    }
}

std::vector<Plant> plants_in(const Plants& plants, const Area& area, bool shrubs = true) {
    std::vector<Plant> found;
    plants.within(area, shrubs, found);
    return found;
}

TEST(Scatter, IsTheSameHoweverItIsAskedFor) {
    Profile ground = cliff();
    ground.own.base = {501, 501, 2, true};
    const Area part{101.5, 30, 243, 171};
    std::vector<Rock> rocks = rocks_in(ground, {0, 0, 320, 192});
    std::erase_if(rocks, [&](const Rock& rock) { return !part.holds(rock.centre_m.flat()); });
    EXPECT_EQ(rocks_in(ground, part), rocks);
    std::erase_if(rocks, [](const Rock& rock) { return rock.size_m[0] < 0.8F; });
    EXPECT_EQ(rocks_in(ground, part, 0.8F), rocks);

    const Plants plants(ground);
    std::vector<Plant> whole = plants_in(plants, {0, 0, 320, 192});
    std::erase_if(whole, [&](const Plant& plant) { return !part.holds(plant.foot_m.flat()); });
    ASSERT_GT(whole.size(), 20U);
    EXPECT_EQ(plants_in(plants, part), whole);
    for (Plant& plant : whole) plant.foot_m.x -= 1002;
    EXPECT_EQ(plants_in(plants, part.moved_east(-1002)), whole);

    std::vector<float> numbers;
    for (const Rock& rock : rocks) numbers.insert(numbers.end(), {rock.size_m[0], rock.up[0], rock.rise_m});
    for (const Plant& plant : whole) numbers.insert(numbers.end(), {plant.height_m, plant.width_m});
    EXPECT_EQ(fingerprint(numbers), 11999223296719619672U) << "The same on every machine.";
}

/// The share of each kind among the trees and shrubs of 1 km by 256 m.
std::map<PlantKind, double> flora(const Profile& ground, std::optional<Warmth> warmth = {},
                                  const Area& area = {0, 0, 256, 1024}) {
    const Plants plants(ground, nullptr,
                        warmth ? WarmthAt([all = *warmth](Point3) { return all; }) : WarmthAt());
    const std::vector<Plant> found = plants_in(plants, area);
    std::map<PlantKind, double> shares;
    for (const Plant& plant : found) shares[plant.kind] += 1 / static_cast<double>(found.size());
    return shares;
}

TEST(Plants, ClimbInBeltsToATreeLine) {
    using enum PlantKind;
    auto low = flora(plane(0, 30));
    auto high = flora(plane(0, 330));
    EXPECT_GT(low[oak], 3 * low[spruce]);
    EXPECT_GT(high[spruce] + high[pine], 10 * high[oak]);
    EXPECT_GT(flora(plane(0, 460))[krummholz], 0.5);
    EXPECT_TRUE(flora(plane(0, 640)).empty());
    EXPECT_TRUE(flora(plane(0, 30), Warmth{5, -25}).empty());
}

TEST(Plants, FollowWarmthAndWater) {
    using enum PlantKind;
    Profile ground = plane(0);
    EXPECT_GT(flora(ground, Warmth{27, 25})[rainforest], 0.4);
    EXPECT_LT(flora(ground, Warmth{16, -24})[oak], 0.001);
    ground.land.aridity = 100;
    auto savanna = flora(ground, Warmth{29, 20});
    EXPECT_GT(savanna[acacia], 0.03);
    EXPECT_GT(savanna[acacia] + savanna[scrub], 0.99);
    ground.land.aridity = 255;
    ground.river_m = 130;
    const auto desert = [&](double west_m) {
        return flora(ground, Warmth{33, 15}, {west_m, 0, west_m + 30, 2048});
    };
    EXPECT_GT(desert(300)[cactus], 0.03);
    EXPECT_EQ(desert(300)[palm], 0);
    EXPECT_GT(desert(115)[palm], 0.4);
}

TEST(Plants, KeepOutOfWaterPathsRockAndThePad) {
    Profile ground = plane(6);
    ground.river_m = 127;
    ground.own.spawn_pad = SpawnPad{60, 300, 0, 50};
    Paths paths;
    paths.add(straight({0, 0}, {256, 1024}));
    const Area area{0, 0, 256, 1024};
    const std::vector<Plant> found = plants_in(Plants(ground, &paths), area);
    EXPECT_GT(found.size(), 1000U);
    for (const Plant& plant : found) {
        ASSERT_GE(std::abs(plant.foot_m.x - 127), 2.5);
        ASSERT_GT(nearest(paths, plant.foot_m.flat()).edge_m, 1.5);
        ASSERT_GT((plant.foot_m.flat() - Vec2{60, 300}).length(), 50);
        ASSERT_NEAR(plant.foot_m.z, ground.height(plant.foot_m.x), 1e-3);
    }
    ground.soil.cover = Material::granite;
    EXPECT_TRUE(flora(ground).empty());
    EXPECT_TRUE(flora(plane(45, 20)).empty());
}

TEST(Plants, StandWhereTheCanopySays) {
    const Profile ground = plane(0, 150);
    const Plants plants(ground);
    constexpr int kSide = 64;
    std::vector<Canopy> canopy(std::size_t{kSide} * kSide);
    plants.canopy({0, 0, kSide, kSide}, 4, canopy.data());
    EXPECT_EQ(plants.canopy_at({163, 797}), canopy[50 * kSide + 10]);

    // Whether each sample is under a crown.
    std::vector<bool> shaded(canopy.size());
    for (const Plant& tree : plants_in(plants, {0, 0, 16 * (kSide - 0.5), 16 * (kSide - 0.5)}, false)) {
        const Vec2 sample{std::round(tree.foot_m.x / 16), std::round(tree.foot_m.y / 16)};
        if ((tree.foot_m.flat() - sample * 16).length() < tree.width_m / 2)
            shaded[static_cast<std::size_t>(sample.y * kSide + sample.x)] = true;
    }
    for (const bool wooded : {false, true}) {
        double said = 0;
        double found = 0;
        double count = 0;
        for (std::size_t k = 0; k < canopy.size(); ++k) {
            if ((canopy[k].cover > 127) != wooded) continue;
            said += canopy[k].cover / 255.0;
            found += shaded[k] ? 1 : 0;
            ++count;
        }
        EXPECT_GT(count, 400);
        EXPECT_NEAR(noted(wooded ? "wood" : "open", (found - said) / count), 0, 0.08);
    }
}

TEST(Leaves, FollowTheSeasonsOfTheirPlace) {
    const auto oak_on = [](int day, bool southern = false, Warmth warmth = {19, 1}) {
        return leaf_of(PlantKind::oak, warmth, day / 365.0, southern);
    };
    EXPECT_EQ(oak_on(30).share, 0);
    EXPECT_EQ(oak_on(140).share, 1);
    EXPECT_EQ(oak_on(140).turned, 0);
    EXPECT_EQ(oak_on(200).turned, 0);
    EXPECT_GT(oak_on(282).share, 0.5);
    EXPECT_GT(oak_on(282).turned, 0.5);
    EXPECT_EQ(oak_on(330).share, 0);
    EXPECT_EQ(oak_on(30, true).share, 1);
    EXPECT_LT(oak_on(125, false, {14, -5}).share, oak_on(125).share);
    EXPECT_EQ(oak_on(30, false, {27, 18}).share, 1);
    EXPECT_EQ(leaf_of(PlantKind::spruce, {15, -20}, 0, false).share, 1);
}

}  // namespace
}  // namespace thalweg::scatter
