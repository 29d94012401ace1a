// Each inland family on a plane, which upsampling would leave a plane: all that is measured here is its own.
#include <gtest/gtest.h>

#include "chunk/grounds.hpp"

namespace thalweg {
namespace {

using test::Ground;
using test::Mosaic;

/// It rises to the east.
Ground incline(double slope) {
    return {.height_m = [=](double x, double) { return 20 + slope * x; }};
}

double always_arid(double /*x*/, double /*y*/) {
    return 0.9;
}

/// Ground on a plane, less that plane.
class Relief : public Mosaic {
public:
    explicit Relief(const Ground& ground, int side = 6)
        : Mosaic(test::survey(ground), {3, 3, side, side}), above_m(columns.width(), columns.height()) {
        for (int y = 0; y < columns.height(); ++y) {
            for (int x = 0; x < columns.width(); ++x)
                above_m(x, y) = height_m(x, y) - ground.height_m(west_m + x, north_m + y);
        }
    }
    double rms_m() const {
        return std::sqrt(mean(0, [&](int x, int y) { return math::square(above_m(x, y)); }));
    }
    /// The mean square of the change over a step.
    double variogram(int dx, int dy) const {
        return mean(std::max(std::abs(dx), std::abs(dy)),
                    [&](int x, int y) { return math::square(above_m(x + dx, y + dy) - above_m(x, y)); });
    }
    double slope(int x, int y) const {
        return math::hypot(height_m(x + 1, y) - height_m(x, y), height_m(x, y + 1) - height_m(x, y));
    }

    Grid<double> above_m;
};

TEST(Plain, HasLowSwellsWithHummocksOnThem) {
    const Relief plain(incline(0.08));
    ASSERT_EQ(plain.share(Family::plain), 1);
    EXPECT_GT(plain.rms_m(), 0.06);
    EXPECT_LT(plain.rms_m(), 0.2);
    // Rounding to the stored steps alone gives 0.0002.
    EXPECT_GT(plain.variogram(2, 0), 0.002);
    EXPECT_GT(plain.variogram(14, 0), 2 * plain.variogram(2, 0));
    EXPECT_NEAR(plain.variogram(0, 4) / plain.variogram(4, 0), 1, 0.25);
    EXPECT_GT(plain.share(Material::grass), 0.8);
}

TEST(Plain, IceLeavesBouldersThatStandProud) {
    Ground ground = incline(0.08);
    const double without_ice = Relief(ground).share(Material::boulder);
    ground.glaciation = 1;
    const Relief till(ground);
    const double boulders = till.share(Material::boulder);
    EXPECT_GT(boulders, std::max(0.003, 5 * without_ice));
    const double height_m = till.mean(0, [&](int x, int y) {
        return till.columns(x, y).cover == Material::boulder ? till.above_m(x, y) : 0;
    });
    EXPECT_GT(height_m / boulders, 0.4);
}

TEST(Wetland, PoolsAreLevelAndHeldInByTheirBanks) {
    Ground ground = incline(0.006);
    ground.drainage_area_m2 = 1e6;
    const Relief mire(ground);
    ASSERT_GT(mire.share(Family::wetland), 0.9);
    const auto is_wet = [&](int x, int y) { return mire.columns(x, y).water_m != kNoWater; };
    EXPECT_GT(mire.mean(0, is_wet), 0.15);
    EXPECT_LT(mire.mean(0, is_wet), 0.5);
    EXPECT_GT(mire.share(Material::reeds), 0.1);
    const auto spills = [&](int x, int y) {
        const float level_m = mire.columns(x, y).water_m;
        return std::ranges::any_of(
            std::array<std::pair<int, int>, 4>{{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}}, [&](auto step) {
                const VoxelColumn& next = mire.columns(x + step.first, y + step.second);
                return is_wet(x, y) &&
                       (next.water_m == kNoWater ? next.height_m < level_m : next.water_m != level_m);
            });
    };
    EXPECT_EQ(mire.mean(1, spills), 0);
}

TEST(DuneField, HasEvenlySpacedRidgesWithSlipFacesDownwind) {
    for (const int seed : {7, 8}) {
        Ground ground = incline(0.01);
        ground.aridity = always_arid;
        ground.seed = seed;
        const Relief dunes(ground, 9);
        ASSERT_GT(dunes.share(Family::dune_field), 0.95);
        EXPECT_GT(*std::ranges::max_element(dunes.above_m), 5);

        // Slip faces are the steep part, and all face one way.
        const auto on_face = [&](int x, int y) { return dunes.slope(x, y) > 0.45 ? 1.0 : 0.0; };
        const double faces = dunes.mean(1, on_face);
        const auto fall = [&](int dx, int dy) {
            return dunes.mean(1, [&](int x, int y) {
                return on_face(x, y) * (dunes.height_m(x, y) - dunes.height_m(x + dx, y + dy));
            }) / faces;
        };
        const Vec2 downwind{fall(1, 0), fall(0, 1)};
        EXPECT_GT(faces, 0.06);
        EXPECT_LT(faces, 0.2);
        EXPECT_NEAR(downwind.length(), 0.6, 0.12);

        const auto along_wind = [&](double metres) {
            const Vec2 step = downwind.unit() * metres;
            return dunes.variogram(static_cast<int>(std::lround(step.x)),
                                   static_cast<int>(std::lround(step.y)));
        };
        EXPECT_LT(along_wind(70), 0.5 * along_wind(35));
        EXPECT_LT(along_wind(70), 0.7 * along_wind(105));
    }
}

TEST(Scree, RunsInTonguesDownTheSlope) {
    Ground ground = incline(0.72);
    ground.aridity = always_arid;
    const Relief scree(ground);
    ASSERT_GT(scree.share(Family::scree), 0.7);
    EXPECT_GT(scree.rms_m(), 0.15);
    EXPECT_GT(scree.variogram(0, 4), 2 * scree.variogram(4, 0));
    EXPECT_GT(scree.share(Material::boulder), 0.003);
}

TEST(AlpineRock, BreaksASlopeIntoFacesAndLedges) {
    const Relief rock(incline(1.1));
    ASSERT_GT(rock.share(Family::alpine_rock), 0.9);
    EXPECT_GT(rock.mean(1, [&](int x, int y) { return rock.slope(x, y) > 1.6; }), 0.1);
    EXPECT_GT(rock.mean(1, [&](int x, int y) { return rock.slope(x, y) < 0.8; }), 0.1);
    EXPECT_LT(rock.rms_m(), 1);
    for (const Material bed : {Material::shale, Material::sandstone, Material::limestone})
        EXPECT_GT(rock.share(bed), 0.03) << name_of(bed);
}

TEST(Columns, RunFromCoverThroughSoilToBeds) {
    const MemoryChunkSource source = test::survey(incline(0.08));
    VoxelColumn column = Mosaic(source, {4, 4, 1, 1}).columns(10, 10);
    const auto at = [&](float above_m) {
        return material_at(source.world.settings, column, column.height_m + above_m);
    };
    ASSERT_GT(column.soil_m, 0.7F);
    EXPECT_EQ(at(0.1F), Material::air);
    EXPECT_EQ(at(0), column.cover);
    EXPECT_EQ(at(-0.6F), Material::soil);
    int changes = 0;
    for (int depth = 5; depth < 200; ++depth) {
        EXPECT_GE(at(static_cast<float>(-depth)), Material::shale);
        changes += at(static_cast<float>(-depth)) != at(static_cast<float>(-depth - 1)) ? 1 : 0;
    }
    EXPECT_GT(changes, 10);
    EXPECT_EQ(at(-5000), Material::granite);
    column.water_m = column.height_m + 2;
    EXPECT_EQ(at(1), Material::water);
}

TEST(SpawnPad, StaysLevel) {
    Ground ground = incline(0);
    ground.aridity = always_arid;
    ground.spawn_pad = {.x_m = 384, .y_m = 384, .level_m = 20, .radius_m = 100};
    const Relief relief(ground);
    EXPECT_GT(relief.rms_m(), 1);
    EXPECT_EQ(relief.mean(0,
                          [&](int x, int y) {
                              return math::hypot(x - 192.0, y - 192.0) < 100 &&
                                     relief.height_m(x, y) != relief.height_m(192, 192);
                          }),
              0);
}

}  // namespace
}  // namespace thalweg
