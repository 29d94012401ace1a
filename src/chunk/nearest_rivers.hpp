// The river whose bank is nearest to each column, from unwarped places.
#pragma once

#include "chunk/context.hpp"

namespace thalweg {

class Workbench;

/// The family of `piece` has no effect further than this from its bank.
inline float sway_m(const RiverPiece& piece) {
    const float half_m = greater(piece.from.half_width_m, piece.to.half_width_m);
    const float delta = static_cast<float>(std::max(piece.from.delta, piece.to.delta)) / 255;
    if (piece.from.family == Family::mountain_stream) return 13;
    if (piece.from.oxbow_dm != 0) return kRiverReachM;
    const bool braids = piece.from.family == Family::braided_river;
    return lesser(braids ? 18 + 2.9F * half_m + 33 * delta * delta : 17 + 3.5F * half_m, kRiverReachM);
}

/// Only the columns that `sweep` visits are set: all others are past the sway of every river. But where it is
/// dry enough for dunes, which keep well clear of rivers, `bank_m` is set everywhere.
struct RiverPlanes {
    static constexpr int kBlock = 8;

    /// Past its bank: negative in the channel. At `kRiverReachM` there is none, and the rest mean nothing.
    const float* bank_m = nullptr;
    /// From its line: positive on the right, facing downstream.
    const float* across_m = nullptr;
    /// How much further the bank of another river or of another loop is, up to `kRivalM`. At 0 the other
    /// planes jump, so relief that depends on them must have died away.
    const float* rival_m = nullptr;
    /// The place in `ChunkContext::rivers`, or -1, and the share of the way down that piece.
    const std::int32_t* piece = nullptr;
    const float* share = nullptr;
    /// The members of a `RiverNode`, interpolated. Shares are from 0 to 1.
    const float *level_m = nullptr, *depth_m = nullptr, *half_width_m = nullptr, *along_m = nullptr;
    const float *bend = nullptr, *beat = nullptr, *hold = nullptr, *delta = nullptr;
    const std::int32_t* family = nullptr;

    Simd simd{};
    /// For each row, a bit for each run of `kBlock` columns that `sweep` visits. Those that each family has
    /// claimed follow, in the families' order.
    std::int32_t* masks = nullptr;

    std::int32_t* masks_of(Family own) const { return masks + (1 + static_cast<Index>(own)) * kPlaneSide; }

    /// Calls `body(i)` as `vector_for` does.
    template <class Body>
    void sweep(const Body& body) const {
        vector_for(simd, 0, kPlaneSide, [&](Index row) {
            for (auto left = static_cast<std::uint32_t>(masks[row]); left != 0;) {
                const Index first = std::countr_zero(left);
                const Index end = first + std::countr_one(left >> first);
                loops::plain(row * kPlaneSide + first * kBlock, row * kPlaneSide + end * kBlock, body);
                left = left >> end << end;
            }
        });
    }
};

/// In planes that last for the chunk. There must be a piece.
RiverPlanes find_nearest_rivers(Workbench& bench, std::vector<float>& spare);

}  // namespace thalweg
