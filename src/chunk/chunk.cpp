// The maker: shares a chunk's columns out among the families, and has each shape its own.
#include "chunk/chunk.hpp"

#include "chunk/materials.hpp"

namespace thalweg {
namespace {

/// Where claims overlap, the earlier wins. The last takes what is left.
constexpr std::array<const Landform*, kFamilies> kOrder{
    &kMeanderingRiver, &kBraidedRiver, &kMountainStream, &kFjordWall, &kCliffCoast, &kBeach,
    &kOpenWater,       &kAlpineRock,   &kScree,          &kDuneField, &kWetland,    &kPlain};

constexpr std::int32_t bit(Family family) {
    return 1 << static_cast<int>(family);
}

struct Shares {
    /// The `bit` of each column's family.
    std::int32_t* owner;
    float* strength;
};

/// The guard bands are as wide as a claim takes to fall by 1. Where one falls faster than the columns can
/// show, this still keeps `later` a column away from the families in `earlier`.
void keep_apart(Workbench& bench, Family later, std::int32_t earlier, const Shares& shares) {
    std::int32_t* near = bench.spare_integers();
    constexpr Index kEdge = kPlaneSide + 1;
    wide_for(bench.simd(), 1, kPlaneSize - 1,
             [=, owner = shares.owner](Index i) { near[i] = owner[i - 1] | owner[i] | owner[i + 1]; });
    wide_for(bench.simd(), kEdge, kPlaneSize - kEdge, [=](Index i) {
        const std::int32_t foes = (near[i - kPlaneSide] | near[i] | near[i + kPlaneSide]) & earlier;
        const bool yields = pick(shares.owner[i] == bit(later), foes, 0) != 0;
        shares.owner[i] = pick(yields, bit(Family::plain), shares.owner[i]);
        shares.strength[i] = pick(yields, 0.0F, shares.strength[i]);
    });
}

/// Many claims that could not be ruled out beforehand come to nothing.
bool is_void(Simd simd, const float* claim) {
    std::int32_t found = 0;
    vector_for(simd, 0, 1, [&](Index) {
        // A few rows at a time, since a claim that holds is usually found at once.
        constexpr Index kBatch = Index{8} * kPlaneSide;
        for (Index first = 0; first < kPlaneSize && found == 0; first += kBatch) {
            std::int32_t any = 0;
            for (Index i = first; i < first + kBatch; ++i) any |= claim[i] > kNoClaim ? 1 : 0;
            found = any;
        }
    });
    return found == 0;
}

Shares share_out(Workbench& bench) {
    const Shares shares{bench.kept_integers(), bench.kept_plane()};
    float* strongest = bench.kept_plane();
    bench.sweep([=](Index i) {
        shares.owner[i] = 0;
        shares.strength[i] = 0;
        strongest[i] = kNoClaim;
    });
    std::array<const float*, kFamilies> claims{};
    std::array<std::int32_t, kFamilies> foes{};
    float* claim = bench.kept_plane();
    for (int k = 0; k < kFamilies; ++k) {
        const Family family = kOrder[k]->family;
        bench.clear_spares();
        if (!kOrder[k]->claim(bench, claim) || is_void(bench.simd(), claim)) continue;
        for (int earlier = 0; earlier < k; ++earlier) {
            if (claims[earlier] == nullptr || may_meet(family, kOrder[earlier]->family)) continue;
            foes[k] |= bit(kOrder[earlier]->family);
            bench.sweep([=, foe = claims[earlier]](Index i) { claim[i] = lesser(claim[i], -1 - foe[i]); });
        }
        bench.sweep([=](Index i) {
            const bool wins = pick(strongest[i] > 0, 0.0F, claim[i]) > 0;
            shares.owner[i] = pick(wins, bit(family), shares.owner[i]);
            shares.strength[i] = pick(wins, ramp(0, 1, lesser(claim[i], -strongest[i])), shares.strength[i]);
            strongest[i] = greater(strongest[i], claim[i]);
        });
        claims[k] = claim;
        claim = bench.kept_plane();
    }
    // Latest first, so that each sees the earlier families as they were, and the margin needs only one ring.
    for (int k = kFamilies - 1; k >= 0; --k) {
        if (foes[k] != 0) keep_apart(bench, kOrder[k]->family, foes[k], shares);
    }
    return shares;
}

void level_spawn_pad(Workbench& bench, float* strength) {
    constexpr float kFadeM = 16;
    const std::optional<SpawnPad>& pad = bench.settings().spawn_pad;
    if (!pad) return;
    const ChunkContext& context = bench.context();
    const Vec2 from_pad{context.origin_x_m - pad->x_m, context.origin_y_m - pad->y_m};
    if (from_pad.length() > pad->radius_m + kFadeM + 2 * kPlaneSide) return;
    bench.sweep([=, x = bench.x_m(), y = bench.y_m(), pad_x = static_cast<float>(pad->x_m),
                 pad_y = static_cast<float>(pad->y_m), radius = static_cast<float>(pad->radius_m)](Index i) {
        strength[i] *= ramp(0, kFadeM, math::hypot(x[i] - pad_x, y[i] - pad_y) - radius);
    });
}

/// For each row, the `bit`s of its families.
std::array<std::int32_t, kPlaneSide> families_by_row(Simd simd, const std::int32_t* owner) {
    std::array<std::int32_t, kPlaneSide> found{};
    vector_for(simd, 0, kPlaneSide, [owner, &found](Index row) {
        std::int32_t bits = 0;
        for (Index i = 0; i < kPlaneSide; ++i) bits |= owner[row * kPlaneSide + i];
        found[row] = bits;
    });
    return found;
}

/// Narrows the bench to the rows in which a family has columns that are kept, and one more each way.
bool focus_on(Workbench& bench, const std::array<std::int32_t, kPlaneSide>& by_row, std::int32_t own) {
    Index first = kMargin - 1;
    Index last = first + Chunk::kSkirtedSide - 1;
    while (first <= last && (by_row[first] & own) == 0) ++first;
    if (first > last) return false;
    while ((by_row[last] & own) == 0) --last;
    bench.focus((first - 1) * kPlaneSide, (last + 2) * kPlaneSide);
    return true;
}

void copy_out(Simd simd, const float* height_m, const float* water_m, const std::int32_t* owner, Chunk& out) {
    for (Index row = 0; row < Chunk::kSkirtedSide; ++row) {
        std::copy_n(height_m + (row + kMargin - 1) * kPlaneSide + kMargin - 1, Chunk::kSkirtedSide,
                    out.skirted_m.data() + row * Chunk::kSkirtedSide);
    }
    wide_for(simd, 0, kChunkSide, [=, water = out.water_m.data(), family = out.family.data()](Index row) {
        loops::plain(0, kChunkSide, [=](Index column) {
            const Index from = (row + kMargin) * kPlaneSide + kMargin + column;
            const Index to = row * kChunkSide + column;
            water[to] = pick(water_m[from] > height_m[from], water_m[from], kNoWater);
            // The exponent of a power of two.
            family[to] = static_cast<Family>(
                (std::bit_cast<std::int32_t>(static_cast<float>(owner[from])) >> 23) - 127);
        });
    });
}

}  // namespace

ChunkScratch::ChunkScratch(Simd simd) : bench_(std::make_unique<Workbench>(simd)) {}
ChunkScratch::ChunkScratch(ChunkScratch&&) noexcept = default;
ChunkScratch& ChunkScratch::operator=(ChunkScratch&&) noexcept = default;
ChunkScratch::~ChunkScratch() = default;

void make_chunk(const ChunkWorld& world, const ChunkSource& source, int x, int y, ChunkScratch& scratch,
                Chunk& out) {
    Workbench& bench = scratch.bench();
    bench.begin(world, source, x, y);
    const Shares shares = share_out(bench);
    level_spawn_pad(bench, shares.strength);

    float* height_m = bench.kept_plane();
    float* water_m = bench.kept_plane();
    Coat* coats = bench.kept_integers();
    std::copy_n(bench.base_m(), kPlaneSize, height_m);
    if (const float* standing_m = standing_water_m(bench)) {
        std::copy_n(standing_m, kPlaneSize, water_m);
    } else {
        std::fill_n(water_m, kPlaneSize, kNoWater);
    }
    const auto by_row = families_by_row(bench.simd(), shares.owner);
    for (const Landform* landform : kOrder) {
        const std::int32_t own = bit(landform->family);
        if (!focus_on(bench, by_row, own)) continue;
        bench.clear_spares();
        const Shape shape = landform->shape(bench, shares.strength);
        bench.sweep([=](Index i) { coats[i] = pick(shares.owner[i] == own, shape.coat[i], coats[i]); });
        if (shape.rise_m != nullptr) {
            bench.sweep([=](Index i) {
                const float raised_m = height_m[i] + shares.strength[i] * shape.rise_m[i];
                height_m[i] = pick(shares.owner[i] == own, raised_m, height_m[i]);
            });
        }
        if (shape.water_m != nullptr) {
            bench.sweep([=](Index i) {
                water_m[i] = pick(shares.owner[i] == own, greater(water_m[i], shape.water_m[i]), water_m[i]);
            });
        }
    }

    bench.clear_spares();
    bench.focus(Index{kMargin} * kPlaneSide, Index{kMargin + kChunkSide} * kPlaneSide);
    out.x = x;
    out.y = y;
    copy_out(bench.simd(), height_m, water_m, shares.owner, out);
    dress(bench, height_m, water_m, coats, out);
}

std::uint64_t fingerprint(const Chunk& chunk) {
    std::uint64_t sum = 0;
    for (const std::uint64_t part :
         {fingerprint(chunk.skirted_m), fingerprint(chunk.water_m), fingerprint(chunk.family),
          fingerprint(chunk.cover), fingerprint(chunk.soil), fingerprint(chunk.soil_dm),
          fingerprint(chunk.bed_lift_dm)}) {
        sum = mix(sum ^ part);
    }
    return sum;
}

}  // namespace thalweg
