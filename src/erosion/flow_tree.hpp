#pragma once

#include "erosion/flow_order.hpp"

namespace thalweg {

/// One receiver for every cell of a domain, and parallel sweeps along them.
///
/// Water leaves each closed hollow by the pass that a rising lake would find first. As in Cordonnier,
/// Bovy & Braun (2019), those passes are the minimum spanning tree of the hollows, and the path from each
/// pass down to its pit is reversed. Unlike a priority flood, nearly all of that runs in parallel.
class FlowTree {
public:
    /// `ctx` and `domain` must outlive the tree.
    FlowTree(const Context& ctx, const Domain& domain, const Grid<float>& height_m);

    const Domain& domain() const { return *domain_; }
    /// `kOutlet` outside the domain.
    int direction(std::size_t cell) const { return links_[cell] & kLinkDirection; }
    /// An outlet is its own receiver.
    std::uint32_t receiver(std::uint32_t cell) const { return cell + domain_->steps()[links_[cell]]; }

    /// Calls `visit(cell, receiver)` on each cell after all of its donors. It may write to both, but donors
    /// arrive in no fixed order: gather with integer sums, or with a minimum or maximum.
    template <class Visit>
    void downstream(const Visit& visit) const {
        order_.downstream([&](FlowOrder::Run run) {
            for (const std::uint32_t cell : cells(run)) visit(cell, receiver(cell));
        });
    }
    /// Calls `visit(cell, receiver)` on each cell after its receiver. It may write to the cell.
    template <class Visit>
    void upstream(const Visit& visit) const {
        order_.upstream([&](FlowOrder::Run run) {
            for (auto cell = cells(run).rbegin(); cell != cells(run).rend(); ++cell)
                visit(*cell, receiver(*cell));
        });
    }

    /// How many cells of the domain drain through each cell.
    Grid<std::uint32_t> cells_drained() const;

    /// Raises hollows to their spill level, so that every cell is above its receiver.
    void fill(Grid<float>& height_m) const;
    /// Cuts through their rims instead, at `least_slope` or more, and fills only what lies below the outlet.
    void breach(Grid<float>& height_m, float least_slope = 0) const;

private:
    std::span<const std::uint32_t> cells(FlowOrder::Run run) const {
        return {cells_.data() + run.start, run.count};
    }

    const Context* ctx_;
    const Domain* domain_;
    Grid<std::uint8_t> links_;
    FlowOrder order_;
    Buffer<std::uint32_t> cells_;
};

}  // namespace thalweg
