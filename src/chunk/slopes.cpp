// Steep ground: alpine rock, and the scree that lies below it at the angle of repose.
#include "chunk/landforms.hpp"
#include "chunk/patterns.hpp"

namespace thalweg {
namespace {

/// Claims ground whose slope, helped by `favour` at knots, passes `least`. The slope is mostly that of the
/// hillside, and partly the column's own, so that borders follow the ribs and gullies of the stored heights.
bool claim_steep(Workbench& bench, float* claim, const float* favour, float least, float width) {
    constexpr float kOwn = 0.3F;
    constexpr float kMostOwn = 0.45F;
    const float* hillside = bench.knots(Trait::slope);
    const float* margin = bench.knots_of([=](Index i) { return hillside[i] + favour[i] - least; });
    if (bench.most(margin) + kOwn * kMostOwn + 0.04F < kNoClaim * width) return false;
    bench.sweep([=, margin = bench.spread(margin), wide = bench.spread(Trait::slope), own = bench.slope(),
                 fray = bench.fray(), per_width = 1 / width](Column i) {
        const float steeper = lesser(own[i] - wide[i], kMostOwn);
        claim[i] = (margin[i] + kOwn * steeper + 0.012F * held(fray[i], -3, 3)) * per_width;
    });
    return true;
}

/// Whether any site is steep enough to be worth a closer look.
bool has_slopes(Workbench& bench, float least) {
    return bench.most(bench.knots(Trait::slope)) > least;
}

/// At knots: 0 where plants bind the ground, up to 1 in deserts and above the trees.
float* barrenness(Workbench& bench) {
    const float* rocky = bench.prevalence(Family::alpine_rock);
    return bench.knots_of(
        [=, arid = bench.knots(Trait::aridity), ice = bench.knots(Trait::glaciation)](Index i) {
            return lesser(0.6F * rocky[i] + 0.6F * arid[i] + 0.3F * ice[i], 1);
        });
}

/// Nothing gentler is claimed, whatever favours it.
constexpr float kGentlest = 0.2F;

float out_of_reach(float hillside) {
    return ramp(0.45F, kGentlest, hillside);
}

bool claim_rock(Workbench& bench, float* claim) {
    if (!has_slopes(bench, kGentlest + 0.05F)) return false;
    const float* patches = bench.knot_noise({"outcrops", 60, 2, 0.7});
    const float* favour =
        bench.knots_of([=, barren = barrenness(bench), hard = bench.knots(Trait::hardness),
                        hollow = bench.knots(Trait::hollow), buried = bench.knots(Trait::sediment_m),
                        hillside = bench.knots(Trait::slope)](Index i) {
            return 0.14F * barren[i] + 0.3F * (hard[i] - 0.5F) - held(0.9F * hollow[i], -0.16F, 0.16F) +
                   0.05F * held(patches[i], -3, 3) - 0.03F * lesser(buried[i], 5) - out_of_reach(hillside[i]);
        });
    return claim_steep(bench, claim, favour, 0.95F, 0.06F);
}

/// A noise that is smeared down the slope: the mean of four readings along the fall line.
Spread fall_line_noise(Workbench& bench) {
    float* sum = bench.knots_of([](Index) { return 0.0F; });
    float* at_x = bench.spare_knots();
    float* at_y = bench.spare_knots();
    for (const float down_m : {-16.0F, -5.0F, 5.0F, 16.0F}) {
        bench.sweep_knots([=, x = bench.knot_x_m(), y = bench.knot_y_m(), east = bench.knots(Trait::fall_x),
                           south = bench.knots(Trait::fall_y)](Index i) {
            const float scale = down_m / (math::hypot(east[i], south[i]) + 0.1F);
            at_x[i] = x[i] + scale * east[i];
            at_y[i] = y[i] + scale * south[i];
        });
        bench.sweep_knots(
            [=, one = bench.knot_noise({"chutes", 24}, at_x, at_y)](Index i) { sum[i] += 0.65F * one[i]; });
    }
    return bench.spread(sum);
}

/// Ledges where beds crop out, cut by chutes down the fall line, and broken into blocks along joints.
Shape shape_rock(Workbench& bench, const float* /*strength*/) {
    const float* crags = lay_blocks(bench, {"crags", 7.5, 1, {4.5F, 7.5F}, 0.33F, 0.35F});
    const Spread ribs = fall_line_noise(bench);
    const Spread wander = bench.spread(bench.knot_noise({"ledges", 130, 3, 0.55}));
    float* rise = bench.spare_plane();
    Coat* coats = bench.spare_integers();
    bench.sweep([=, base = bench.base_m(), lift = bench.bed_lift_m(), hard = bench.spread(Trait::hardness),
                 slope = bench.slope(), fray = bench.fray()](Column i) {
        // Each block carries its part of a bed a little up or down.
        const float beds = (base[i] + lift[i] + 0.5F * crags[i] + 0.8F * wander[i]) * (1 / 8.5F);
        const float level = beds + 0.22F * sine_of_turns(0.37F * beds);
        const float through = fraction(level);
        const float bedded =
            ramp(0.85F, 0.55F, hard[i]) * ramp(-0.5F, 0.9F, wander[i]) * ramp(2.6F, 1.4F, slope[i]);
        const float ledge = lesser(through * (1 / 0.3F), (1 - through) * (1 / 0.7F)) - 0.5F;
        const float chute = lesser(std::abs(ribs[i]), 1.5F) - 0.7F;
        // Ribs are shattered. Chutes are worn smooth, and so are slabs of thick, sound rock.
        const float broken = 0.15F + 0.55F * ramp(-0.6F, 0.5F, chute) * ramp(-1.5F, -0.1F, wander[i]);
        rise[i] = 2.3F * bedded * ledge + broken * (crags[i] - 1.0F) + 1.25F * chute;

        const float lodged = ramp(1.5F, 0.9F, slope[i]) + 0.15F * fray[i];
        const Coat shelf = pick(bedded * lodged * ramp(0.45F, 0.8F, through) > 0.6F,
                                coat(kTurf, Material::scree, 0.6F), kBareRock);
        coats[i] = pick(chute + 0.1F * crags[i] < 0.3F * lodged - 0.6F,
                        coat(Material::scree, Material::scree, 0.8F), shelf);
    });
    return {rise, coats};
}

bool claim_scree(Workbench& bench, float* claim) {
    if (!has_slopes(bench, kGentlest)) return false;
    const float* patches = bench.knot_noise({"screes", 110, 2, 0.6});
    const float* favour = bench.knots_of([=, barren = barrenness(bench), hollow = bench.knots(Trait::hollow),
                                          hillside = bench.knots(Trait::slope)](Index i) {
        return 0.2F * barren[i] + held(0.6F * hollow[i], -0.1F, 0.1F) + 0.04F * held(patches[i], -3, 3) -
               out_of_reach(hillside[i]);
    });
    return claim_steep(bench, claim, favour, 0.76F, 0.03F);
}

/// Tongues of debris run straight down the slope. The largest blocks roll furthest, to where it eases
/// (Kirkby & Statham 1975).
Shape shape_scree(Workbench& bench, const float* strength) {
    const float* tongues = streaks(bench, {"tongues", 9}, 36);
    const float* blocks = lay_blocks(bench, {"talus", 6, 0.7F, {0.9F, 2.8F}, 0.6F});
    float* rise = bench.spare_plane();
    Coat* coats = bench.spare_integers();
    bench.sweep([=, hillside = bench.spread(Trait::slope), hollow = bench.spread(Trait::hollow),
                 fray = bench.fray()](Column i) {
        const float coarse = ramp(0, 0.3F, 0.82F - hillside[i] + hollow[i] + 0.05F * tongues[i]);
        const float block = blocks[i] * coarse;
        rise[i] = 0.24F * tongues[i] + 0.035F * fray[i] * (0.5F + coarse) + block - 0.03F;

        // Plants hold the quiet strips between tongues, most of all near the edge.
        const bool held_fast = tongues[i] + 0.3F * fray[i] < 0.2F - 1.9F * strength[i];
        const Coat loose =
            pick(tongues[i] + 0.25F * fray[i] + coarse < -0.25F, coat(Material::gravel, Material::scree, 3),
                 coat(Material::scree, Material::scree, 4));
        coats[i] = pick(block > 0.3F, coat(Material::boulder, Material::scree, 4),
                        pick(held_fast, coat(kTurf, Material::scree, 2.5F), loose));
    });
    return {rise, coats};
}

}  // namespace

const Landform kAlpineRock{Family::alpine_rock, claim_rock, shape_rock};
const Landform kScree{Family::scree, claim_scree, shape_scree};

}  // namespace thalweg
