#include "environment/trails.hpp"

#include <gtest/gtest.h>

#include <numeric>

#include "core/hash.hpp"
#include "environment/measured.hpp"
#include "environment/point_pack.hpp"
#include "environment/volume_snow.hpp"

namespace thalweg::environment {
namespace {

struct Field : TrailGround {
    Underfoot under{.material = Material::granite};
    double rise = 0;
    float snow = 0;
    Blown wind;

    Underfoot underfoot(Vec2 place) const override {
        Underfoot found = under;
        found.height_m = rise * place.x;
        return found;
    }
    float snow_m(Vec2 /*place*/) const override { return snow; }
    Blown blown(Vec2 /*place*/) const override { return wind; }
};

Field snowy() {
    Field field;
    field.snow = 0.3F;
    return field;
}
Field bare(Material material, float wetness = 0) {
    Field field;
    field.under = {.material = material, .wetness = wetness};
    return field;
}

Imprint foot(double x_m = 0, double y_m = 0, double z_m = 0) {
    return {.place_m = {x_m, y_m, z_m}};
}
Imprint disc(double load_n = 5000) {
    return {.length_m = 0.4, .width_m = 0.4, .load_n = load_n};
}
float depth(const Trails& trails, double x_m = 0, double y_m = 0) {
    return trails.depth_m({x_m, y_m}).value_or(NAN);
}
std::vector<float> texels(const Trails& trails, const SampleWindow& window = {-64, -64, 128, 128}) {
    std::vector<float> depths(window.size());
    trails.read(window, depths.data(), window.width);
    return depths;
}
double rim_share(const std::vector<float>& depths) {
    double down = 0;
    double up = 0;
    for (const float each : depths) (each > 0 ? down : up) += std::abs(each);
    return up / down;
}

TEST(Trails, PackSnowAndRaiseARimThatPassesDoNotBuildUp) {
    const Field field = snowy();
    Trails trails;
    const Sinking sinking = sinking_of(disc(), field.under, field.snow);
    EXPECT_NEAR(sinking.snow_m + sinking.ground_m, 0.24, 1e-6);
    ASSERT_TRUE(trails.press(disc(), field));
    EXPECT_NEAR(noted("depth", depth(trails)), 0.24, 0.0035);
    const std::vector<float> once = texels(trails);
    EXPECT_NEAR(noted("rim", rim_share(once)), 0.1, 0.01);
    for (int pass = 0; pass < 20; ++pass) trails.press(disc(), field);
    EXPECT_EQ(texels(trails), once);
}

TEST(Trails, LeaveNoGapAtTwentyMetresASecond) {
    const Field field = snowy();
    for (const auto shape : {Imprint::Shape::ellipse, Imprint::Shape::box}) {
        for (const double heading : {0.0, 0.6}) {
            Trails trails;
            const Vec2 ahead = Vec2::heading(heading);
            for (int update = -30; update <= 30; ++update) {
                const Vec2 at = ahead * (update * 20.0 / 60);
                trails.press({1, {at.x, at.y, 0}, heading, shape, 0.2, 0.25, 4000}, field);
            }
            for (int cm = -990; cm <= 990; ++cm) {
                const Vec2 at = ahead * (0.01 * cm);
                ASSERT_NEAR(depth(trails, at.x, at.y), 0.24, 1e-4);
                ASSERT_EQ(trails.depth_m(at + ahead.right() * 0.5), 0);
            }
            EXPECT_NEAR(rim_share(texels(trails)), 0.1, 0.012);
        }
    }
}

TEST(Trails, FillByTheSnowThatFallsAndMeltWithIt) {
    for (const int updates : {1, 3600}) {
        Field field = snowy();
        Trails trails;
        trails.press(disc(), field);
        for (int update = 1; update <= updates; ++update) {
            field.snow = 0.3F + 0.05F * static_cast<float>(update) / static_cast<float>(updates);
            trails.advance(3600.0 / updates, field);
        }
        EXPECT_NEAR(noted("filled", depth(trails)), 0.19, 3e-4);
        EXPECT_EQ(depth(trails, 0.6), 0);
        field.snow = 0.08F;
        trails.advance(60, field);
        EXPECT_NEAR(depth(trails), 0.08, 1e-6);
        field.snow = 0;
        trails.advance(60, field);
        EXPECT_EQ(trails.marked_tiles(), 0U);
    }
}

TEST(Trails, InMudOutlastTheSnowThatHidesThem) {
    Field field = bare(Material::mud);
    Trails trails;
    trails.press(foot(), field);
    const float print_m = depth(trails);
    field.snow = 0.1F;
    trails.advance(3600, field);
    EXPECT_NEAR(depth(trails), 0, 1e-3);
    field.snow = 0;
    trails.advance(3600, field);
    EXPECT_NEAR(depth(trails), print_m, 1e-3);
}

TEST(Trails, SinkAsTheGroundAllows) {
    const auto print_m = [](const Field& field, const Imprint& imprint = foot()) {
        Trails trails;
        trails.press(imprint, field);
        return depth(trails);
    };
    EXPECT_NEAR(noted("sand", print_m(bare(Material::sand))), 0.034, 0.001);
    EXPECT_GT(noted("wet", print_m(bare(Material::soil, 1))),
              3 * noted("dry", print_m(bare(Material::soil))));
    EXPECT_EQ(print_m(bare(Material::granite), disc(1e6)), 0);
    EXPECT_FLOAT_EQ(print_m(bare(Material::sand), disc(1e6)), 0.3F);
}

TEST(Trails, NeedContactAndAreLostOutsideTheWindow) {
    Field field = bare(Material::sand);
    field.rise = 0.1;
    Trails trails;
    EXPECT_FALSE(trails.press(foot(10, 0, 1.3), field));
    EXPECT_EQ(trails.marked_tiles(), 0U);
    EXPECT_TRUE(trails.press(foot(10, 0, 1), field));
    EXPECT_FALSE(trails.press(foot(10.5, 0, 1.35), field));
    EXPECT_TRUE(trails.press(foot(11, 0, 1.1), field));
    const float print_m = depth(trails, 10);
    EXPECT_GT(print_m, 0.03);
    EXPECT_EQ(depth(trails, 10.5), 0) << "A step is not a drag.";
    EXPECT_FALSE(trails.depth_m({26, 0}));
    EXPECT_FALSE(trails.depth_m({NAN, 0}));

    trails.follow({20, 3});
    EXPECT_EQ(depth(trails, 10), print_m);
    EXPECT_EQ(depth(trails, 26), 0);
    trails.follow({1500, 0});
    EXPECT_FALSE(trails.depth_m({10, 0}));
    trails.follow({0, 0});
    EXPECT_EQ(depth(trails, 10), 0);
    EXPECT_THROW(trails.press(foot(NAN), field), InputError);
    EXPECT_THROW(Trails({.side = 1000}), InputError);
}

TEST(Trails, SlumpEvenlyAllRoundAndDriftAway) {
    Field field = bare(Material::sand);
    Trails trails;
    trails.press(disc(17000), field);
    const auto volume = [&] {
        const std::vector<float> depths = texels(trails);
        return std::accumulate(depths.begin(), depths.end(), 0.0);
    };
    const double before = volume();
    for (int update = 0; update < 600; ++update) trails.advance(1, field);
    EXPECT_NEAR(volume(), before, 0.03 * before);
    const Vec2 diagonal = Vec2::heading(math::kPi / 4);
    for (int cm = 0; cm < 50; cm += 5) {
        const double out_m = 0.01 * cm;
        EXPECT_LT(depth(trails, out_m) - depth(trails, out_m + 0.05), 0.05 * 0.7);
        EXPECT_NEAR(depth(trails, out_m), depth(trails, diagonal.x * out_m, diagonal.y * out_m), 0.012);
    }
    const float settled_m = depth(trails);
    EXPECT_GT(settled_m, 0.08);
    field.wind.sand = 0.02F;
    for (int minute = 0; minute < 240; ++minute) trails.advance(60, field);
    EXPECT_LT(depth(trails), 0.4 * settled_m);
}

/// A walker in falling, drifting snow, with the window at its heels.
void walk(
    Trails& trails, int first, int end, const std::function<void()>& after = [] {}) {
    Field field = bare(Material::sand);
    field.wind.snow = 0.001F;
    for (int update = first; update < end; ++update) {
        field.snow = 0.05F + 2e-5F * static_cast<float>(update);
        const Vec2 at{0.02 * update, math::sin(0.01 * update)};
        trails.follow(at);
        trails.press(foot(at.x, at.y, update % 40 < 25 ? 0 : 0.4), field);
        trails.advance(1, field);
        after();
    }
}

TEST(Trails, GoOnFromASaveAsIfUnbroken) {
    Trails unbroken({.side = 256});
    walk(unbroken, 0, 410);
    Keeper saver;
    unbroken.keep(saver);
    const std::vector<std::uint8_t> bytes = saver.take_bytes();
    Trails restored;
    Keeper restorer(bytes);
    restored.keep(restorer);
    walk(unbroken, 410, 700);
    walk(restored, 410, 700);
    EXPECT_EQ(texels(restored, restored.window()), texels(unbroken, unbroken.window()));
    EXPECT_EQ(fingerprint(texels(restored, restored.window())), 11641331630899970887U)
        << "The same on every machine.";
    Keeper cut{std::span(bytes).first(bytes.size() - 1)};
    EXPECT_THROW(Trails().keep(cut), SaveError);
}

TEST(Trails, TellACopyAllThatChanged) {
    constexpr int kSide = 128;
    Trails trails({.side = kSide});
    std::vector<float> copy(std::size_t{kSide} * kSide);
    const auto in_copy = [&](int x, int y) { return &copy[(y & (kSide - 1)) * kSide + (x & (kSide - 1))]; };
    std::uint64_t seen = 0;
    walk(trails, 0, 700, [&] {
        for (const SampleWindow& tile : trails.changed_since(seen))
            trails.read(tile, in_copy(tile.x, tile.y), kSide);
        seen = trails.revision();
    });
    const SampleWindow window = trails.window();
    const std::vector<float> truth = texels(trails, window);
    EXPECT_GT(std::ranges::max(truth), 0.03);
    for (int k = 0; k < kSide * kSide; ++k)
        ASSERT_EQ(*in_copy(window.x + k % kSide, window.y + k / kSide), truth[k]);
}

constexpr VolumeBounds kBounds{{-4, -4, -2}, {4, 4, 8}, 0.25};

/// A floor at 0, and east of x = 0.1 a ledge at 2.
float step_field(Point3 point) {
    return static_cast<float>(std::min(point.z, std::max(point.z - 2, 0.1 - point.x)));
}
VolumePose scaled(double scale, double yaw = 0) {
    const Vec2 x = Vec2::heading(yaw) * scale;
    return {{100, 200, 5}, {x.x, x.y, 0}, {-x.y, x.x, 0}, {0, 0, scale}};
}
bool snow_on(VolumeSnow& snow, float depth_m, const VolumePose& pose = scaled(1)) {
    return snow.update(pose, [depth_m](Vec2) { return depth_m; });
}
/// Of the field with its snow.
double top_at(const VolumeSnow& snow, const DistanceField& field, double x) {
    int mm = 8000;
    while (mm > -2000 && snow.distance({x, 0, 0.001 * mm}, field({x, 0, 0.001 * mm})) > 0) --mm;
    return 0.001 * mm;
}

TEST(VolumeSnow, IsAsThickAsTheScaleSaysAndTouchesDownBesideAStep) {
    VolumeSnow snow(kBounds, step_field);
    for (const double scale : {1.0, 2.0}) {
        EXPECT_TRUE(snow_on(snow, 0.6F, scaled(scale, 0.7)));
        for (const double x : {-2.0, -0.1, 0.05, 0.15, 0.3, 2.0}) {
            const double floor = x < 0.1 ? 0 : 2;
            EXPECT_NEAR(top_at(snow, step_field, x), floor + 0.6 / scale, 0.002) << x;
            for (const double up : {-0.05, 0.001, 0.1})
                EXPECT_LT(snow.distance({x, 0, floor + up}, step_field({x, 0, floor + up})), 0);
        }
    }
    EXPECT_TRUE(snow.clear());
    EXPECT_EQ(snow.distance({1, 0, 2.1}, 0.1F), 0.1F);
}

TEST(VolumeSnow, SlidesOffSteepFacesAndTiltedVolumes) {
    for (const auto& [degrees, share] :
         {std::pair(30.0, 1.0), {47.5, 1.0 * snow_held(1.0913F)}, {65.0, 0.0}}) {
        const Vec2 up = Vec2::heading(math::radians(degrees));
        VolumeSnow snow(kBounds, [up](Point3 at) { return static_cast<float>(at.z * up.x - at.x * up.y); });
        snow_on(snow, 1);
        EXPECT_NEAR(snow.thickness(0.3, 0).value_or(-1), share, 1e-3) << degrees;
    }
    VolumeSnow snow(kBounds, step_field);
    for (const Point3 z_m : {Point3{0, 0, 2}, Point3{0.6, 0, 0.8}, Point3{0, 0, -1}}) {
        snow_on(snow, 1);
        EXPECT_TRUE(snow_on(snow, 1, {.z_m = z_m}));
        EXPECT_EQ(snow.thickness(2, 0), 0);
    }
    EXPECT_THROW(VolumeSnow({{}, {1, 1, NAN}}, step_field), InputError);
}

TEST(VolumeSnow, FollowsTheGroundsSnowEditsAndASave) {
    VolumeSnow snow(kBounds, step_field);
    // Turned a quarter, its +x points south.
    snow.update(scaled(1, math::kPi / 2), [](Vec2 place) { return place.y > 201 ? 0.5F : 0.2F; });
    EXPECT_EQ(snow.thickness(3, 0), 0.5F);
    EXPECT_EQ(snow.thickness(-3, 0), 0.2F);
    snow_on(snow, 0.5F);
    EXPECT_FALSE(snow_on(snow, 0.55F));
    EXPECT_TRUE(snow_on(snow, 0.57F));

    const auto dug = [](Point3 at) {
        return std::max(step_field(at), static_cast<float>(1 - (at - Point3{2, 0, 2}).length()));
    };
    snow.rescan(dug, {1, -1, 1}, {3, 1, 3});
    EXPECT_TRUE(snow_on(snow, 0.57F));
    EXPECT_NEAR(top_at(snow, dug, 2), 1.57, 0.002);

    Keeper saver;
    snow.keep(saver);
    const std::vector<std::uint8_t> bytes = saver.take_bytes();
    VolumeSnow restored;
    Keeper restorer(bytes);
    restored.keep(restorer);
    EXPECT_FALSE(snow_on(restored, 0.57F));
    EXPECT_EQ(top_at(restored, dug, 2.3), top_at(snow, dug, 2.3));
}

}  // namespace
}  // namespace thalweg::environment
