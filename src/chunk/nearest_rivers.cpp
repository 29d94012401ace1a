// Each block of 8 x 8 columns tries only the few pieces that can matter in it.
#include "chunk/nearest_rivers.hpp"

#include <tuple>

#include "chunk/workbench.hpp"

namespace thalweg {
namespace {

constexpr int kBlock = RiverPlanes::kBlock;
constexpr int kBlockSize = kBlock * kBlock;
/// From a block's middle to its corners, and a little more.
constexpr float kBlockReachM = 5;

/// Arrays with a number for each piece.
struct Lines {
    float *x, *y, *dx, *dy, *per_length2, *half_width, *sway_m;
    /// From a block's middle: the distance to the bank, and the way from the line.
    float *bank_m, *away_x, *away_y;
    /// Nowhere in the block is its bank less than this much further than the nearest.
    float* behind_m;
    static constexpr int kArrays = 11;
};

using Block = std::array<float, kBlockSize>;
using Integers = std::array<std::int32_t, kBlockSize>;

constexpr Block block_of(bool rows) {
    Block places{};
    for (int i = 0; i < kBlockSize; ++i) places[i] = static_cast<float>(rows ? i / kBlock : i % kBlock);
    return places;
}
constexpr Block kBlockX = block_of(false);
constexpr Block kBlockY = block_of(true);

/// The planes of floats. From `kLevel` on they are interpolated between nodes.
enum Member : std::uint8_t {
    kBank,
    kAcross,
    kRival,
    kShare,
    kLevel,
    kDepth,
    kHalfWidth,
    kAlong,
    kBend,
    kBeat,
    kHold,
    kDelta,
    kMembers
};

struct alignas(32) Nearest {
    std::array<Block, kMembers> of;
    Integers piece, river, family;
};

/// A piece as the columns of one block see it.
struct Sight {
    Sight(const RiverPiece& piece, float west, float north)
        : first_x(west - piece.from.x_m),
          first_y(north - piece.from.y_m),
          dx(piece.to.x_m - piece.from.x_m),
          dy(piece.to.y_m - piece.from.y_m),
          per_length2(1 / greater(dx * dx + dy * dy, 1e-6F)),
          half_m(piece.from.half_width_m),
          taper_m(piece.to.half_width_m - half_m) {}

    float x(Index i) const { return first_x + kBlockX[i]; }
    float y(Index i) const { return first_y + kBlockY[i]; }
    float foot(Index i) const { return held((x(i) * dx + y(i) * dy) * per_length2, 0, 1); }
    float bank_m(Index i) const {
        const float t = foot(i);
        return math::hypot(x(i) - t * dx, y(i) - t * dy) - (half_m + t * taper_m);
    }

    float first_x, first_y, dx, dy, per_length2, half_m, taper_m;
};

void try_piece(const Sight& sight, std::int32_t number, Nearest& best) {
    loops::plain(0, kBlockSize, [=, &best](Index i) {
        const float bank_m = sight.bank_m(i);
        best.piece[i] = pick(bank_m < best.of[kBank][i], number, best.piece[i]);
        best.of[kBank][i] = lesser(bank_m, best.of[kBank][i]);
    });
}

/// Fills in the columns that `piece` has won.
void describe(const RiverPiece& piece, const Sight& sight, std::int32_t number, Nearest& best) {
    int won = 0;
    for (const std::int32_t winner : best.piece) won |= winner == number ? 1 : 0;
    if (won == 0) return;
    // Past its mouth, a delta's threads run straight on.
    const float mouth_per_m = piece.to.delta == 255 ? std::sqrt(sight.per_length2) : 0;
    loops::plain(0, kBlockSize, [=, &best](Index i) {
        const float x = sight.x(i);
        const float y = sight.y(i);
        const float t = sight.foot(i);
        const float away = best.of[kBank][i] + (sight.half_m + t * sight.taper_m);
        // Between the mitres at its ends, so that the share runs on smoothly round the inside of a bend.
        const float past = greater(x * piece.from_east + y * piece.from_south, 0);
        const float before = greater((sight.dx - x) * piece.to_east + (sight.dy - y) * piece.to_south, 0);
        const float side = sight.dx * y - sight.dy * x;
        const float across = pick(mouth_per_m * t > 0, side * mouth_per_m, pick(side < 0, -away, away));
        const bool own = best.piece[i] == number;
        best.of[kAcross][i] = pick(own, across, best.of[kAcross][i]);
        best.of[kShare][i] = pick(own, past / (past + before + 1e-9F), best.of[kShare][i]);
        best.river[i] = pick(own, std::int32_t{piece.from.seed}, best.river[i]);
        best.family[i] = pick(own, static_cast<std::int32_t>(piece.from.family), best.family[i]);
    });
    const auto between = [&](Member member, float from, float to) {
        loops::plain(0, kBlockSize, [=, &best](Index i) {
            best.of[member][i] =
                pick(best.piece[i] == number, from + (to - from) * best.of[kShare][i], best.of[member][i]);
        });
    };
    const auto share = [](std::uint8_t byte) { return static_cast<float>(byte) / 255; };
    between(kLevel, piece.from.level_m, piece.to.level_m);
    between(kDepth, piece.from.depth_m, piece.to.depth_m);
    between(kHalfWidth, piece.from.half_width_m, piece.to.half_width_m);
    between(kAlong, piece.from.along_m, piece.to.along_m);
    between(kBend, piece.from.bend, piece.to.bend);
    between(kBeat, piece.from.beat, piece.to.beat);
    between(kHold, share(piece.from.hold), share(piece.to.hold));
    between(kDelta, share(piece.from.delta), share(piece.to.delta));
}

/// A piece of the same river is a rival only as far as it lies well up or down the water.
void try_rival(const RiverPiece& piece, const Sight& sight, float behind_m, Nearest& best) {
    const auto kin_m = [&best, from_m = piece.from.along_m, to_m = piece.to.along_m,
                        seed = std::int32_t{piece.from.seed}](Index i) {
        const float apart_m = greater(best.of[kAlong][i] - from_m, to_m - best.of[kAlong][i]);
        return pick(best.river[i] == seed,
                    greater(2 * kRivalM + 0.5F * std::abs(best.of[kAcross][i]) - apart_m, 0), 0.0F);
    };
    int matters = 0;
    for (Index i = 0; i < kBlockSize; ++i) matters |= kin_m(i) + behind_m < kRivalM ? 1 : 0;
    if (matters == 0) return;
    loops::plain(0, kBlockSize, [=, &best](Index i) {
        best.of[kRival][i] = lesser(best.of[kRival][i], sight.bank_m(i) - best.of[kBank][i] + kin_m(i));
    });
}

/// Measures every piece from a block's middle. Returns whether any has sway in the block.
bool measure(const Lines& lines, Index count, float at_x, float at_y) {
    loops::plain(0, count, [=](Index k) {
        const float x = at_x - lines.x[k];
        const float y = at_y - lines.y[k];
        const float t = held((x * lines.dx[k] + y * lines.dy[k]) * lines.per_length2[k], 0, 1);
        const float away = math::hypot(x - t * lines.dx[k], y - t * lines.dy[k]);
        const float per_m = 1 / greater(away, 1e-3F);
        lines.bank_m[k] = away - lines.half_width[k];
        lines.away_x[k] = (x - t * lines.dx[k]) * per_m;
        lines.away_y[k] = (y - t * lines.dy[k]) * per_m;
    });
    int felt = 0;
    for (Index k = 0; k < count; ++k) felt |= lines.bank_m[k] < lines.sway_m[k] + kBlockReachM ? 1 : 0;
    return felt != 0;
}

/// For the block that was last measured. With `bank_only`, nothing else is found.
void search(const std::vector<RiverPiece>& pieces, const Lines& lines, float west, float north,
            bool bank_only, Nearest& best) {
    const Index count = std::ssize(pieces);
    const Index first = std::min_element(lines.bank_m, lines.bank_m + count) - lines.bank_m;
    // Distance to a piece is convex, so over the block it stays above its tangent plane, and within `sag` of
    // it. That bounds how much any piece can gain on the first.
    const float away_m = greater(lines.bank_m[first] + lines.half_width[first], 1e-3F);
    const float sag_m = lesser(0.5F * kBlockReachM * kBlockReachM / away_m, 2 * kBlockReachM);
    const float taper_m = std::abs(pieces[first].to.half_width_m - pieces[first].from.half_width_m);
    loops::plain(0, padded(static_cast<int>(count)),
                 [=, limit_m = lines.bank_m[first] + taper_m + 0.01F, x = lines.away_x[first],
                  y = lines.away_y[first]](Index k) {
                     const float gain_m =
                         3.6F * (std::abs(lines.away_x[k] - x) + std::abs(lines.away_y[k] - y));
                     lines.behind_m[k] =
                         greater(lines.bank_m[k] - limit_m - lesser(sag_m + gain_m, 2 * kBlockReachM), 0);
                 });
    const auto for_near = [&](float within_m, const auto& visit) {
        for (Index k = 0; k < count; ++k) {
            if (lines.behind_m[k] <= within_m)
                visit(static_cast<std::int32_t>(k), Sight(pieces[k], west, north));
        }
    };
    for_near(0, [&](std::int32_t k, const Sight& sight) { try_piece(sight, k, best); });
    if (bank_only) return;
    for_near(0, [&](std::int32_t k, const Sight& sight) { describe(pieces[k], sight, k, best); });
    for_near(kRivalM, [&](std::int32_t k, const Sight& sight) {
        try_rival(pieces[k], sight, lines.behind_m[k], best);
    });
}

template <class T>
void keep(const std::array<T, kBlockSize>& block, T* corner) {
    for (Index row = 0; row < kBlock; ++row)
        std::copy_n(block.data() + row * kBlock, kBlock, corner + row * kPlaneSide);
}

Lines lay_lines(const std::vector<RiverPiece>& pieces, std::vector<float>& spare) {
    const auto stride = static_cast<std::size_t>(padded(static_cast<int>(pieces.size())));
    if (spare.size() < stride * Lines::kArrays) spare.resize(stride * Lines::kArrays);
    const auto array = [&](std::size_t number) { return spare.data() + number * stride; };
    const Lines lines{array(0), array(1), array(2), array(3), array(4), array(5),
                      array(6), array(7), array(8), array(9), array(10)};
    for (std::size_t k = 0; k < stride; ++k) {
        // The last is repeated to fill a vector.
        const RiverPiece& piece = pieces[std::min(k, pieces.size() - 1)];
        const Sight sight(piece, 0, 0);
        lines.x[k] = piece.from.x_m;
        lines.y[k] = piece.from.y_m;
        lines.dx[k] = sight.dx;
        lines.dy[k] = sight.dy;
        lines.per_length2[k] = sight.per_length2;
        lines.half_width[k] = greater(piece.from.half_width_m, piece.to.half_width_m);
        lines.sway_m[k] = sway_m(piece);
    }
    return lines;
}

}  // namespace

RiverPlanes find_nearest_rivers(Workbench& bench, std::vector<float>& spare) {
    const std::vector<RiverPiece>& pieces = bench.context().rivers;
    const Lines lines = lay_lines(pieces, spare);
    std::array<float*, kMembers> planes{};
    for (float*& plane : planes) plane = bench.kept_plane();
    std::int32_t* piece = bench.kept_integers();
    std::int32_t* family = bench.kept_integers();
    RiverPlanes river{.piece = piece, .family = family, .simd = bench.simd(), .masks = bench.kept_integers()};
    std::tie(river.bank_m, river.across_m, river.rival_m, river.share, river.level_m, river.depth_m,
             river.half_width_m, river.along_m, river.bend, river.beat, river.hold, river.delta) =
        std::tuple_cat(planes);

    const bool dunes = Workbench::most(bench.knots(Trait::aridity)) >= kLeastDuneAridity;
    constexpr int kBlocks = kPlaneSide / kBlock;
    wide_for(bench.simd(), 0, kBlocks, [&](Index block_row) {
        Nearest best{};
        std::int32_t mask = 0;
        for (Index block = 0; block < kBlocks; ++block) {
            const auto west = static_cast<float>(block * kBlock);
            const auto north = static_cast<float>(block_row * kBlock);
            const bool felt =
                measure(lines, padded(static_cast<int>(pieces.size())), west + 3.5F, north + 3.5F);
            if (!felt && !dunes) continue;
            best.of[kBank].fill(kRiverReachM);
            best.of[kRival].fill(kRivalM);
            best.piece.fill(-1);
            best.family.fill(0);
            search(pieces, lines, west, north, !felt, best);
            const Index corner = (block_row * kPlaneSide + block) * kBlock;
            for (int k = 0; k < (felt ? kMembers : 1); ++k) keep(best.of[k], planes[k] + corner);
            if (!felt) continue;
            keep(best.piece, piece + corner);
            keep(best.family, family + corner);
            mask |= 1 << block;
        }
        std::fill_n(river.masks + block_row * kBlock, kBlock, mask);
    });
    return river;
}

}  // namespace thalweg
