// The channel that all river families share. Where a family changes or rivers join, each family's own forms
// die away and leave just this, so the water runs on unbroken and no bank steps.
#pragma once

#include "chunk/landforms.hpp"
#include "chunk/patterns.hpp"

namespace thalweg {

/// Water always covers this much to each side of a river's line, so that its columns touch side to side.
constexpr float kLeastWetM = 0.95F;
/// Every family claims this far past the bank, which covers the trough that is carved in the stored heights.
constexpr float kVergeM = 7;
static_assert(kVergeM + 0.6F < kStreamsEndM);

constexpr float kWidestOxbowM = 19;
/// From the line to the middle of an oxbow.
inline float oxbow_offset_m(float half_width_m, float radius_m) {
    return half_width_m + 6 + 0.9F * radius_m;
}

/// From -1 to 1, smooth, with a new value at each whole `t`.
inline float wobble(std::uint32_t salt, float t) {
    const float whole = whole_below(t);
    const std::uint32_t bits = static_cast<std::uint32_t>(static_cast<std::int32_t>(whole)) + salt;
    return 2 * math::lerp(unit_of(scramble(bits)), unit_of(scramble(bits + 1)), ramp(0, 1, t - whole)) - 1;
}

/// From 0 to 1: how much of its own forms the family shows at column `i`.
inline float freedom(const RiverPlanes& river, Index i) {
    return ramp(0, 1, river.hold[i]) * ramp(0, kRivalM, river.rival_m[i]);
}

/// The height over the water of the shared channel, `out_m` past the water's edge.
inline float plain_section(float out_m, float depth_m, float half_width_m) {
    const float bed = held(-out_m / (0.4F + 0.5F * half_width_m), 0, 1);
    return (0.12F + 0.4F * depth_m) * held(out_m, 0, 1) - greater(depth_m, 0.15F) * bed * (2 - bed);
}

/// Narrows the focus to where a river of `family` is the nearest, and returns whether there is such a place.
bool focus_on_river(Workbench& bench, Family family);

/// Claims the verge of each river of `family`, and `more_m(i)` beyond it as far as the family is free.
template <class More>
void claim_river(Workbench& bench, Family family, float* claim, const More& more_m) {
    bench.sweep([=, river = bench.rivers(), fray = bench.fray()](Index i) {
        const float edge_m = kVergeM + 0.3F * held(fray[i], -2, 2) + freedom(river, i) * more_m(i);
        const float inside = (lesser(edge_m, kRiverReachM - 6) - river.bank_m[i]) * 0.4F;
        claim[i] = pick(river.family[i] == static_cast<int>(family), greater(inside, kNoClaim), kNoClaim);
    });
}

/// Spare planes in which a family describes its channel.
struct Channel {
    explicit Channel(Workbench& bench)
        : level_m(bench.spare_plane()),
          out_m(bench.spare_plane()),
          over_m(bench.spare_plane()),
          relief_m(bench.spare_plane()),
          coat(bench.spare_integers()) {}

    /// The water's surface. Absolute.
    float* level_m;
    /// Past the edge of the ground that the river sets outright. Beyond it, higher ground is left standing.
    float* out_m;
    /// The ground over `level_m`: exactly within that edge, and at least for a few metres beyond.
    float* over_m;
    /// Added afterwards.
    float* relief_m;
    Coat* coat;
};

/// Sets the channel into the stored ground. It uses up `channel`'s planes.
Shape settle(Workbench& bench, const RiverPlanes& river, const Channel& channel);

}  // namespace thalweg
