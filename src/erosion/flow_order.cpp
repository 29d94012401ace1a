#include "erosion/flow_order.hpp"

namespace thalweg {
namespace {

/// A thread's band holds at least this much; less is quicker done on one.
constexpr int kLeastBandRows = 16;
constexpr int kLeastBandCells = 600;

}  // namespace

FlowOrder::FlowOrder(const Context& ctx, const Domain& domain) : ctx_(&ctx) {
    const int height = domain.frame().height;
    const std::uint64_t bands = std::clamp<std::uint64_t>(domain.cells() / kLeastBandCells, 1, ctx.threads());
    std::vector<int> even{0};
    for (int y = 0; y + kLeastBandRows <= height && even.size() < bands; ++y) {
        const bool has_its_share = domain.cells_before(y) * bands >= domain.cells() * even.size();
        if (has_its_share && y >= even.back() + kLeastBandRows) even.push_back(y);
    }
    even.push_back(height);
    even_ = make_cut(domain, even);
    if (even_.size() == 1) return;

    // Each odd band has one of the even cuts well inside it.
    std::vector<int> odd{0};
    for (std::size_t i = 1; i + 2 < even.size(); ++i) odd.push_back((even[i] + even[i + 1]) / 2);
    odd.push_back(height);
    if (odd.size() > 2) odd_ = make_cut(domain, odd);
    whole_ = make_cut(domain, {0, height});
}

FlowOrder::Cut FlowOrder::make_cut(const Domain& domain, const std::vector<int>& rows) {
    Cut cut;
    for (std::size_t i = 0; i + 1 < rows.size(); ++i) {
        cut.push_back({rows[i], rows[i + 1], capacity_});
        capacity_ += domain.cells_before(rows[i + 1]) - domain.cells_before(rows[i]) + kSlack;
    }
    return cut;
}

std::size_t FlowOrder::run_round(Cut& cut, const Cut& previous,
                                 const std::function<std::size_t(const Turn&)>& take) {
    const auto round = static_cast<int>(rounds_.size());
    std::vector<Run>& runs = rounds_.emplace_back(cut.size());
    parallel_for(*ctx_, static_cast<int>(cut.size()), [&](int i) {
        Band& band = cut[i];
        Turn turn{round, band.first, band.end, {}, band.start + band.used};
        for (const Band& before : previous) {
            for (const int y : {before.first, before.end - 1}) {
                if (y > band.first && y < band.end - 1) turn.reopened.push_back(y);
            }
        }
        runs[i] = {turn.start, take(turn)};
        band.used += runs[i].count;
    });
    std::size_t found = 0;
    for (const Run& run : runs) found += run.count;
    return found;
}

void FlowOrder::build(const std::function<std::size_t(const Turn&)>& take) {
    for (Cut* cut : {&even_, &odd_, &whole_}) {
        for (Band& band : *cut) band.used = 0;
    }
    rounds_.clear();
    Cut* cut = &even_;
    std::size_t found = run_round(*cut, {}, take);
    while (cut->size() > 1) {
        const Cut& previous = *cut;
        const bool worth_threads = !odd_.empty() && found >= previous.size() * kLeastBandCells / 4;
        cut = worth_threads ? (cut == &even_ ? &odd_ : &even_) : &whole_;
        found = run_round(*cut, previous, take);
    }
}

}  // namespace thalweg
