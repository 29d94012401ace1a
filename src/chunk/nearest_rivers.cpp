// The nearest river bank to every column. Each block of 8 x 8 tries only the few pieces that can matter in
// it.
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
    static constexpr int kArrays = 10;
};

using Block = std::array<float, kBlockSize>;

constexpr Block block_of(bool rows) {
    Block places{};
    for (int i = 0; i < kBlockSize; ++i) places[i] = static_cast<float>(rows ? i / kBlock : i % kBlock);
    return places;
}
constexpr Block kBlockX = block_of(false);
constexpr Block kBlockY = block_of(true);

struct Nearest {
    Block bank_m, across_m, rival_m, share, along_m;
    std::array<std::int32_t, kBlockSize> piece, river, family;
};

/// Keeps `piece` where it is nearer, and leaves its distances in `own_bank_m`.
void try_piece(const RiverPiece& piece, int number, float west, float north, float* own_bank_m,
               Nearest& best) {
    const float dx = piece.to.x_m - piece.from.x_m;
    const float dy = piece.to.y_m - piece.from.y_m;
    const float per_length2 = 1 / greater(dx * dx + dy * dy, 1e-6F);
    // Past its mouth, a delta's threads run straight on.
    const float mouth_per_m = piece.to.delta == 255 ? std::sqrt(per_length2) : 0;
    loops::plain(0, kBlockSize, [=, &best](Index i) {
        const float x = (west - piece.from.x_m) + kBlockX[i];
        const float y = (north - piece.from.y_m) + kBlockY[i];
        const float t = held((x * dx + y * dy) * per_length2, 0, 1);
        const float away = math::hypot(x - t * dx, y - t * dy);
        const float bank = away - math::lerp(piece.from.half_width_m, piece.to.half_width_m, t);
        // Between the mitres at its ends, so that the share runs on smoothly round the inside of a bend.
        const float past = greater(x * piece.from_east + y * piece.from_south, 0);
        const float before = greater((dx - x) * piece.to_east + (dy - y) * piece.to_south, 0);
        const float share = past / (past + before + 1e-9F);
        const float side = dx * y - dy * x;
        const float across = pick(mouth_per_m * t > 0, side * mouth_per_m, pick(side < 0, -away, away));
        const float along = math::lerp(piece.from.along_m, piece.to.along_m, share);
        const bool nearer = bank < best.bank_m[i];
        own_bank_m[i] = bank;
        best.bank_m[i] = lesser(bank, best.bank_m[i]);
        best.across_m[i] = pick(nearer, across, best.across_m[i]);
        best.share[i] = pick(nearer, share, best.share[i]);
        best.along_m[i] = pick(nearer, along, best.along_m[i]);
        best.piece[i] = pick(nearer, number, best.piece[i]);
        best.family[i] = pick(nearer, static_cast<std::int32_t>(piece.from.family), best.family[i]);
        best.river[i] = pick(nearer, static_cast<std::int32_t>(piece.from.seed), best.river[i]);
    });
}

/// A piece of the same river is a rival only as far as it lies well up or down the water.
void try_rival(const RiverPiece& piece, const float* own_bank_m, Nearest& best) {
    loops::plain(0, kBlockSize, [=, &best](Index i) {
        const float apart_m =
            greater(best.along_m[i] - piece.from.along_m, piece.to.along_m - best.along_m[i]);
        const float kin_m = greater(2 * kRivalM + 0.5F * std::abs(best.across_m[i]) - apart_m, 0);
        const bool same = best.river[i] == static_cast<std::int32_t>(piece.from.seed);
        best.rival_m[i] = lesser(best.rival_m[i], own_bank_m[i] - best.bank_m[i] + (same ? kin_m : 0.0F));
    });
}

/// Measures every piece from a block's middle.
void measure(const Lines& lines, Index count, float at_x, float at_y) {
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
}

/// Whether any piece has sway in the block that was last measured.
bool is_felt(const Lines& lines, Index count) {
    int felt = 0;
    for (Index k = 0; k < count; ++k) felt |= lines.bank_m[k] < lines.sway_m[k] + kBlockReachM ? 1 : 0;
    return felt != 0;
}

/// Fills in the members of the nodes.
void interpolate_nodes(Workbench& bench, std::vector<float>& spare, RiverPlanes& river) {
    constexpr Index kMembers = 8;
    const auto members = [](const RiverNode& node) {
        return std::array<float, kMembers>{node.level_m,
                                           node.depth_m,
                                           node.half_width_m,
                                           node.along_m,
                                           node.bend,
                                           node.beat,
                                           static_cast<float>(node.hold) / 255,
                                           static_cast<float>(node.delta) / 255};
    };
    const std::vector<RiverPiece>& pieces = bench.context().rivers;
    float* table = spare.data();
    for (const RiverPiece& piece : pieces) {
        const auto from = members(piece.from);
        const auto to = members(piece.to);
        for (Index k = 0; k < kMembers; ++k) {
            table[k] = from[k];
            table[kMembers + k] = to[k] - from[k];
        }
        table += 2 * kMembers;
    }
    std::array<float*, kMembers> planes{};
    for (float*& plane : planes) plane = bench.kept_plane();
    river.sweep([planes, table = spare.data(), piece = river.piece, share = river.share](Index i) {
        const std::int32_t from = piece[i] * static_cast<std::int32_t>(2 * kMembers);
#pragma GCC unroll 8
        for (int k = 0; k < kMembers; ++k)
            planes[k][i] = table[from + k] + table[from + kMembers + k] * share[i];
    });
    std::tie(river.level_m, river.depth_m, river.half_width_m, river.along_m, river.bend, river.beat,
             river.hold, river.delta) = std::tuple_cat(planes);
}

}  // namespace

RiverPlanes find_nearest_rivers(Workbench& bench, std::vector<float>& spare) {
    const std::vector<RiverPiece>& pieces = bench.context().rivers;
    float* bank_m = bench.kept_plane();
    float* across_m = bench.kept_plane();
    float* rival_m = bench.kept_plane();
    float* share = bench.kept_plane();
    std::int32_t* piece = bench.kept_integers();
    std::int32_t* family = bench.kept_integers();
    RiverPlanes river{.bank_m = bank_m,
                      .across_m = across_m,
                      .rival_m = rival_m,
                      .piece = piece,
                      .share = share,
                      .family = family,
                      .simd = bench.simd()};
    const Index count = std::ssize(pieces);
    const auto size = static_cast<std::size_t>(count * (Lines::kArrays + 1 + kBlockSize));
    if (spare.size() < size) spare.resize(size);
    const auto array = [&](int number) { return spare.data() + number * count; };
    const Lines lines{array(0), array(1), array(2), array(3), array(4),
                      array(5), array(6), array(7), array(8), array(9)};
    float* tried = array(Lines::kArrays);
    float* tried_bank_m = array(Lines::kArrays + 1);
    for (Index k = 0; k < count; ++k) {
        const auto& [from, to] = std::tie(pieces[k].from, pieces[k].to);
        lines.x[k] = from.x_m;
        lines.y[k] = from.y_m;
        lines.dx[k] = to.x_m - from.x_m;
        lines.dy[k] = to.y_m - from.y_m;
        lines.per_length2[k] = 1 / greater(lines.dx[k] * lines.dx[k] + lines.dy[k] * lines.dy[k], 1e-6F);
        lines.half_width[k] = greater(from.half_width_m, to.half_width_m);
        lines.sway_m[k] = sway_m(pieces[k]);
    }

    const auto keep = [=](Index block_row, Index block, const Nearest& best) {
        for (Index row = 0; row < kBlock; ++row) {
            const Index from = row * kBlock;
            const Index to = (block_row * kBlock + row) * kPlaneSide + block * kBlock;
            loops::plain(0, kBlock, [=, &best](Index i) {
                const bool found = best.bank_m[from + i] < kRiverReachM;
                bank_m[to + i] = best.bank_m[from + i];
                across_m[to + i] = pick(found, best.across_m[from + i], float{kRiverReachM});
                rival_m[to + i] = pick(found, best.rival_m[from + i], kRivalM);
                piece[to + i] = pick(found, best.piece[from + i], 0);
                share[to + i] = pick(found, best.share[from + i], 0.0F);
                family[to + i] = pick(found, best.family[from + i], 0);
            });
        }
    };

    const bool dunes = Workbench::most(bench.knots(Trait::aridity)) >= kLeastDuneAridity;
    constexpr int kBlocks = kPlaneSide / kBlock;
    vector_for(bench.simd(), 0, kBlocks, [&](Index block_row) {
        Nearest best{};
        auto& [first_column, end_column] = river.spans[block_row];
        for (Index block = 0; block < kBlocks; ++block) {
            const auto west = static_cast<float>(block * kBlock);
            const auto north = static_cast<float>(block_row * kBlock);
            best.bank_m.fill(kRiverReachM);
            best.rival_m.fill(kRivalM);
            measure(lines, count, west + 3.5F, north + 3.5F);
            if (is_felt(lines, count)) {
                if (end_column == 0) first_column = static_cast<int>(block * kBlock);
                end_column = static_cast<int>((block + 1) * kBlock);
            } else if (!dunes) {
                if (end_column > 0) keep(block_row, block, best);
                continue;
            }
            const Index first = std::min_element(lines.bank_m, lines.bank_m + count) - lines.bank_m;

            // Distance to a piece is convex, so over the block it stays above its tangent plane, and within
            // `sag` of it. That bounds how much any piece can gain on the first.
            const float away_m = greater(lines.bank_m[first] + lines.half_width[first], 1e-3F);
            const float sag_m = lesser(0.5F * kBlockReachM * kBlockReachM / away_m, 2 * kBlockReachM);
            const float taper_m = std::abs(pieces[first].to.half_width_m - pieces[first].from.half_width_m);
            const float limit_m = lines.bank_m[first] + taper_m + kRivalM;
            Index tries = 0;
            for (Index k = 0; k < count; ++k) {
                if (lines.bank_m[k] > lesser(limit_m + kBlockReachM, kRiverReachM + kRivalM) + kBlockReachM)
                    continue;
                const float gain_m = 3.6F * (std::abs(lines.away_x[k] - lines.away_x[first]) +
                                             std::abs(lines.away_y[k] - lines.away_y[first]));
                if (lines.bank_m[k] > limit_m + sag_m + gain_m) continue;
                try_piece(pieces[k], static_cast<int>(k), west, north, tried_bank_m + tries * kBlockSize,
                          best);
                tried[tries++] = static_cast<float>(k);
            }
            for (Index k = 0; k < tries; ++k)
                try_rival(pieces[static_cast<std::size_t>(tried[k])], tried_bank_m + k * kBlockSize, best);
            keep(block_row, block, best);
        }
    });
    interpolate_nodes(bench, spare, river);
    return river;
}

}  // namespace thalweg
