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

/// What a family has claimed.
struct Stake {
    const float* claim = nullptr;
    /// Elsewhere its claim has no effect.
    PlaneRuns runs;
    /// The `bit`s of the earlier families that it may not meet, of those that have a stake.
    std::int32_t foes = 0;
};

struct Shares {
    /// The `bit` of each column's family.
    std::int32_t* owner;
    float* strength;
    /// Those of the families that may have any.
    std::int32_t claimants = 0;
};

/// The guard bands are as wide as a claim takes to fall by 1. Where one falls faster than the columns can
/// show, this still keeps `later` a column away from its foes.
void keep_apart(Workbench& bench, Family later, const Stake& stake, const Shares& shares) {
    bench.focus_on(stake.runs.with(bench.simd(), shares.owner, bit(later)));
    const std::int32_t* near = bench.plane_of([owner = shares.owner](Index i) {
        const auto row = [owner](Index at) { return owner[at - 1] | owner[at] | owner[at + 1]; };
        return row(i - kPlaneSide) | row(i) | row(i + kPlaneSide);
    });
    bench.sweep([=, owner = shares.owner, strength = shares.strength, foes = stake.foes](Index i) {
        const bool yields = pick(owner[i] == bit(later), near[i] & foes, 0) != 0;
        owner[i] = pick(yields, bit(Family::plain), owner[i]);
        strength[i] = pick(yields, 0.0F, strength[i]);
    });
}

Shares share_out(Workbench& bench) {
    const Simd simd = bench.simd();
    bench.clear_spares();
    std::int32_t* owner = bench.kept_integers();
    float* strength = bench.kept_plane();
    float* strongest = bench.spare_plane();
    bench.sweep([=](Index i) {
        owner[i] = 0;
        strength[i] = 0;
        strongest[i] = kNoClaim;
    });
    Shares shares{owner, strength};
    std::array<Stake, kFamilies> stakes;
    // That plane, and each claim that has a stake.
    std::size_t held_planes = 1;
    // The runs in which a column is still free.
    PlaneRuns open = kWorkedRows;
    for (int k = 0; k < kFamilies && !open.empty(); ++k) {
        const Family family = kOrder[k]->family;
        Stake& stake = stakes[k];
        bench.hold_spares(held_planes);
        bench.clear_spares();
        bench.focus_on(open);
        float* claim = bench.spare_plane();
        if (!kOrder[k]->claim(bench, claim)) continue;
        stake.runs = bench.focus().above(simd, claim, kNoClaim);
        if (stake.runs.empty()) continue;
        for (int earlier = 0; earlier < k; ++earlier) {
            const Stake& foe = stakes[earlier];
            if (foe.runs.empty() || may_meet(family, kOrder[earlier]->family)) continue;
            stake.foes |= bit(kOrder[earlier]->family);
            foe.runs.sweep(simd,
                           [=, other = foe.claim](Index i) { claim[i] = lesser(claim[i], -1 - other[i]); });
        }
        stake.runs.sweep(simd, [=](Index i) {
            const bool wins = pick(strongest[i] > 0, 0.0F, claim[i]) > 0;
            owner[i] = pick(wins, bit(family), owner[i]);
            strength[i] = pick(wins, ramp(0, 1, lesser(claim[i], -strongest[i])), strength[i]);
            strongest[i] = greater(strongest[i], claim[i]);
        });
        shares.claimants |= bit(family);
        stake.claim = claim;
        ++held_planes;
        if (k + 1 < kFamilies) open = open.with(simd, owner, 0);
    }
    bench.hold_spares(0);
    // Latest first, so that each sees the earlier families as they were, and the margin needs only one ring.
    for (int k = kFamilies - 1; k >= 0; --k) {
        if (stakes[k].foes != 0) keep_apart(bench, kOrder[k]->family, stakes[k], shares);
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
    bench.sweep([=, &bench, pad_x = static_cast<float>(pad->x_m), pad_y = static_cast<float>(pad->y_m),
                 radius = static_cast<float>(pad->radius_m)](Column i) {
        const Whereabouts own = bench.whereabouts(i);
        strength[i] *= ramp(0, kFadeM, math::hypot(own.x_m - pad_x, own.y_m - pad_y) - radius);
    });
}

/// The ground as the families leave it.
struct Shaped {
    float* height_m;
    float* water_m;
    Coat* coats;
};

void give_shape(Workbench& bench, const Landform& landform, const Shares& shares, const Shaped& ground) {
    const Shape shape = landform.shape(bench, shares.strength);
    const auto owns = [owner = shares.owner, own = bit(landform.family)](Index i) { return owner[i] == own; };
    if (shape.rise_m == nullptr) {
        bench.sweep([=](Index i) { ground.coats[i] = pick(owns(i), shape.coat[i], ground.coats[i]); });
    } else {
        bench.sweep([=, strength = shares.strength](Index i) {
            const bool own = owns(i);
            const float raised_m = ground.height_m[i] + strength[i] * shape.rise_m[i];
            ground.coats[i] = pick(own, shape.coat[i], ground.coats[i]);
            ground.height_m[i] = pick(own, raised_m, ground.height_m[i]);
        });
    }
    if (shape.water_m != nullptr) {
        bench.sweep([=](Index i) {
            ground.water_m[i] =
                pick(owns(i), greater(ground.water_m[i], shape.water_m[i]), ground.water_m[i]);
        });
    }
}

void copy_out(Simd simd, const Shaped& ground, const std::int32_t* owner, Chunk& out) {
    widely(simd, [&] {
        for (Index row = 0; row < Chunk::kSkirtedSide; ++row) {
            std::memcpy(&out.skirted_m[row * Chunk::kSkirtedSide],
                        ground.height_m + (row + kMargin - 1) * kPlaneSide + kMargin - 1,
                        Chunk::kSkirtedSide * sizeof(float));
        }
    });
    crop(simd, [ground, owner, &out](Index from, Index to) {
        out.water_m[to] = pick(ground.water_m[from] > ground.height_m[from], ground.water_m[from], kNoWater);
        // The exponent of a power of two.
        out.family[to] =
            static_cast<Family>((std::bit_cast<std::int32_t>(static_cast<float>(owner[from])) >> 23) - 127);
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
    bench.focus_on(kSkirtedRows);
    level_spawn_pad(bench, shares.strength);

    const Shaped ground{bench.height_m(), lay_standing_water(bench, bench.kept_plane()),
                        bench.kept_integers()};
    for (const Landform* landform : kOrder) {
        if ((shares.claimants & bit(landform->family)) == 0) continue;
        bench.focus_on(kSkirtedRows.with(bench.simd(), shares.owner, bit(landform->family)));
        bench.clear_spares();
        if (!bench.focus().empty()) give_shape(bench, *landform, shares, ground);
    }

    bench.clear_spares();
    out.x = x;
    out.y = y;
    copy_out(bench.simd(), ground, shares.owner, out);
    dress(bench, ground.height_m, ground.water_m, ground.coats, out);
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
