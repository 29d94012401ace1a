// Each block of 8 x 8 columns tries only the few pieces that can matter in it.
#include "chunk/nearest_rivers.hpp"

#include <tuple>

#include "chunk/river_search.hpp"
#include "core/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "chunk/nearest_rivers.cpp"
#include <hwy/foreach_target.h>

#include "core/vector_math-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace thalweg::HWY_NAMESPACE {
namespace {

using namespace river_search;  // NOLINT(google-build-using-namespace)
using Search = RiverFinder::Search;
using Floats = hn::CappedTag<float, kRunLength>;
using Integers = hn::RebindToSigned<Floats>;
using V = hn::Vec<Floats>;
constexpr Floats d;
constexpr Integers di;
constexpr auto kLanes = static_cast<Index>(hn::MaxLanes(d));

HWY_INLINE V all(float value) {
    return hn::Set(d, value);
}

HWY_INLINE V length(V x, V y) {
    return hn::Sqrt(x * x + y * y);
}

/// Some places as they lie from a piece each. `of(fact)` gives the pieces' facts.
struct Sight {
    template <class Of>
    HWY_INLINE Sight(V at_x, V at_y, const Of& of)
        : x(at_x - of(kFromX)),
          y(at_y - of(kFromY)),
          dx(of(kRunX)),
          dy(of(kRunY)),
          foot(hn::Min(hn::Max((x * dx + y * dy) * of(kPerLength2), all(0)), all(1))),
          half_m(of(from_of(kHalfWidth)) + foot * of(change_of(kHalfWidth))) {}

    HWY_INLINE V away_x() const { return x - foot * dx; }
    HWY_INLINE V away_y() const { return y - foot * dy; }
    HWY_INLINE V bank_m() const { return length(away_x(), away_y()) - half_m; }

    V x, y, dx, dy, foot, half_m;
};

/// The facts of one piece, in every lane.
struct OnePiece {
    const Search& search;
    Index piece;
    HWY_INLINE V operator()(int fact) const { return all(search.facts(fact)[piece]); }
};

/// Finds which pieces can matter in the blocks from `first`, a vector of them.
void shortlist(Search& search, Index first) {
    const V at_x = hn::Load(d, &kBlockMiddles.x[first]);
    const V at_y = hn::Load(d, &kBlockMiddles.y[first]);
    // For each piece, from the middles: the distance to its bank, and the way from its line.
    float* measures = search.measures.at_least(search.count * 3 * kLanes);
    V nearest_m = all(1e30F);
    V line_m = all(0);
    V slack_m = all(0);
    V way_x = all(0);
    V way_y = all(0);
    V past_sway_m = nearest_m;
    for (Index k = 0; k < search.count; ++k) {
        const OnePiece of{search, k};
        const Sight sight(at_x, at_y, of);
        const V away_m = length(sight.away_x(), sight.away_y());
        const V per_m = all(1) / hn::Max(away_m, all(1e-3F));
        const V bank_m = away_m - of(kWidest);
        const V x = sight.away_x() * per_m;
        const V y = sight.away_y() * per_m;
        hn::Store(bank_m, d, measures + 3 * k * kLanes);
        hn::Store(x, d, measures + (3 * k + 1) * kLanes);
        hn::Store(y, d, measures + (3 * k + 2) * kLanes);
        const auto nearer = bank_m < nearest_m;
        nearest_m = hn::Min(bank_m, nearest_m);
        line_m = hn::IfThenElse(nearer, away_m, line_m);
        slack_m = hn::IfThenElse(nearer, of(change_of(kHalfWidth)), slack_m);
        way_x = hn::IfThenElse(nearer, x, way_x);
        way_y = hn::IfThenElse(nearer, y, way_y);
        past_sway_m = hn::Min(past_sway_m, bank_m - of(kSway));
    }
    hn::Store(past_sway_m, d, &search.past_sway_m[first]);

    // Distance to a piece is convex, so over a block it stays above its tangent plane, and within `sag` of
    // it. That bounds how much any piece can gain on the nearest.
    const V sag_m = all(0.5F * kBlockReachM * kBlockReachM) / hn::Max(line_m, all(1e-3F));
    const V limit_m = nearest_m + hn::Abs(slack_m) + all(0.01F);
    for (Index word = 0; word * 32 < search.count; ++word) {
        auto contenders = hn::Zero(di);
        auto rivals = hn::Zero(di);
        for (Index k = word * 32; k < std::min(word * 32 + 32, search.count); ++k) {
            const float* measure = measures + 3 * k * kLanes;
            const V bank_m = hn::Load(d, measure);
            const V gain_m = all(3.6F) * (hn::Abs(hn::Load(d, measure + kLanes) - way_x) +
                                          hn::Abs(hn::Load(d, measure + 2 * kLanes) - way_y));
            const V behind_m = bank_m - limit_m - hn::Min(sag_m + gain_m, all(2 * kBlockReachM));
            const auto bit = hn::Set(di, static_cast<std::int32_t>(1U << (k & 31)));
            const auto contends = hn::And(behind_m <= all(0), bank_m < all(kRiverReachM + kBlockReachM));
            contenders = hn::Or(contenders, hn::IfThenElseZero(hn::RebindMask(di, contends), bit));
            rivals = hn::Or(rivals, hn::IfThenElseZero(hn::RebindMask(di, behind_m <= all(kRivalM)), bit));
        }
        hn::Store(contenders, di, search.contenders + word * kBlockSlots + first);
        hn::Store(rivals, di, search.rivals + word * kBlockSlots + first);
    }
}

/// Finds what is nearest to the columns of one block.
class BlockSearch {
public:
    HWY_INLINE BlockSearch(Search& search, Index block)
        : search_(search),
          best_(search.best),
          block_(block),
          west_(all(kBlockMiddles.x[block] - 3.5F)),
          north_(all(kBlockMiddles.y[block] - 3.5F)) {}

    HWY_INLINE void find_banks() {
        for (Index i = 0; i < kBlockSize; i += kLanes) {
            hn::Store(all(kRiverReachM), d, &best_.of[kBank][i]);
            hn::Store(hn::Set(di, -kRunLength), di, &best_.piece[i]);
        }
        for_pieces(search_.contenders, [&](Index k) HWY_ATTR {
            for (Index i = 0; i < kBlockSize; i += kLanes) {
                const V bank_m = sight(i, OnePiece{search_, k}).bank_m();
                const auto nearer = hn::RebindMask(di, bank_m < read(kBank, i));
                const auto number = hn::Set(di, static_cast<std::int32_t>(k));
                hn::Store(hn::IfThenElse(nearer, number, hn::Load(di, &best_.piece[i])), di, &best_.piece[i]);
                hn::Store(hn::Min(bank_m, read(kBank, i)), d, &best_.of[kBank][i]);
            }
        });
        keep(best_.of[kBank], search_.planes[kBank]);
    }

    HWY_INLINE void find_the_rest() {
        for (Index i = 0; i < kBlockSize; i += kLanes) hn::Store(hn::Zero(di), di, &best_.family[i]);
        bool described = false;
        Index done = 0;
        for_pieces(search_.contenders, [&](Index k) HWY_ATTR {
            if (k < done) return;
            for (Index i = 0; i < kBlockSize; i += kLanes) described |= describe(k, i);
            done = k + kLanes;
        });
        keep(best_.family, search_.family);
        if (!described) return;
        find_rivals();
        keep(best_.piece, search_.piece);
        for (int member = kBank + 1; member < kMembers; ++member)
            keep(best_.of[member], search_.planes[member]);
    }

private:
    template <class Visit>
    HWY_INLINE void for_pieces(const std::int32_t* bits, const Visit& visit) const {
        for (Index word = 0; word * 32 < search_.count; ++word) {
            auto left = static_cast<std::uint32_t>(bits[word * kBlockSlots + block_]);
            for (; left != 0; left &= left - 1) visit(word * 32 + std::countr_zero(left));
        }
    }

    template <class Of>
    HWY_INLINE Sight sight(Index i, const Of& of) const {
        return {west_ + hn::Load(d, &kBlockColumns.x[i]), north_ + hn::Load(d, &kBlockColumns.y[i]), of};
    }

    HWY_INLINE V read(int member, Index i) const { return hn::Load(d, &best_.of[member][i]); }

    /// Fills in those columns of a vector that were won by a vector of pieces, from `first`. Returns whether
    /// any needed more than its family.
    HWY_INLINE bool describe(Index first, Index i) {
        const auto place = hn::Load(di, &best_.piece[i]) - hn::Set(di, static_cast<std::int32_t>(first));
        const auto lane = hn::And(place, hn::Set(di, static_cast<std::int32_t>(kLanes - 1)));
        const auto won = place == lane;
        const auto own = hn::RebindMask(d, won);
        const auto order = hn::IndicesFromVec(d, lane);
        const auto of = [&](int fact) HWY_ATTR {
            return hn::TableLookupLanes(hn::LoadU(d, search_.facts(fact) + first), order);
        };
        const auto set = [&](int member, V value) HWY_ATTR {
            hn::Store(hn::IfThenElse(own, value, read(member, i)), d, &best_.of[member][i]);
        };
        hn::Store(hn::IfThenElse(won, hn::ConvertTo(di, of(kFamily)), hn::Load(di, &best_.family[i])), di,
                  &best_.family[i]);
        if (hn::AllFalse(d, hn::And(own, read(kBank, i) < of(kEnd)))) return false;

        const Sight seen = sight(i, of);
        const V away = read(kBank, i) + seen.half_m;
        const V side = seen.dx * seen.y - seen.dy * seen.x;
        // Past its mouth, a delta's threads run straight on.
        set(kAcross, hn::IfThenElse(of(kMouth) * seen.foot > all(0), side * of(kMouth),
                                    hn::IfThenElse(side < all(0), hn::Neg(away), away)));
        // Between the mitres at its ends, so that the share runs on smoothly round the inside of a bend.
        const V past = hn::Max(seen.x * of(kFromEast) + seen.y * of(kFromSouth), all(0));
        const V before =
            hn::Max((seen.dx - seen.x) * of(kToEast) + (seen.dy - seen.y) * of(kToSouth), all(0));
        const V share = past / (past + before + all(1e-9F));
        set(kShare, share);
        for (int member = kLevel; member < kMembers; ++member)
            set(member, of(from_of(member)) + of(change_of(member)) * share);
        set(kRiver, of(kSeed));
        return true;
    }

    /// A piece of the same river is a rival only as far as it lies well up or down the water.
    HWY_INLINE void find_rivals() {
        for (Index i = 0; i < kBlockSize; i += kLanes) hn::Store(all(kRivalM), d, &best_.of[kRival][i]);
        for_pieces(search_.rivals, [&](Index k) HWY_ATTR {
            const OnePiece of{search_, k};
            for (Index i = 0; i < kBlockSize; i += kLanes) {
                const V apart_m =
                    hn::Max(read(kAlong, i) - of(from_of(kAlong)), of(kToAlong) - read(kAlong, i));
                const V near_m = all(2 * kRivalM) + all(0.5F) * hn::Abs(read(kAcross, i)) - apart_m;
                const V kin_m = hn::IfThenElseZero(read(kRiver, i) == of(kSeed), hn::Max(near_m, all(0)));
                const V rival_m = sight(i, of).bank_m() - read(kBank, i) + kin_m;
                hn::Store(hn::Min(read(kRival, i), rival_m), d, &best_.of[kRival][i]);
            }
        });
    }

    template <class T>
    HWY_INLINE void keep(const std::array<T, kBlockSize>& block, T* plane) const {
        const hn::CappedTag<T, kBlock> part;
        T* corner = plane + (block_ / kBlocksAcross * kPlaneSide + block_ % kBlocksAcross) * kBlock;
        for (std::size_t i = 0; i < kBlockSize; i += hn::Lanes(part))
            hn::Store(hn::Load(part, &block[i]), part, corner + i / kBlock * kPlaneSide + i % kBlock);
    }

    const Search& search_;
    Nearest& best_;
    Index block_;
    V west_, north_;
};

}  // namespace

void search_near(Search& search) {
    for (Index first = 0; first < kBlocks; first += kLanes) shortlist(search, first);
    for (Index i = 0; i < kPlaneSize; i += kLanes) hn::Store(hn::Zero(di), di, search.family + i);
    for (Index block = 0; block < kBlocks; ++block) {
        if (!search.feels(block)) continue;
        BlockSearch own(search, block);
        own.find_banks();
        own.find_the_rest();
    }
}

void search_far(Search& search) {
    for (Index block = 0; block < kBlocks; ++block) {
        if (!search.feels(block)) BlockSearch(search, block).find_banks();
    }
}

}  // namespace thalweg::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thalweg {
namespace {

void note_facts(const RiverPiece& piece, Index k, RiverFinder::Search& search) {
    using namespace river_search;  // NOLINT(google-build-using-namespace)
    const RiverNode& from = piece.from;
    const RiverNode& to = piece.to;
    const auto note = [&](int fact, float value) { search.facts(fact)[k] = value; };
    const float dx = to.x_m - from.x_m;
    const float dy = to.y_m - from.y_m;
    const float per_length2 = 1 / greater(dx * dx + dy * dy, 1e-6F);
    note(kFromX, from.x_m);
    note(kFromY, from.y_m);
    note(kRunX, dx);
    note(kRunY, dy);
    note(kPerLength2, per_length2);
    note(kFromEast, piece.from_east);
    note(kFromSouth, piece.from_south);
    note(kToEast, piece.to_east);
    note(kToSouth, piece.to_south);
    note(kMouth, to.delta == 255 ? std::sqrt(per_length2) : 0);
    note(kWidest, greater(from.half_width_m, to.half_width_m));
    note(kSway, sway_m(piece));
    note(kEnd, from.family == Family::mountain_stream ? kStreamsEndM : kRiverReachM);
    note(kSeed, from.seed);
    note(kFamily, static_cast<float>(from.family));
    note(kToAlong, to.along_m);

    const auto between = [&](Member member, float first, float last) {
        note(from_of(member), first);
        note(change_of(member), last - first);
    };
    const auto share = [](std::uint8_t byte) { return static_cast<float>(byte) / 255; };
    between(kLevel, from.level_m, to.level_m);
    between(kDepth, from.depth_m, to.depth_m);
    between(kHalfWidth, from.half_width_m, to.half_width_m);
    between(kAlong, from.along_m, to.along_m);
    between(kBend, from.bend, to.bend);
    between(kBeat, from.beat, to.beat);
    between(kHold, share(from.hold), share(to.hold));
    between(kDelta, share(from.delta), share(to.delta));
}

}  // namespace

RiverFinder::RiverFinder() = default;
RiverFinder::~RiverFinder() = default;

RiverPlanes RiverFinder::find(Simd simd, const std::vector<RiverPiece>& pieces) {
    if (!search_) search_ = std::make_unique<Search>();
    Search& search = *search_;
    search.make_room(std::ssize(pieces));
    for (Index k = 0; k < search.count; ++k) note_facts(pieces[k], k, search);
    THALWEG_DISPATCH(simd, search_near)(search);

    RiverPlanes river{.family = search.family, .piece = search.piece};
    std::tie(river.bank_m, river.across_m, river.rival_m, river.share, river.level_m, river.depth_m,
             river.half_width_m, river.along_m, river.bend, river.beat, river.hold, river.delta) =
        std::tuple_cat(search.planes);
    return river;
}

void RiverFinder::find_far_banks(Simd simd) {
    THALWEG_DISPATCH(simd, search_far)(*search_);
}

}  // namespace thalweg
#endif
