#pragma once

#include <functional>
#include <span>
#include <vector>

#include "core/parallel.hpp"
#include "erosion/routing.hpp"

namespace thalweg {

/// Puts the draining cells in an order where each comes before its receivers, by counting donors (Kahn 1962).
///
/// Each thread takes a band of rows and opens them north to south, so that the queue works on rows that are
/// still in cache. The two rows at a cut between bands stay shut, so no thread writes to another's rows.
/// What lies downstream of a cut is left for later rounds, which cut elsewhere.
///
/// The order depends on the number of threads. Whatever follows it must not: sum in integers.
class FlowOrder {
public:
    using Cells = std::span<const std::uint32_t>;

    /// Called for every row before anything reads its links or sends it water.
    using PrepareRow = std::function<void(int y)>;

    /// Where cells send their water. Noting every arrival and picking out the last ones afterwards keeps each
    /// store's address free of the count before it, which lets the processor overlap many cells.
    class Arrivals {
    public:
        Arrivals(std::uint8_t* waiting, std::uint32_t* receivers, std::uint8_t* left)
            : waiting_(waiting), receivers_(receivers), left_(left) {}

        /// Counts a donor off `receiver`. `i` numbers the arrivals of one call to a `PassOn`, from 0.
        void note(std::size_t i, std::uint32_t receiver) const {
            receivers_[i] = receiver;
            left_[i] = --waiting_[receiver];
        }

    private:
        std::uint8_t* waiting_;
        std::uint32_t* receivers_;
        std::uint8_t* left_;
    };
    /// For each of `ready`'s cells and each of its receivers, does its work and notes the arrival.
    using PassOn = std::function<void(Cells ready, Arrivals arrivals)>;

    FlowOrder(const Context& ctx, const Domain& domain);

    void build(const Links& links, const PrepareRow& prepare_row, const PassOn& pass_on);

    /// Calls `visit(cells)` on runs of the order, some at once, donors first. Go through a run forwards.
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
    /// Rows [first, end), and the part of the order that has been found in them.
    struct Band {
        int first = 0;
        int end = 0;
        Buffer<std::uint32_t> queue;
        std::size_t used = 0;
    };
    using Cut = std::vector<Band>;

    template <class Visit>
    void visit_round(const std::vector<Cells>& round, const Visit& visit) const {
        parallel_for(*ctx_, static_cast<int>(round.size()), [&](int run) { visit(round[run]); });
    }

    Cut make_cut(const std::vector<int>& rows) const;
    std::vector<int> shut_rows(const Band& band) const;
    Cells first_round(Band& band, const Links& links, const PrepareRow& prepare_row, const PassOn& pass_on);
    Cells later_round(Band& band, const Cut& previous, const Links& links, const PassOn& pass_on);

    const Context* ctx_;
    const Domain* domain_;
    /// Donors still to come, plus `kShut` while the row is shut.
    Grid<std::uint8_t> waiting_;
    Cut even_, odd_, whole_;
    std::vector<std::vector<Cells>> rounds_;
};

}  // namespace thalweg
