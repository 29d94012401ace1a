#include "erosion/step_sweeps.hpp"

#include <cstring>

#include "core/dispatch.hpp"
#include "core/math.hpp"
#include "erosion/routing.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "erosion/step_sweeps.cpp"
#include <hwy/foreach_target.h>

#include "erosion/pick-inl.hpp"
#include "erosion/stencil-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace thalweg::HWY_NAMESPACE {

using Wide = hn::ScalableTag<std::int32_t>;
using Ints = hn::Vec<Wide>;
constexpr std::size_t kLanes = hn::MaxLanes(Wide());
static_assert(kLanes <= FlowOrder::kSlack);
/// How far ahead the list is fetched, and the receivers of parcels: long rivers leave the rows that are in
/// cache.
constexpr std::size_t kListAhead = 2048;
constexpr std::size_t kParcelsAhead = 128;

HWY_INLINE Ints load_ways(const Way* ways) {
    return hn::PromoteTo(Wide(), hn::LoadU(hn::Rebind<Way, Wide>(), ways));
}

/// The neighbours of `cells` that the low four bits of `ways` name.
HWY_INLINE Ints follow(const WaySteps& steps, Ints cells, Ints ways) {
    const Wide d;
#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3
    const auto direction = hn::IndicesFromVec(d, hn::And(ways, hn::Set(d, 7)));
    return cells + hn::IfThenElse(hn::TestBit(ways, hn::Set(d, kAcrossSeam)),
                                  hn::TableLookupLanes(hn::LoadU(d, steps.table() + kAcrossSeam), direction),
                                  hn::TableLookupLanes(hn::LoadU(d, steps.table()), direction));
#else
    return cells + hn::GatherIndex(d, steps.table(), hn::And(ways, hn::Set(d, 15)));
#endif
}

/// Rounded down, and without overflow.
HWY_INLINE Ints share_of_sum(Ints sum, Ints share) {
    static_assert(kWholeShare == 1 << 7);
    return hn::ShiftRight<7>(sum) * share + hn::ShiftRight<7>(hn::And(sum, hn::Set(Wide(), 127)) * share);
}

/// The water on its way down one band of rows.
///
/// Cells that are ready together wait for none of each other, so they go in vectors: each is listed, and
/// makes a parcel for each receiver. Only delivering the parcels goes one at a time. A delivery leaves a copy
/// of the receiver's slot in the parcel, and the copies that are complete are the next cells to be ready.
template <bool Two, bool Loaded>
class Front {
public:
    Front(const StepTerms& terms, const FlowOrder::Turn& turn, StepCells& cells, FlowList& list)
        : domain_(terms.domain),
          steps_(terms.domain->frame().width),
          slots_(cells.slots.data()),
          loads_(cells.sediment.data()),
          cells_(reinterpret_cast<std::int32_t*>(list.cells.data() + turn.start)),
          ways_(list.ways.data() + turn.start),
          first_open_((turn.first + 1) * domain_->frame().width) {}

    /// Lets the cells in rows before `end`, other than the band's first, become ready.
    void open_until(int end) { end_open_ = end * domain_->frame().width; }

    /// Takes the cells of row `y` that were complete while it was shut.
    void take_row(int y) {
        const Domain::Span span = domain_->span(y);
        make_room(span.end - span.first);
        const std::uint64_t* slots = slots_;
        const std::uint32_t* loads = loads_;
        Ready ready = no_ready();
        for_span<std::int32_t>(*domain_, y, [&](auto d, Place at) HWY_ATTR {
            const auto cells = hn::Iota(d, 0) + hn::Set(d, static_cast<std::int32_t>(at.index));
            ready.add(d, hn::FirstN(d, kLanes), cells, slots + at.index, Loaded ? loads + at.index : nullptr);
        });
        send(ready);
    }

    /// Delivers the parcels, and sends on from the cells that they complete.
    void advance() {
        const std::size_t count = std::exchange(parcels_, 0);
        make_room(count);
        const std::int32_t* to = to_.data();
        std::uint64_t* sums = parcel_sums_.data();
        std::uint32_t* parcel_loads = parcel_loads_.data();
        std::uint64_t* slots = slots_;
        std::uint32_t* loads = loads_;
#pragma GCC unroll 4
        for (std::size_t i = 0; i < count; ++i) {
            fetch(slots, loads, to[i + kParcelsAhead]);
            const std::int32_t cell = to[i];
            sums[i] = slots[cell] += sums[i];
            if constexpr (Loaded) parcel_loads[i] = loads[cell] += parcel_loads[i];
        }

        const Wide d;
        const Ints last_shut = hn::Set(d, first_open_ - 1);
        const Ints next_shut = hn::Set(d, end_open_);
        Ready ready = no_ready();
        for (std::size_t i = 0; i < count; i += kLanes) {
            const Ints cells = hn::LoadU(d, to + i);
            const auto open = hn::And(cells > last_shut, cells < next_shut);
            ready.add(d, hn::And(open, hn::FirstN(d, count - i)), cells, sums + i, parcel_loads + i);
        }
        send(ready);
        for (std::size_t i = 0; i < std::min(parcels_, kParcelsAhead); ++i) fetch(slots, loads, to[i]);
    }

    std::size_t parcels() const {
        return parcels_;
    }
    std::size_t listed() const {
        return listed_;
    }

private:
    /// Cells that have just become ready.
    struct Ready {
        std::int32_t* cells;
        Way* ways;
        std::int32_t* areas;
        std::int32_t* loads;
        std::size_t count = 0;

        /// Adds those of the `candidates` whose slots are complete.
        template <class D, class V>
        HWY_INLINE void add(D d, hn::Mask<D> candidates, V places, const std::uint64_t* slots,
                            const std::uint32_t* slot_loads) {
            V states;
            V sums;
            load_slots(d, slots, states, sums);
            const auto taken = hn::And(candidates, hn::ShiftRight<16>(states) == hn::Set(d, kComplete >> 16));
            const hn::Rebind<Way, D> d16;
            hn::StoreU(pick(d, taken, places), d, cells + count);
            const hn::RebindToUnsigned<D> du;
            hn::StoreU(hn::TruncateTo(d16, hn::BitCast(du, pick(d, taken, states))), d16, ways + count);
            hn::StoreU(pick(d, taken, sums), d, areas + count);
            if constexpr (Loaded) hn::StoreU(pick(d, taken, load_as(d, slot_loads)), d, loads + count);
            count += hn::CountTrue(d, taken);
        }
    };

    static HWY_INLINE void fetch(const std::uint64_t* slots, const std::uint32_t* loads, std::int32_t cell) {
        hwy::Prefetch(slots + cell);
        if constexpr (Loaded) hwy::Prefetch(loads + cell);
    }

    Ready no_ready() {
        return {cells_ + listed_, ways_ + listed_, ready_areas_.data(), ready_loads_.data()};
    }

    void make_room(std::size_t ready) {
        const std::size_t needed = parcels_ + 2 * ready + 2 * kLanes + kParcelsAhead;
        if (to_.size() >= needed) return;
        for (auto* values : {&to_, &ready_areas_, &ready_loads_}) values->resize(2 * needed);
        parcel_sums_.resize(2 * needed);
        parcel_loads_.resize(2 * needed);
    }

    void send(const Ready ready) {
        const Wide d;
        const WaySteps steps = steps_;
        std::int32_t* to = to_.data();
        std::uint64_t* sums = parcel_sums_.data();
        std::uint32_t* loads = parcel_loads_.data();
        std::size_t parcels = parcels_;
        const auto post = [&](Ints cells, Ints ways, Ints area, Ints load) HWY_ATTR {
            hn::StoreU(follow(steps, cells, ways), d, to + parcels);
            store_slots(direction_bit(d, hn::And(ways, hn::Set(d, 7))), area, d, sums + parcels);
            if constexpr (Loaded) store_as(load, d, loads + parcels);
        };
        for (std::size_t i = 0; i < ready.count; i += kLanes) {
            hwy::Prefetch(ready.cells + i + kListAhead);
            hwy::Prefetch(ready.ways + i + kListAhead);
            const Ints cells = hn::LoadU(d, ready.cells + i);
            const Ints ways = load_ways(ready.ways + i);
            Ints area = hn::LoadU(d, ready.areas + i);
            Ints load = Loaded ? hn::LoadU(d, ready.loads + i) : hn::Zero(d);
            if constexpr (Two) {
                // With the whole share, as with none, the first receiver takes everything.
                const Ints share = hn::And(hn::ShiftRight<kShareShift>(ways), hn::Set(d, kWholeShare - 1));
                const auto splits = hn::And(share > hn::Zero(d), hn::FirstN(d, ready.count - i));
                const Ints area_part = share_of_sum(area, share);
                const Ints load_part = share_of_sum(load, share);
                post(pick(d, splits, cells), hn::ShiftRight<kSecondShift>(pick(d, splits, ways)),
                     pick(d, splits, area_part), Loaded ? pick(d, splits, load_part) : load);
                parcels += hn::CountTrue(d, splits);
                area = area - area_part;
                load = load - load_part;
            }
            post(cells, ways, area, load);
            parcels += std::min(kLanes, ready.count - i);
        }
        parcels_ = parcels;
        listed_ += ready.count;
    }

    const Domain* domain_;
    WaySteps steps_;
    std::uint64_t* slots_;
    std::uint32_t* loads_;
    std::int32_t* cells_;
    Way* ways_;
    std::size_t listed_ = 0;
    std::int32_t first_open_;
    std::int32_t end_open_ = 0;

    std::vector<std::int32_t> ready_areas_, ready_loads_;
    std::size_t parcels_ = 0;
    std::vector<std::int32_t> to_;
    std::vector<std::uint64_t> parcel_sums_;
    std::vector<std::uint32_t> parcel_loads_;
};

/// The routes of the last three rows.
class RouteRows {
public:
    RouteRows(Simd simd, const StepTerms& terms, const Grid<float>& height_m)
        : simd_(simd), terms_(&terms), height_m_(&height_m), routes_(height_m.width(), 3) {}

    void route(int y) {
        Route* out = row(y);
        const bool in_frame = y >= 0 && y < height_m_->height();
        const Domain::Span span = in_frame ? terms_->domain->span(y) : Domain::Span{};
        std::fill(out, out + span.first, 0);
        std::fill(out + span.end, out + routes_.width(), 0);
        if (in_frame) route_row(simd_, *terms_->domain, *height_m_, y, terms_->receivers, out);
    }

    std::array<const Route*, 3> around(int y) { return {row(y - 1), row(y), row(y + 1)}; }

private:
    Route* row(int y) { return routes_.row((y + 3) % 3); }

    Simd simd_;
    const StepTerms* terms_;
    const Grid<float>* height_m_;
    Grid<Route> routes_;
};

/// Between rounds a complete cell has been listed, unless its row was shut. This marks those of a row that is
/// about to be, so that they are not listed again when it reopens.
void shut_row(const Domain& domain, int y, Grid<std::uint64_t>& slots) {
    const Domain::Span span = domain.span(y);
    for (int x = span.first; x < span.end; ++x) {
        if ((slots(x, y) & kComplete) == kComplete) slots(x, y) -= kDrains;
    }
}

template <bool Two, bool Loaded>
std::size_t take_turn(Simd simd, const StepTerms& terms, const Grid<float>& height_m,
                      const FlowOrder::Turn& turn, StepCells& cells, FlowList& list) {
    // The water keeps close behind the newest row, but a few parcels wait for more, to fill the vectors.
    constexpr int kMostAdvances = 4;
    constexpr std::size_t kLeastParcels = 128;
    Front<Two, Loaded> front(terms, turn, cells, list);
    if (turn.round == 0) {
        RouteRows routes(simd, terms, height_m);
        routes.route(turn.first - 1);
        routes.route(turn.first);
        for (int y = turn.first; y < turn.end; ++y) {
            routes.route(y + 1);
            start_sums(simd, terms, routes.around(y), y, cells);
            if (y < turn.first + 2) continue;
            front.open_until(y);
            front.take_row(y - 1);
            for (int i = 0; i < kMostAdvances && front.parcels() >= kLeastParcels; ++i) front.advance();
        }
    } else {
        for (const int y : {turn.first, turn.end - 1}) shut_row(*terms.domain, y, cells.slots);
        front.open_until(turn.end - 1);
        for (const int y : turn.reopened) front.take_row(y);
    }
    while (front.parcels() > 0) front.advance();
    return front.listed();
}

std::size_t downstream_kernel(Simd simd, const StepTerms& terms, const Grid<float>& height_m,
                              const FlowOrder::Turn& turn, StepCells& cells, FlowList& list) {
    const bool two = terms.receivers == 2;
    const auto take = cells.sediment.empty() ? (two ? take_turn<true, false> : take_turn<false, false>)
                                             : (two ? take_turn<true, true> : take_turn<false, true>);
    return take(simd, terms, height_m, turn, cells, list);
}

/// The new height of a cell whose receivers' new height is `below`.
HWY_INLINE float settle(const std::uint64_t& slot, float below, float greatest_rise) {
    float source = 0;
    float kept = 0;
    std::memcpy(&source, &slot, sizeof source);
    std::memcpy(&kept, reinterpret_cast<const char*>(&slot) + sizeof source, sizeof kept);
    return below + std::max(least_rise(below), std::min(greatest_rise, (source - below) * kept));
}

/// The list jumps about the grid, so that no processor foresees it. Each block asks for the next one's cells.
template <bool Two>
void settle_run(const WaySteps steps, const float* greatest_rise, const std::uint64_t* slots,
                const std::uint32_t* cells, const Way* ways, std::size_t count, float* height) {
    constexpr std::size_t kBlock = 256;
    const Wide d;
    const hn::RebindToFloat<Wide> df;
    HWY_ALIGN std::int32_t first[kBlock];
    HWY_ALIGN std::int32_t second[kBlock];
    HWY_ALIGN float share[kBlock];
    for (std::size_t end = count; end > 0;) {
        const std::size_t length = std::min(end, kBlock);
        end -= length;
        const std::size_t next = end - std::min(end, kBlock);
        const std::size_t far = end - std::min(end, 4 * kBlock);
        for (std::size_t i = 0; i < length; i += kLanes) {
            hwy::Prefetch(cells + far + i);
            hwy::Prefetch(ways + far + i);
            const Ints from = load_as(d, cells + end + i);
            const Ints way = load_ways(ways + end + i);
            hn::Store(follow(steps, from, way), d, first + i);
            if constexpr (Two) {
                hn::Store(follow(steps, from, hn::ShiftRight<kSecondShift>(way)), d, second + i);
                hn::Store(shares_of(df, way), df, share + i);
            }
        }
        for (auto i = static_cast<std::ptrdiff_t>(length) - 1; i >= 0; --i) {
            hwy::Prefetch(slots + cells[next + i]);
            hwy::Prefetch(height + cells[next + i]);
            const float below =
                Two ? math::lerp(height[first[i]], height[second[i]], share[i]) : height[first[i]];
            const std::uint32_t cell = cells[end + i];
            height[cell] = settle(slots[cell], below, greatest_rise[ways[end + i] >> kShareShift]);
        }
    }
}

void upstream_kernel(const StepTerms& terms, const GreatestRises& greatest_m, const StepCells& cells,
                     const FlowList& list, FlowOrder::Run run, Grid<float>& height_m) {
    (terms.receivers == 2 ? settle_run<true>
                          : settle_run<false>)(WaySteps(height_m.width()), greatest_m.data(),
                                               cells.slots.data(), list.cells.data() + run.start,
                                               list.ways.data() + run.start, run.count, height_m.data());
}

}  // namespace thalweg::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thalweg {

std::size_t sum_downstream(Simd simd, const StepTerms& terms, const Grid<float>& height_m,
                           const FlowOrder::Turn& turn, StepCells& cells, FlowList& list) {
    return THALWEG_DISPATCH(simd, downstream_kernel)(simd, terms, height_m, turn, cells, list);
}

void solve_upstream(Simd simd, const StepTerms& terms, const GreatestRises& greatest_m,
                    const StepCells& cells, const FlowList& list, FlowOrder::Run run, Grid<float>& height_m) {
    THALWEG_DISPATCH(simd, upstream_kernel)(terms, greatest_m, cells, list, run, height_m);
}

}  // namespace thalweg
#endif
