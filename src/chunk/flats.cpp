// Soil-covered ground: the plain, which takes in every hillside that holds turf, and wetland.
#include "chunk/landforms.hpp"
#include "chunk/patterns.hpp"

namespace thalweg {
namespace {

bool claim_plain(Workbench& bench, float* claim) {
    bench.sweep([=](Column i) { claim[i] = 1; });
    return true;
}

/// Low swells, patches of hummocks, the lumps of soil that creeps down a bank, and stones where soil is
/// thin.
Shape shape_plain(Workbench& bench, const float* strength) {
    constexpr float kLeastStony = 0.03F;
    const float* patches = bench.knot_noise({"hummocky", 90});
    const float* sediment = bench.knots(Trait::sediment_m);
    const float* hillside = bench.knots(Trait::slope);
    const float* hollow = bench.knots(Trait::hollow);
    const float* ice = bench.knots(Trait::glaciation);
    const float* arid = bench.knots(Trait::aridity);
    const float* swells = bench.knot_noise({"swells", 30, 2, 0.6});
    const Spread swell_m = bench.spread(bench.knots_of(
        [=](Index i) { return swells[i] * (0.06F + 0.3F * lesser(hillside[i], 0.3F) + 0.12F * ice[i]); }));
    const Spread hummock_m = bench.spread(bench.knots_of([=](Index i) {
        return (0.018F + 0.065F * ramp(0, 1.5F, patches[i] + 0.4F * swells[i]) +
                0.04F * lesser(hillside[i], 1)) *
               (1 - 0.5F * arid[i]);
    }));
    const float* depth = bench.knots_of([=](Index i) {
        return held(1.4F - 1.6F * hillside[i] + 5 * hollow[i] - 0.5F * arid[i], 0.3F, 3) +
               0.85F * sediment[i];
    });
    const float* stony = bench.knots_of([=, hard = bench.knots(Trait::hardness)](Index i) {
        const float thin = 0.9F - 0.6F * lesser(depth[i], 2.5F);
        return ramp(0.4F, 1.8F,
                    thin + 0.3F * swells[i] - 0.5F * patches[i] + 1.3F * ice[i] + 2 * (hard[i] - 0.5F));
    });

    float* rise = bench.spare_plane();
    Coat* coats = bench.spare_integers();
    bench.sweep([=, soil_m = bench.spread(depth), fray = bench.fray()](Column i) {
        rise[i] = swell_m[i] + hummock_m[i] * fray[i];
        const float deep_m = lesser(soil_m[i], 25);
        coats[i] = pick(deep_m > 4, coat(kTurf, Material::clay, deep_m), coat(kTurf, Material::soil, deep_m));
    });
    if (bench.most(stony) <= kLeastStony) return {rise, coats};
    bench.sweep([=, stones = lay_blocks(bench, {"stones", 8, 0.5F, {1.1F, 2.8F}, 0.6F}),
                 share = bench.spread(stony)](Column i) {
        // Soil buries the small ones first.
        const float stone =
            greater(stones[i] - 1.1F * (1 - share[i]), 0) * ramp(2 * kLeastStony, 0.25F, share[i]);
        rise[i] += stone;
        coats[i] =
            pick(stone * strength[i] > 0.2F, coat(Material::boulder, Material::boulder, 1.5F), coats[i]);
    });
    return {rise, coats};
}

bool claim_wetland(Workbench& bench, float* claim) {
    const float* wet = bench.knots(Trait::wetness);
    if (bench.most(wet) < 0.3F || bench.least(bench.knots(Trait::slope)) > 0.08F) return false;
    const float* patches = bench.knot_noise({"mires", 170, 4, 0.55});
    const float* margin = bench.knots_of(
        [=, prevails = bench.prevalence(Family::wetland), hillside = bench.knots(Trait::slope)](Index i) {
            const float soaked =
                wet[i] + 0.2F * ramp(0, 0.6F, prevails[i]) + 0.06F * held(patches[i], -2.5F, 2.5F);
            return lesser(28 * (soaked - 0.76F), 90 * (0.05F - hillside[i]));
        });
    if (bench.most(margin) < kNoClaim - 0.5F) return false;
    bench.sweep([=, margin = bench.spread(margin), fray = bench.fray(), slope = bench.slope()](Column i) {
        claim[i] = lesser(margin[i] + 0.08F * held(fray[i], -3, 3), 12 * (0.16F - slope[i]));
    });
    return true;
}

/// A patterned mire: ridges of peat follow the contours and dam a flight of pools, each of them level
/// (Foster et al. 1983). Between the pools stand reeds and hummocks.
Shape shape_wetland(Workbench& bench, const float* strength) {
    constexpr float kStepM = 0.3F;
    const Spread open = bench.spread(bench.knot_noise({"pools", 42, 2, 0.75}));
    const Spread sway = bench.spread(bench.knot_noise({"strings", 26}));
    float* rise = bench.spare_plane();
    float* water = bench.spare_plane();
    Coat* coats = bench.spare_integers();
    bench.sweep(
        [=, base = bench.base_m(), fray = bench.fray(), hillside = bench.spread(Trait::slope)](Column i) {
            const float steps = (base[i] + 0.025F * held(sway[i], -2, 2)) * (1 / kStepM);
            const float level = whole_below(steps) * kStepM - 0.1F;
            const float from_dam = 0.5F - std::abs(fraction(steps) - 0.5F);
            const float room = (from_dam - 0.04F) * kStepM / (greater(hillside[i], 0) + 0.006F);
            const float pool = lesser(open[i] + 0.15F * fray[i] - 0.1F, 0.3F * room - 0.15F);
            const float hummock = 0.08F + 0.06F * held(fray[i], -1.3F, 3);
            const float floor = level - base[i] - 0.12F - 0.35F * ramp(0, 1.2F, pool);
            rise[i] = math::lerp(hummock, floor, ramp(-0.25F, 0.2F, pool));
            water[i] = level;

            const bool wet = base[i] + strength[i] * rise[i] < level;
            const Coat bank = pick(pool + 0.1F * fray[i] > -0.6F, coat(Material::reeds, Material::peat, 2.5F),
                                   pick(fray[i] - open[i] > 1.6F, coat(Material::heath, Material::peat, 2.5F),
                                        coat(Material::grass, Material::peat, 2)));
            coats[i] = pick(wet, coat(Material::peat, Material::peat, 2), bank);
        });
    return {rise, coats, water};
}

}  // namespace

const Landform kPlain{Family::plain, claim_plain, shape_plain};
const Landform kWetland{Family::wetland, claim_wetland, shape_wetland};

}  // namespace thalweg
