// The river whose bank is nearest to each column, from unwarped places.
#pragma once

#include "chunk/context.hpp"

namespace thalweg {

/// The family of `piece` has no effect further than this from its bank.
inline float sway_m(const RiverPiece& piece) {
    const float half_m = greater(piece.from.half_width_m, piece.to.half_width_m);
    const float delta = static_cast<float>(std::max(piece.from.delta, piece.to.delta)) / 255;
    if (piece.from.family == Family::mountain_stream) return 13;
    if (piece.from.oxbow_dm != 0) return kRiverReachM;
    const bool braids = piece.from.family == Family::braided_river;
    return lesser(braids ? 18 + 2.9F * half_m + 33 * delta * delta : 17 + 3.5F * half_m, kRiverReachM);
}

/// A mountain stream has no columns this far from its bank, and its claim there reads only `bank_m`.
constexpr float kStreamsEndM = 7.7F;

/// `family` is set everywhere, and is 0 or a river's. Where it is 0 the column is past the sway of every
/// river, and the rest hold the values of some other place.
struct RiverPlanes {
    const std::int32_t* family = nullptr;
    /// Past its bank: negative in the channel.
    const float* bank_m = nullptr;
    /// From its line: positive on the right, facing downstream.
    const float* across_m = nullptr;
    /// How much further the bank of another river or of another loop is, up to `kRivalM`. At 0 the other
    /// planes jump, so relief that depends on them must have died away.
    const float* rival_m = nullptr;
    /// The place in `ChunkContext::rivers`, and the share of the way down that piece.
    const std::int32_t* piece = nullptr;
    const float* share = nullptr;
    /// The members of a `RiverNode`, interpolated. Shares are from 0 to 1.
    const float *level_m = nullptr, *depth_m = nullptr, *half_width_m = nullptr, *along_m = nullptr;
    const float *bend = nullptr, *beat = nullptr, *hold = nullptr, *delta = nullptr;
};

/// Its planes last until the next `find`.
class RiverFinder {
public:
    RiverFinder();
    ~RiverFinder();

    /// There must be a piece.
    RiverPlanes find(Simd simd, const std::vector<RiverPiece>& pieces);
    /// Sets `bank_m` past the rivers' sway too, up to `kRiverReachM`.
    void find_far_banks(Simd simd);

    /// What the last `find` tried.
    struct Search;
    const Search& search() const { return *search_; }

private:
    std::unique_ptr<Search> search_;
};

}  // namespace thalweg
