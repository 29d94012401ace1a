// The coast families: fjord wall, cliff coast and beach. A noise that is read at the foot of the nearest
// shore varies only along it, which seeds each stretch and draws its forms out across the shore.
#include "chunk/landforms.hpp"
#include "chunk/patterns.hpp"

namespace thalweg {
namespace {

float sea_level_m(const Workbench& bench) {
    return static_cast<float>(bench.settings().sea_level_m);
}

/// Whether any knot may lie between these distances from the shore.
bool is_within(const Workbench& bench, float seaward_m, float inland_m) {
    const float* sea_m = bench.knots(Trait::sea_m);
    return bench.least(sea_m) < inland_m && bench.most(sea_m) > -seaward_m;
}

/// The rise of `inland_m` is the way inland. It shortens to nothing where two shores are equally near.
float* along_shore(Workbench& bench, const Texture& texture) {
    return bench.noise(texture, [inland = bench.inland_m()](Index i, Whereabouts own) {
        return Whereabouts{own.x_m - inland[i] * rise_x(inland, i), own.y_m - inland[i] * rise_y(inland, i)};
    });
}

/// From 0, where two shores are equally near and their feet jump, to 1.
inline float one_shore(const float* inland, Index i) {
    return ramp(0.35F, 0.85F, math::square(rise_x(inland, i)) + math::square(rise_y(inland, i)));
}

/// From -0.5 to 0.5. Added to a height, it makes a riser of the first `riser` of each whole `level`, and a
/// tread of the rest.
inline float terrace(float level, float riser) {
    const float through = fraction(level);
    return lesser(through / riser, (1 - through) / (1 - riser)) - 0.5F;
}

constexpr float kMostPatch = 2.5F;

/// Knots of a claim before it is frayed, and of the noise that it was made with.
struct Margin {
    const float* knots;
    const float* patches;
};

/// From `margin(knot, patch)`, which is greatest at `kMostPatch`; or none, if the claim would come to
/// nothing.
template <class Of>
std::optional<Margin> find_margin(Workbench& bench, const Texture& texture, const Of& margin) {
    const auto is_void = [&](const float* knots) { return bench.most(knots) <= kNoClaim - 0.5F; };
    if (is_void(bench.knots_of([=](Index i) { return margin(i, kMostPatch); }))) return std::nullopt;
    const float* patches = bench.knot_noise(texture);
    const float* knots =
        bench.knots_of([=](Index i) { return margin(i, held(patches[i], -kMostPatch, kMostPatch)); });
    if (is_void(knots)) return std::nullopt;
    return Margin{knots, patches};
}

bool claim_fjord(Workbench& bench, float* claim) {
    if (!is_within(bench, 90, 195) || bench.most(bench.knots(Trait::backshore_m)) < 50) return false;
    const float* prevails = bench.prevalence(Family::fjord_wall);
    if (bench.most(prevails) < 0.2F) return false;
    const auto at_knot = [=, high_m = bench.knots(Trait::backshore_m), sea_m = bench.knots(Trait::sea_m),
                          hillside = bench.knots(Trait::slope)](Index i, float patch) {
        const float walled = lesser(30 * (prevails[i] - 0.3F), (high_m[i] - 70 + 4 * patch) * 0.2F);
        const float steep = 12 * (hillside[i] - 0.5F + 0.03F * patch + 0.35F * ramp(35, 5, sea_m[i]));
        const float strip = 0.16F * lesser(sea_m[i] + 58 + 4 * patch, 125 + 20 * patch - sea_m[i]);
        return lesser(lesser(walled, steep), strip);
    };
    const auto found = find_margin(bench, {"trimline", 90, 3, 0.6}, at_knot);
    if (!found) return false;
    bench.sweep([=, margin = bench.spread(found->knots), fray = bench.fray()](Column i) {
        claim[i] = margin[i] + 0.12F * held(fray[i], -3, 3);
    });
    return true;
}

/// Ice leaves smooth, swelling slabs, which peel off in sheets, with narrow benches between them and clefts
/// along the joints. The wall goes on down under the water, with no shore to stand on.
Shape shape_fjord(Workbench& bench, const float* /*strength*/) {
    const float* inland = bench.inland_m();
    const Spread swells = bench.spread(bench.knot_noise({"whalebacks", 46, 2, 0.4}));
    const Spread drift = bench.spread(bench.knot_noise({"benches", 150, 2, 0.35}));
    const float* joints = along_shore(bench, {"clefts", 70, 2, 0.35});
    float* rise = bench.spare_plane();
    Coat* coats = bench.spare_integers();
    bench.sweep([=, base = bench.base_m(), slope = bench.slope(), fray = bench.fray(),
                 sea_m = sea_level_m(bench)](Column i) {
        const float over_m = base[i] - sea_m;
        const float level = (over_m + 6 * drift[i] + 0.8F * swells[i]) * (1 / 34.0F);
        const float through = fraction(level);
        const float benched = ramp(-1.2F, 0.4F, swells[i] + 0.7F * joints[i]) * ramp(4, 14, over_m);
        const float slab =
            lesser(ramp(-0.5F, 1.1F, through) * (1 / 0.89F), (1 - through) * (1 / 0.16F) + 0.23F);
        const float sheet =
            terrace((over_m - 6 * drift[i] + 4.5F * swells[i] + 0.25F * fray[i]) * (1 / 15.0F), 0.14F);
        const float cleft = ramp(0.16F, 0, std::abs(joints[i] + 0.12F * swells[i] + 0.02F * fray[i])) *
                            one_shore(inland, i) * ramp(-1, 0.3F, drift[i] - 0.5F * swells[i]);
        const float plunge = ramp(2.5F, -1, over_m) * ramp(-32, -8, inland[i]);
        rise[i] = 3.4F * benched * (slab - 0.62F) + 0.9F * sheet * ramp(0.3F, 0.8F, slope[i]) +
                  0.3F * swells[i] - 1.2F * cleft - 1.5F * plunge;

        const float lodged =
            benched * ramp(0.78F, 0.86F, through) + 0.8F * cleft + ramp(0.85F, 0.35F, slope[i]);
        const bool grows =
            lesser(lodged * (1 + 0.3F * fray[i]) + 0.1F * fray[i] - 0.62F, over_m - 3 + fray[i]) > 0;
        coats[i] = pick(grows,
                        pick(slope[i] - 0.25F * fray[i] < 0.8F, coat(kTurf, Material::granite, 25),
                             coat(Material::heath, Material::granite, 25)),
                        coat(Material::granite, Material::granite, 25));
    });
    return {rise, coats};
}

/// Above 0 where the shore is of rock, and below where it is a beach. A stack has no land behind it, but is
/// steep.
inline float rockiness(float cliff_m, float hillside) {
    return 0.6F * (cliff_m - 12) + 9 * lesser(hillside, 0.5F);
}

bool claim_cliff(Workbench& bench, float* claim) {
    if (!is_within(bench, 70, 90)) return false;
    const float* cliff_m = bench.knots(Trait::cliff_m);
    const auto at_knot = [=, sea_m = bench.knots(Trait::sea_m), open = bench.knots(Trait::exposure),
                          hillside = bench.knots(Trait::slope)](Index i, float patch) {
        const float rocky = rockiness(cliff_m[i], hillside[i]) + 0.5F * patch;
        const float wide = ramp(-1, 6, rocky);
        const float strip = lesser(sea_m[i] + wide * (22 + 14 * open[i] + 6 * patch) + 6,
                                   20 + lesser(0.7F * cliff_m[i], 36) + 5 * patch - sea_m[i]);
        return lesser(rocky, 0.2F * strip);
    };
    const auto found = find_margin(bench, {"platforms", 60, 3, 0.6}, at_knot);
    if (!found) return false;
    bench.sweep([=, margin = bench.spread(found->knots), base = bench.base_m(), slope = bench.slope(),
                 fray = bench.fray(), sea_m = sea_level_m(bench)](Column i) {
        // It ends at the brink, where the slope eases.
        const float face = greater(4.5F * (slope[i] - 0.42F), 0.6F * (sea_m + 4.5F - base[i]));
        claim[i] = lesser(margin[i], face) + 0.12F * held(fray[i], -3, 3);
    });
    return true;
}

/// Sheer faces between the ledges of hard beds, stepped in and out along joints. At their foot lie fallen
/// blocks, on a platform that the surf has planed and ribbed (Sunamura 1992).
Shape shape_cliff(Workbench& bench, const float* strength) {
    const float* inland = bench.inland_m();
    const float* joints = along_shore(bench, {"buttresses", 21, 2, 0.55});
    const Spread reefs = bench.spread(bench.knot_noise({"reefs", 38, 2, 0.6}));
    const float* foot = bench.plane_of([=, base = bench.base_m(), sea_m = sea_level_m(bench)](Column i) {
        return lesser(7 + sea_m - base[i], base[i] - sea_m + 0.3F * reefs[i] + 1.2F);
    });
    const float* fallen = lay_blocks(bench, {"fallen blocks", 5, 0.7F, {1.1F, 3.6F}, 0.7F},
                                     bench.focus().above(bench.simd(), foot, 0));
    float* rise = bench.spare_plane();
    Coat* coats = bench.spare_integers();
    bench.sweep([=, base = bench.base_m(), slope = bench.slope(), lift = bench.bed_lift_m(),
                 fray = bench.fray(), sea_m = sea_level_m(bench)](Column i) {
        const float over_m = base[i] - sea_m;
        const float joint = joints[i] * one_shore(inland, i);
        const float buttress = held(3 * joint, -1, 1);
        const float beds = (base[i] + lift[i] + 1.5F * buttress + 0.3F * fray[i]) * (1 / 10.0F);
        const float level = beds + 0.2F * sine_of_turns(0.41F * beds);
        const float face = ramp(0.35F, 0.9F, slope[i]) * ramp(1.5F, 5, over_m);
        const float face_m =
            (3.45F * terrace(level, 0.24F) + 0.6F * buttress) * ramp(3.4F, 1.6F, slope[i]) * face;

        // The toe is cut back to the platform, and the shallows stand up to it.
        const float strike = (lift[i] + 0.3F * base[i] + 0.15F * reefs[i]) * (1 / 1.7F) + 0.03F * fray[i];
        const float ribs =
            terrace(strike + 0.3F * sine_of_turns(0.37F * strike), 0.25F) * ramp(-1.5F, 1, reefs[i] - joint);
        const float gully =
            ramp(0.3F, 0.05F, std::abs(joints[i] + 0.15F * fray[i] + 0.4F * reefs[i] - 0.5F)) *
            one_shore(inland, i);
        const float deck_m = 0.3F + 0.014F * inland[i] + 0.16F * reefs[i] + 0.5F * ribs - 0.55F * gully;
        const float planed =
            ramp(-2.2F, -1.5F, over_m + 0.35F * reefs[i] + 0.12F * fray[i]) * ramp(3.6F, 2.6F, over_m);
        const float rubble = ramp(-1.1F, 0.3F, over_m + 0.3F * reefs[i]) * ramp(7, 3, over_m) *
                             ramp(1.3F, -0.3F, joint + reefs[i]);
        const float block = greater(fallen[i] - 1.6F * (1 - rubble), 0) * ramp(0, 0.2F, rubble);
        rise[i] = face_m + planed * held(deck_m - over_m, -2.4F, 1.6F) + block + 0.04F * fray[i];

        const float ledge = face * ramp(0.4F, 0.7F, fraction(level)) * ramp(1.5F, 0.8F, slope[i]) +
                            ramp(0.6F, 0, strength[i]);
        const bool grows = lesser(ledge + 0.15F * fray[i] - 0.6F, over_m - 4 - 4 * strength[i] + fray[i]) > 0;
        const Coat rock = pick(grows, coat(kTurf, Material::soil, 0.5F), kBareRock);
        const Coat shingle = pick(rubble * planed + 0.12F * fray[i] > 0.8F,
                                  coat(Material::cobbles, Material::cobbles, 1), rock);
        const Coat sunk = pick(lesser(0.6F - strength[i] + 0.07F * fray[i] + 0.3F * reefs[i],
                                      -over_m - strength[i] * rise[i] - 0.5F) > 0,
                               coat(Material::sand, Material::sand, 1), shingle);
        coats[i] = pick(block * strength[i] > 0.25F, coat(Material::boulder, Material::boulder, 1.5F), sunk);
    });
    return {rise, coats};
}

bool claim_beach(Workbench& bench, float* claim) {
    if (!is_within(bench, 95, 78)) return false;
    const float* open = bench.knots(Trait::exposure);
    const auto at_knot = [=, sea_m = bench.knots(Trait::sea_m), cliff_m = bench.knots(Trait::cliff_m),
                          hillside = bench.knots(Trait::slope)](Index i, float patch) {
        const float rocky = rockiness(cliff_m[i], hillside[i]);
        const float strip = lesser(sea_m[i] + 76, 22 + 22 * open[i] + 6 * patch - sea_m[i]);
        return lesser(0.7F * (3.5F - rocky), 0.16F * strip);
    };
    const auto found = find_margin(bench, {"backshore", 140, 4, 0.5}, at_knot);
    if (!found) return false;
    // Storm waves run higher up an open shore.
    const Spread run_up_m = bench.spread(bench.knots_of([=, patches = found->patches](Index i) {
        return 2.2F + 1.8F * open[i] + 0.35F * held(patches[i], -kMostPatch, kMostPatch);
    }));
    bench.sweep([=, margin = bench.spread(found->knots), base = bench.base_m(), fray = bench.fray(),
                 sea_m = sea_level_m(bench)](Column i) {
        const float over_m = base[i] - sea_m;
        claim[i] = lesser(margin[i], lesser(1.6F * (run_up_m[i] - over_m), 0.5F * (over_m + 9))) +
                   0.1F * held(fray[i], -3, 3);
    });
    return true;
}

/// From the sea: two crescentic bars, the face, a berm whose edge is scalloped into cusps, a line of drift,
/// and tufted dunes. All grow with the waves (Wright & Short 1984).
Shape shape_beach(Workbench& bench, const float* strength) {
    const float* inland = bench.inland_m();
    const float* cusps = along_shore(bench, {"cusps", 36});
    const Spread rips = bench.spread(bench.knot_noise({"rips", 120, 2, 0.3}));
    const Spread mounds = bench.spread(bench.knot_noise({"foredunes", 17}));
    float* rise = bench.spare_plane();
    Coat* coats = bench.spare_integers();
    bench.sweep([=, base = bench.base_m(), slope = bench.slope(), open = bench.spread(Trait::exposure),
                 cliff_m = bench.spread(Trait::cliff_m), fray = bench.fray(),
                 sea_m = sea_level_m(bench)](Column i) {
        const float over_m = base[i] - sea_m;
        const float inland_m = inland[i];
        const float waves = (0.35F + 0.65F * open[i]) * one_shore(inland, i);
        const float horn = (0.6F - lesser(std::abs(cusps[i]), 1.4F)) * ramp(-1.4F, 0, rips[i]) * waves;
        const float past_crest_m = inland_m - 8 - 1.2F * rips[i] + 3.2F * horn;
        const float berm =
            held(1 + past_crest_m * (1 / 8.0F), 0, 1) * ramp(13, 0, past_crest_m) * ramp(-1, 4, inland_m);
        const float swash = ramp(-9, -1, inland_m) * ramp(9, 2, inland_m) * lesser(slope[i], 0.05F);
        const float bar =
            sine_of_turns((inland_m + 5 * rips[i]) * (1 / 34.0F) + 0.05F) * ramp(-5, -20, inland_m);
        const float dunes = ramp(11, 20, past_crest_m + 2 * mounds[i]) * ramp(0, 1, over_m);
        const float dune = dunes * ramp(-0.8F, 1.6F, mounds[i] + 0.35F * fray[i]);
        rise[i] = waves * (0.62F * berm + bar * held(-0.4F * over_m, 0, 0.75F)) + 2.8F * swash * horn +
                  0.85F * dune;

        const float stony = cliff_m[i] + 1.2F * rips[i] + 0.4F * fray[i] + 3 * berm * (0.5F + horn);
        const float drift = 0.15F - std::abs(past_crest_m - 3 - 1.1F * mounds[i]) + 0.5F * fray[i] +
                            0.7F * rips[i] - 0.5F * cusps[i];
        const Coat loose = pick(lesser(stony - 10, over_m + 1 + 0.3F * fray[i]) > 0,
                                pick(stony > 12, coat(Material::cobbles, Material::gravel, 2),
                                     coat(Material::gravel, Material::gravel, 2)),
                                pick(drift > 0, coat(Material::gravel, Material::sand, 3),
                                     coat(Material::sand, Material::sand, 3)));
        const float rooted = dune + 0.8F * (1 - strength[i]) + 0.14F * fray[i];
        const Coat grown = pick(strength[i] + 0.15F * fray[i] < 0.2F, coat(kTurf, Material::sand, 3),
                                coat(Material::dry_grass, Material::sand, 3));
        coats[i] = pick(lesser(rooted - 0.55F, over_m - 0.5F) > 0, grown, loose);
    });
    return {rise, coats};
}

}  // namespace

const Landform kFjordWall{Family::fjord_wall, claim_fjord, shape_fjord};
const Landform kCliffCoast{Family::cliff_coast, claim_cliff, shape_cliff};
const Landform kBeach{Family::beach, claim_beach, shape_beach};

}  // namespace thalweg
