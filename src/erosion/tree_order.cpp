#include "erosion/tree_order.hpp"

#include <cstring>

#include "core/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "erosion/tree_order.cpp"
#include <hwy/foreach_target.h>

#include "erosion/pick-inl.hpp"
#include "erosion/stencil-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace thalweg::HWY_NAMESPACE {

/// More than a cell has donors, so that a count that includes it cannot reach zero.
constexpr std::uint8_t kShut = 64;

/// Queues the `receivers` that have no donor `left`. May write eight entries past the new tail.
std::uint32_t* queue_ready(const std::uint32_t* receivers, const std::uint8_t* left, std::size_t count,
                           std::uint32_t* tail) {
    std::size_t i = 0;
#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3
    const hn::FixedTag<std::uint32_t, 8> d;
    const hn::Rebind<std::uint8_t, decltype(d)> d8;
    for (; i + 8 <= count; i += 8) {
        std::array<std::uint8_t, 8> ready{};
        hn::StoreMaskBits(d8, hn::LoadU(d8, left + i) == hn::Zero(d8), ready.data());
        const auto positions =
            hn::IndicesFromVec(d, hn::PromoteTo(d, hn::LoadU(d8, kSetBits[ready[0]].data())));
        hn::StoreU(hn::TableLookupLanes(hn::LoadU(d, receivers + i), positions), d, tail);
        tail += hwy::PopCount(ready[0]);
    }
#endif
    for (; i < count; ++i) {
        *tail = receivers[i];
        tail += left[i] == 0 ? 1 : 0;
    }
    return tail;
}

/// Adds each cell's donors to its count, and `kShut` to an outlet's, which is never queued.
void count_donors(const Domain& domain, const std::uint8_t* links, int y, std::uint8_t* waiting) {
    for_span<std::uint8_t>(domain, y, [=](auto d, Place at) HWY_ATTR {
        auto count = hn::LoadU(d, waiting + at.index);
        const auto from = [&](std::ptrdiff_t neighbour, int direction) HWY_ATTR {
            const auto its = hn::And(hn::LoadU(d, links + neighbour), hn::Set(d, kLinkDirection));
            count = count - hn::VecFromMask(d, its == hn::Set(d, opposite(direction)));
        };
        from(at.neighbour<0>(), 0);
        from(at.neighbour<1>(), 1);
        from(at.neighbour<2>(), 2);
        from(at.neighbour<3>(), 3);
        from(at.neighbour<4>(), 4);
        from(at.neighbour<5>(), 5);
        from(at.neighbour<6>(), 6);
        from(at.neighbour<7>(), 7);
        const auto outlet = hn::LoadU(d, links + at.index) == hn::Set(d, kOutlet);
        hn::StoreU(count + hn::IfThenElseZero(outlet, hn::Set(d, kShut)), d, waiting + at.index);
    });
}

/// Opens row `y` and queues its cells that wait for nothing. May write eight entries past the new tail.
std::uint32_t* open_row(const Domain& domain, int y, std::uint8_t* waiting, std::uint32_t* tail) {
    const Domain::Span span = domain.span(y);
    const auto row = static_cast<std::uint32_t>(y * domain.frame().width);
    std::uint32_t cell = row + span.first;
    const std::uint32_t end = row + span.end;
#if HWY_TARGET != HWY_SCALAR
    const hn::FixedTag<std::uint8_t, 16> d;
    const hn::CappedTag<std::uint32_t, 8> d32;
    const hn::Rebind<std::uint8_t, decltype(d32)> d8;
    for (; cell + 16 <= end; cell += 16) {
        const auto count = hn::LoadU(d, waiting + cell);
        hn::StoreU(hn::SaturatedSub(count, hn::Set(d, kShut)), d, waiting + cell);
        std::array<std::uint8_t, 8> ready{};
        hn::StoreMaskBits(d, count == hn::Set(d, kShut), ready.data());
        for (std::uint32_t half = 0; half < 2; ++half) {
            for (std::size_t i = 0; i < 8; i += hn::Lanes(d32)) {
                const auto positions = hn::PromoteTo(d32, hn::LoadU(d8, &kSetBits[ready[half]][i]));
                hn::StoreU(positions + hn::Set(d32, cell + 8 * half), d32, tail + i);
            }
            tail += hwy::PopCount(ready[half]);
        }
    }
#endif
    for (; cell < end; ++cell) {
        *tail = cell;
        tail += waiting[cell] == kShut ? 1 : 0;
        waiting[cell] -= waiting[cell] != 0 ? kShut : 0;
    }
    return tail;
}

}  // namespace thalweg::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thalweg {
namespace {

using N_SCALAR::kShut;

/// The queue of one turn.
class Queue {
public:
    Queue(Simd simd, const Domain& domain, const std::uint8_t* links, std::uint8_t* waiting,
          std::uint32_t* start)
        : simd_(simd), domain_(&domain), links_(links), waiting_(waiting), head_(start), tail_(start) {}

    void count(int y) { THALWEG_DISPATCH(simd_, count_donors)(*domain_, links_, y, waiting_); }
    void open(int y) { tail_ = THALWEG_DISPATCH(simd_, open_row)(*domain_, y, waiting_, tail_); }

    /// Passes on the cells that are queued now. None of them waits for another, so their work overlaps.
    void advance() {
        // Pointers are held in locals: for all the compiler knows, a store to a byte changes any member.
        const std::uint32_t* steps = domain_->steps().data();
        const std::uint8_t* links = links_;
        std::uint8_t* waiting = waiting_;
        std::array<std::uint32_t, kBatch> receivers;
        std::array<std::uint8_t, kBatch> left;
        for (const std::uint32_t* end = tail_; head_ != end;) {
            const std::uint32_t* ready = head_;
            const std::size_t count = std::min<std::size_t>(end - ready, kBatch);
#pragma GCC unroll 4
            for (std::size_t i = 0; i < count; ++i) {
                const std::uint32_t receiver = ready[i] + steps[links[ready[i]]];
                receivers[i] = receiver;
                left[i] = --waiting[receiver];
            }
            tail_ = THALWEG_DISPATCH(simd_, queue_ready)(receivers.data(), left.data(), count, tail_);
            head_ += count;
        }
    }

    /// Returns the end of the list.
    const std::uint32_t* finish() {
        while (head_ != tail_) advance();
        return tail_;
    }

private:
    static constexpr std::size_t kBatch = 512;

    Simd simd_;
    const Domain* domain_;
    const std::uint8_t* links_;
    std::uint8_t* waiting_;
    std::uint32_t* head_;
    std::uint32_t* tail_;
};

/// The queues are empty, so a count of zero means that the cell is done.
void shut_row(const Domain& domain, int y, std::uint8_t* row) {
    const Domain::Span span = domain.span(y);
    for (int x = span.first; x < span.end; ++x) row[x] += row[x] != 0 ? kShut : 0;
}

}  // namespace

void order_tree(const Context& ctx, const Domain& domain, const Grid<std::uint8_t>& links,
                const PrepareRow& prepare_row, FlowOrder& order, std::uint32_t* cells) {
    // Donors still to come, plus `kShut` while the row is shut.
    Grid<std::uint8_t> waiting(domain.frame());
    order.build([&](const FlowOrder::Turn& turn) {
        Queue queue(ctx.simd, domain, links.data(), waiting.data(), cells + turn.start);
        if (turn.round == 0) {
            for (int y = turn.first; y < turn.end; ++y) {
                prepare_row(y);
                std::memset(waiting.row(y), kShut, waiting.width());
                if (y < turn.first + 2) continue;
                queue.count(y - 1);
                queue.open(y - 1);
                queue.advance();
            }
        } else {
            for (const int y : {turn.first, turn.end - 1}) shut_row(domain, y, waiting.row(y));
            for (const int y : turn.reopened) {
                if (turn.round == 1) queue.count(y);  // Round 0 could not see the links beyond it.
                queue.open(y);
            }
        }
        return static_cast<std::size_t>(queue.finish() - (cells + turn.start));
    });
}

}  // namespace thalweg
#endif
