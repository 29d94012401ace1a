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
    /// The `grids` that it uses are fetched ahead of it, which a large tree needs to be quick.
    template <class Visit, class... T>
    void downstream(const Visit& visit, const Grid<T>&... grids) const {
        order_.downstream([&](FlowOrder::Run run) { sweep<1>(run, visit, grids.data()...); });
    }
    /// Calls `visit(cell, receiver)` on each cell after its receiver. It may write to the cell.
    template <class Visit, class... T>
    void upstream(const Visit& visit, const Grid<T>&... grids) const {
        order_.upstream([&](FlowOrder::Run run) { sweep<-1>(run, visit, grids.data()...); });
    }

    /// How many cells of the domain drain through each cell.
    Grid<std::uint32_t> cells_drained() const;

    /// Raises hollows to their spill level, so that every cell is above its receiver.
    void fill(Grid<float>& height_m) const;
    /// Cuts through their rims instead, at `least_slope` or more, and fills only what lies below the outlet.
    void breach(Grid<float>& height_m, float least_slope = 0) const;

private:
    template <int Step, class Visit, class... T>
    void sweep(FlowOrder::Run run, const Visit& visit, const T*... grids) const {
        constexpr std::ptrdiff_t kAhead = 256;
        const auto count = static_cast<std::ptrdiff_t>(run.count);
        const std::uint32_t* cells = cells_.data() + run.start;
        const std::uint8_t* links = links_.data();
        const std::uint32_t* steps = domain_->steps().data();
        for (std::ptrdiff_t i = Step > 0 ? 0 : count - 1, left = count; left > 0; i += Step, --left) {
            const std::uint32_t coming = cells[left > kAhead ? i + Step * kAhead : i];
            __builtin_prefetch(links + coming);
            (__builtin_prefetch(grids + coming), ...);
            visit(cells[i], cells[i] + steps[links[cells[i]]]);
        }
    }

    const Context* ctx_;
    const Domain* domain_;
    Grid<std::uint8_t> links_;
    FlowOrder order_;
    Buffer<std::uint32_t> cells_;
};

}  // namespace thalweg
