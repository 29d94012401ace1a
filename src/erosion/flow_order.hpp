#pragma once

#include <functional>
#include <vector>

#include "core/parallel.hpp"
#include "erosion/domain.hpp"

namespace thalweg {

/// Shares among threads the work of putting cells in an order where each comes before its receivers.
///
/// A cell is ready once all its donors have been (Kahn 1962). Each thread takes a band of rows and opens them
/// north to south, so that it works on rows that are still in cache. A band's first and last rows stay shut,
/// so no thread writes to another's. What lies downstream of them is left for later rounds, which cut
/// elsewhere.
///
/// The order depends on the number of threads. Whatever follows it must not: sum in integers.
class FlowOrder {
public:
    /// One thread's work in one round.
    struct Turn {
        int round = 0;
        /// The band is rows [first, end). Round 0 opens all but those two ends.
        int first = 0;
        int end = 0;
        /// In a later round, the rows within it that the round before left shut.
        std::vector<int> reopened;
        /// Where to list the cells that become ready.
        std::size_t start = 0;
    };
    /// The part of the caller's list that one turn filled.
    struct Run {
        std::size_t start = 0;
        std::size_t count = 0;
    };
    /// A turn may write this many entries past its last cell.
    static constexpr std::size_t kSlack = 16;

    FlowOrder(const Context& ctx, const Domain& domain);

    /// The length that the list needs. Most of it is never touched.
    std::size_t capacity() const { return capacity_; }

    /// `take(turn)` returns how many cells it listed.
    void build(const std::function<std::size_t(const Turn&)>& take);

    /// Calls `visit(run)` on every run, some at once, donors first. Go through a run forwards.
    template <class Visit>
    void downstream(const Visit& visit) const {
        for (const auto& round : rounds_) visit_round(round, visit);
    }
    /// The same, receivers first. Go through a run backwards.
    template <class Visit>
    void upstream(const Visit& visit) const {
        for (auto round = rounds_.rbegin(); round != rounds_.rend(); ++round) visit_round(*round, visit);
    }

private:
    /// Rows [first, end), and their part of the list.
    struct Band {
        int first = 0;
        int end = 0;
        std::size_t start = 0;
        std::size_t used = 0;
    };
    using Cut = std::vector<Band>;

    template <class Visit>
    void visit_round(const std::vector<Run>& round, const Visit& visit) const {
        parallel_for(*ctx_, static_cast<int>(round.size()), [&](int run) { visit(round[run]); });
    }

    Cut make_cut(const Domain& domain, const std::vector<int>& rows);
    std::size_t run_round(Cut& cut, const Cut& previous, const std::function<std::size_t(const Turn&)>& take);

    const Context* ctx_;
    std::size_t capacity_ = 0;
    Cut even_, odd_, whole_;
    std::vector<std::vector<Run>> rounds_;
};

}  // namespace thalweg
