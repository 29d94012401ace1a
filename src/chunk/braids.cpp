// The braided river: threads that part and rejoin round lens-shaped bars, on a belt of gravel (Ashmore 1991).
// Over a delta they fan out as distributaries. Each thread is an unbroken curve, and one keeps to the line.
#include "chunk/channel.hpp"

namespace thalweg {
namespace {

/// How far the belt reaches past the stored bank, where the family is free.
inline float belt_m(const RiverPlanes& river, Index i) {
    const float swell = 1 + 0.2F * sine_of_turns(river.beat[i] * pick(river.across_m[i] < 0, 0.047F, 0.061F));
    return lesser(swell * (4 + 2.3F * river.half_width_m[i] + 26 * river.delta[i] * river.delta[i]), 46);
}

bool claim(Workbench& bench, float* claim) {
    if (!focus_on_river(bench, Family::braided_river)) return false;
    const RiverPlanes& river = bench.rivers();
    claim_river(bench, Family::braided_river, claim, [=, base = bench.base_m()](Index i) {
        const float over_m = base[i] - river.level_m[i];
        return belt_m(river, i) * ramp(4, 2, over_m) * ramp(-3, -1, over_m);
    });
    return true;
}

struct Thread {
    /// In beats.
    float wavelength;
    /// In half widths of the belt: where it runs, and how far it swings.
    float middle, swing;
    /// Against the river's.
    float width;
    /// On a delta it leaves the line for a limb, and may leave that in turn. Each has its place in the belt,
    /// and the share of the delta at which it parts.
    float limb, limb_parts, twig, twig_parts;
};
constexpr std::array<Thread, 4> kThreads{{{13.1F, 0.3F, 0.5F, 0.34F, 0.45F, 0.3F, -0.08F, 0.7F},
                                          {10.3F, -0.3F, 0.5F, 0.3F, -0.5F, 0.42F, 0.1F, 0.8F},
                                          {17.9F, 0.1F, 0.75F, 0.2F, 0.45F, 0.3F, 0.42F, 0.66F},
                                          {7.7F, -0.38F, 0.42F, 0.14F, -0.5F, 0.42F, -0.38F, 0.76F}}};

Shape shape(Workbench& bench, const float* /*strength*/) {
    const RiverPlanes& river = bench.rivers();
    float* spread_m = bench.spare_plane();
    float* shore_m = bench.spare_plane();
    float* flow_m = bench.spare_plane();
    float* choked_m = bench.spare_plane();
    float* fanning = bench.spare_plane();
    float* sway = bench.spare_plane();
    const float* fray = bench.fray();
    bench.sweep([=](Column i) {
        const float free = freedom(river, i);
        const float half_m = river.half_width_m[i];
        spread_m[i] = half_m + free * belt_m(river, i);
        const float swing = free * wobble(71, 0.3F * river.beat[i]);
        const float own_m = std::abs(river.across_m[i] - 0.4F * half_m * swing) -
                            half_m * (1 - free * (0.55F - 0.4F * river.delta[i]));
        shore_m[i] = lesser(own_m + 0.15F * free * fray[i], std::abs(river.across_m[i]) - kLeastWetM);
        flow_m[i] = half_m * (1 + 1.6F * river.delta[i]);
        choked_m[i] = 0.15F * fray[i] + 4 * ramp(0.25F, 0, free);
        fanning[i] = ramp(0.05F, 0.45F, river.delta[i]);
        sway[i] = 1 + 0.25F * sine_of_turns(0.083F * river.beat[i]) * held(river.across_m[i] * 0.2F, -1, 1);
    });
    for (const Thread& thread : kThreads) {
        bench.sweep([=](Column i) {
            // Two waves that never keep time.
            const float turns = river.beat[i] * (1 / thread.wavelength);
            const float drift = sine_of_turns(0.618F * turns + thread.middle);
            const float wave = sine_of_turns(turns + 0.17F * drift);
            const float delta = river.delta[i];
            const float fanned = thread.limb * ramp(0, 0.35F, delta - thread.limb_parts) * sway[i] +
                                 (thread.twig + 0.06F * wave) * ramp(0, 0.28F, delta - thread.twig_parts);
            const float place = math::lerp(thread.middle + thread.swing * wave, fanned, fanning[i]);
            const float half_m = 0.55F + thread.width * flow_m[i] * (0.8F + 0.3F * drift);
            const float out_m = std::abs(river.across_m[i] - place * (spread_m[i] - half_m)) - half_m;
            shore_m[i] = lesser(shore_m[i], out_m + choked_m[i]);
        });
    }

    const Channel channel(bench);
    bench.sweep([=, base = bench.base_m(), arid = bench.spread(Trait::aridity)](Column i) {
        const float free = freedom(river, i);
        const float depth_m = river.depth_m[i];
        const float rough = held(fray[i], -2, 2);
        // The belt stops at the valley's side.
        const float high_m = lesser(4 * (base[i] - river.level_m[i] - 1.5F), river.bank_m[i]);
        const float out_m =
            greater(std::abs(river.across_m[i]) - spread_m[i], high_m) + (0.1F + 0.4F * free) * rough;
        const float edge_m = lesser(out_m, std::abs(river.across_m[i]) - kLeastWetM);
        const float dry_m = greater(shore_m[i], edge_m);
        const float bar = (0.14F + 0.4F * depth_m) * dry_m / (1.5F + std::abs(dry_m));
        const float section = plain_section(dry_m, depth_m, river.half_width_m[i] * (1 - 0.5F * free));
        const float in_belt = free * ramp(0.8F, -0.3F, edge_m);
        channel.level_m[i] = river.level_m[i];
        // A terrace slopes back gently.
        channel.out_m[i] = edge_m * (1 - 0.6F * free * ramp(0.2F, 0.6F, base[i] - river.level_m[i]));
        channel.over_m[i] = math::lerp(section, pick(dry_m < 0, 0.75F * section, bar), in_belt);
        channel.relief_m[i] = 0.025F * rough * ramp(0, 2, dry_m);

        // Bars are coarse at the water and fine on top, and the highest are grown over. A delta's are silt.
        const float age = dry_m + 0.7F * rough;
        const float silty = river.delta[i] + 0.04F * rough;
        const Coat coarse = pick(age < 0.8F, coat(Material::cobbles, Material::gravel, 4),
                                 pick(age < 4.2F, coat(Material::gravel, Material::gravel, 4),
                                      coat(Material::sand, Material::gravel, 4)));
        const Coat fine =
            pick(lesser(age - 1 - 7 * ramp(22, 4, river.along_m[i] + 3 * rough),
                        lesser(0.5F - arid[i], river.along_m[i] - 2)) > 0,
                 coat(Material::reeds, Material::mud, 4), coat(Material::sand, Material::sand, 4));
        const float bare_m = 6.5F - 1.5F * river.delta[i] + 9 * ramp(30, 4, river.along_m[i]);
        const Coat shoal = pick(silty > 0.4F, fine, coarse);
        channel.coat[i] =
            pick(greater(edge_m - 0.3F, age - bare_m) < 0, shoal, coat(kTurf, Material::gravel, 3));
    });
    return settle(bench, river, channel);
}

}  // namespace

const Landform kBraidedRiver{Family::braided_river, claim, shape};

}  // namespace thalweg
