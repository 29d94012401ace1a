#include "erosion/flow_order.hpp"

#include <cstring>

#include "core/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "erosion/flow_order.cpp"
#include <hwy/foreach_target.h>

#include "erosion/stencil-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace thalweg::HWY_NAMESPACE {

/// More than a cell has donors, so that a count that includes it cannot reach zero.
constexpr std::uint8_t kShut = 64;

/// For each 8-bit mask, the positions of its set bits.
[[maybe_unused]] constexpr auto kSetBits = [] {
    std::array<std::array<std::uint8_t, 8>, 256> table{};
    for (int mask = 0; mask < 256; ++mask) {
        int count = 0;
        for (std::uint8_t bit = 0; bit < 8; ++bit) {
            if ((mask >> bit & 1) != 0) table[mask][count++] = bit;
        }
    }
    return table;
}();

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
void count_donors(const Domain& domain, const Links& links, int y, std::uint8_t* waiting) {
    const std::uint8_t* first = links.first.data();
    const std::uint8_t* second = links.second.data();
    for_span<std::uint8_t>(domain, y, [=](auto d, Place at) HWY_ATTR {
        auto count = hn::LoadU(d, waiting + at.index);
        const auto add = [&](const std::uint8_t* link) HWY_ATTR {
            const auto from = [&](std::ptrdiff_t neighbour, int direction) HWY_ATTR {
                const auto its = hn::And(hn::LoadU(d, link + neighbour), hn::Set(d, kLinkDirection));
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
        };
        add(first);
        if (second != nullptr) add(second);
        const auto outlet = hn::LoadU(d, first + at.index) == hn::Set(d, kOutlet);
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

/// A thread's band holds at least this much; less is quicker done on one.
constexpr int kLeastBandRows = 16;
constexpr int kLeastBandCells = 600;
constexpr std::size_t kQueueSlack = 16;

/// The queue of one band in one round.
class Queue {
public:
    Queue(Simd simd, const Links& links, std::uint32_t* start, std::uint8_t* waiting,
          const FlowOrder::PassOn& pass_on)
        : simd_(simd),
          links_a_cell_(links.two() ? 2 : 1),
          start_(start),
          head_(start),
          tail_(start),
          waiting_(waiting),
          pass_on_(&pass_on) {}

    void open(const Domain& domain, int y) {
        tail_ = THALWEG_DISPATCH(simd_, open_row)(domain, y, waiting_, tail_);
    }

    /// Passes on the cells that are queued now. None of them waits for another, so their work overlaps.
    void advance() {
        for (const std::uint32_t* end = tail_; head_ != end;) {
            const std::size_t count = std::min<std::size_t>(end - head_, kBatch);
            (*pass_on_)({head_, count}, {waiting_, receivers_.data(), left_.data()});
            tail_ = THALWEG_DISPATCH(simd_, queue_ready)(receivers_.data(), left_.data(),
                                                         count * links_a_cell_, tail_);
            head_ += count;
        }
    }

    FlowOrder::Cells finish() {
        while (head_ != tail_) advance();
        return {start_, tail_};
    }

private:
    static constexpr std::size_t kBatch = 512;

    Simd simd_;
    std::size_t links_a_cell_;
    std::uint32_t* start_;
    std::uint32_t* head_;
    std::uint32_t* tail_;
    std::uint8_t* waiting_;
    const FlowOrder::PassOn* pass_on_;
    std::array<std::uint32_t, 2 * kBatch> receivers_;
    std::array<std::uint8_t, 2 * kBatch> left_;
};

}  // namespace

FlowOrder::FlowOrder(const Context& ctx, const Domain& domain)
    : ctx_(&ctx), domain_(&domain), waiting_(domain.frame()) {
    const int height = domain.frame().height;
    const std::uint64_t bands = std::clamp<std::uint64_t>(domain.cells() / kLeastBandCells, 1, ctx.threads());
    std::vector<int> even{0};
    for (int y = 0; y + kLeastBandRows <= height && even.size() < bands; ++y) {
        const bool has_its_share = domain.cells_before(y) * bands >= domain.cells() * even.size();
        if (has_its_share && y >= even.back() + kLeastBandRows) even.push_back(y);
    }
    even.push_back(height);
    even_ = make_cut(even);
    if (even_.size() == 1) return;

    // Each odd band has one of the even cuts well inside it.
    std::vector<int> odd{0};
    for (std::size_t i = 1; i + 2 < even.size(); ++i) odd.push_back((even[i] + even[i + 1]) / 2);
    odd.push_back(height);
    if (odd.size() > 2) odd_ = make_cut(odd);
    whole_ = make_cut({0, height});
}

FlowOrder::Cut FlowOrder::make_cut(const std::vector<int>& rows) const {
    Cut cut;
    for (std::size_t i = 0; i + 1 < rows.size(); ++i) {
        const std::uint64_t cells = domain_->cells_before(rows[i + 1]) - domain_->cells_before(rows[i]);
        cut.push_back({rows[i], rows[i + 1], Buffer<std::uint32_t>(cells + kQueueSlack)});
    }
    return cut;
}

std::vector<int> FlowOrder::shut_rows(const Band& band) const {
    std::vector<int> rows;
    if (band.first > 0) rows.push_back(band.first);
    if (band.end < domain_->frame().height) rows.push_back(band.end - 1);
    return rows;
}

FlowOrder::Cells FlowOrder::first_round(Band& band, const Links& links, const PrepareRow& prepare_row,
                                        const PassOn& pass_on) {
    Queue queue(ctx_->simd, links, band.queue.data(), waiting_.data(), pass_on);
    for (int y = band.first; y < band.end; ++y) {
        prepare_row(y);
        std::memset(waiting_.row(y), kShut, waiting_.width());
        if (y < band.first + 2) continue;
        THALWEG_DISPATCH(ctx_->simd, count_donors)(*domain_, links, y - 1, waiting_.data());
        queue.open(*domain_, y - 1);
        queue.advance();
    }
    const Cells found = queue.finish();
    band.used = found.size();
    return found;
}

FlowOrder::Cells FlowOrder::later_round(Band& band, const Cut& previous, const Links& links,
                                        const PassOn& pass_on) {
    // The queues are empty, so a count of zero means that the cell is done.
    for (const int y : shut_rows(band)) {
        const Domain::Span span = domain_->span(y);
        std::uint8_t* row = waiting_.row(y);
        for (int x = span.first; x < span.end; ++x) row[x] += row[x] != 0 ? kShut : 0;
    }
    Queue queue(ctx_->simd, links, band.queue.data() + band.used, waiting_.data(), pass_on);
    for (const Band& before : previous) {
        for (const int y : shut_rows(before)) {
            if (y < band.first || y >= band.end) continue;
            if (rounds_.size() == 2) {  // The first round left these rows uncounted.
                THALWEG_DISPATCH(ctx_->simd, count_donors)(*domain_, links, y, waiting_.data());
            }
            queue.open(*domain_, y);
        }
    }
    const Cells found = queue.finish();
    band.used += found.size();
    return found;
}

void FlowOrder::build(const Links& links, const PrepareRow& prepare_row, const PassOn& pass_on) {
    for (Cut* cut : {&even_, &odd_, &whole_}) {
        for (Band& band : *cut) band.used = 0;
    }
    rounds_.clear();
    const auto run_round = [&](Cut& cut, const auto& run_band) {
        std::vector<Cells>& runs = rounds_.emplace_back(cut.size());
        parallel_for(*ctx_, static_cast<int>(cut.size()), [&](int i) { runs[i] = run_band(cut[i]); });
        std::size_t found = 0;
        for (const Cells& run : runs) found += run.size();
        return found;
    };

    Cut* cut = &even_;
    std::size_t found =
        run_round(*cut, [&](Band& band) { return first_round(band, links, prepare_row, pass_on); });
    while (cut->size() > 1) {
        const Cut& previous = *cut;
        const bool worth_threads = !odd_.empty() && found >= previous.size() * kLeastBandCells / 4;
        cut = worth_threads ? (cut == &even_ ? &odd_ : &even_) : &whole_;
        found = run_round(*cut, [&](Band& band) { return later_round(band, previous, links, pass_on); });
    }
}

}  // namespace thalweg
#endif
