#include "erosion/flow_tree.hpp"

#include "erosion/passes.hpp"
#include "erosion/routing.hpp"
#include "erosion/tree_order.hpp"

namespace thalweg {
namespace {

/// Written by every thread, so that the page faults are shared out rather than taken in a sweep.
Grid<std::uint32_t> zeros(const Context& ctx, const Frame& frame) {
    return make_grid(ctx, frame, [](int /*x*/, int /*y*/) { return 0U; });
}

}  // namespace

FlowTree::FlowTree(const Context& ctx, const Domain& domain, const Grid<float>& height_m)
    : ctx_(&ctx),
      domain_(&domain),
      links_(domain.frame(), kOutlet),
      order_(ctx, domain),
      cells_(order_.capacity()) {
    const Frame& frame = domain.frame();
    std::vector<std::vector<std::uint32_t>> pits(frame.height);
    const auto link_and_find_pits = [&](int y) {
        link_row(ctx.simd, domain, height_m, y, links_);
        const std::uint8_t* link = links_.row(y);
        const std::uint8_t* inside = domain.inside().row(y);
        const Domain::Span span = domain.span(y);
        for (int x = span.first; x < span.end; ++x) {
            if (link[x] == kOutlet && inside[x] != 0) pits[y].push_back(y * frame.width + x);
        }
    };
    order_tree(ctx, domain, links_, link_and_find_pits, order_, cells_.data());

    // Hollow 0 is all that already drains.
    Grid<std::uint32_t> hollow = zeros(ctx, frame);
    std::uint32_t hollows = 1;
    for (const auto& row : pits) {
        for (const std::uint32_t pit : row) hollow[pit] = hollows++;
    }
    if (hollows == 1) return;
    upstream([&](std::uint32_t cell, std::uint32_t below) { hollow[cell] = hollow[below]; }, hollow);

    const std::vector<Spill> spills = find_spills(ctx, domain, height_m, hollow, hollows);
    const auto reverse_path = [&](Spill spill) {
        while (true) {
            const int old_direction = direction(spill.cell);
            const std::uint32_t next = receiver(spill.cell);
            links_[spill.cell] = domain.link(static_cast<int>(spill.cell % frame.width), spill.direction);
            if (old_direction == kOutlet) return;
            spill = {next, opposite(old_direction)};
        }
    };
    parallel_bands(
        ctx, static_cast<int>(spills.size()),
        [&](int first, int end) {
            std::for_each(spills.begin() + first, spills.begin() + end, reverse_path);
        },
        4096);
    order_tree(
        ctx, domain, links_, [](int /*y*/) {}, order_, cells_.data());
}

Grid<std::uint32_t> FlowTree::cells_drained() const {
    Grid<std::uint32_t> cells = zeros(*ctx_, domain_->frame());
    downstream([&](std::uint32_t cell, std::uint32_t below) { cells[below] += ++cells[cell]; }, cells);
    return cells;
}

void FlowTree::fill(Grid<float>& height_m) const {
    upstream(
        [&](std::uint32_t cell, std::uint32_t below) {
            height_m[cell] = std::max(height_m[cell], height_m[below] + least_rise(height_m[below]));
        },
        height_m);
}

void FlowTree::breach(Grid<float>& height_m, float least_slope) const {
    const Mask& inside = domain_->inside();
    const float fall_m = least_slope * static_cast<float>(domain_->frame().cell_m);
    downstream(
        [&](std::uint32_t cell, std::uint32_t below) {
            if (inside[below] == 0) return;
            // Near the sea the fall tapers, so that it never digs below it.
            const float from_m = height_m[cell];
            const float least_fall_m =
                2 * least_rise(from_m) + std::min(fall_m, 0.05F * std::max(from_m, 0.0F));
            height_m[below] = std::min(height_m[below], from_m - least_fall_m);
        },
        height_m, inside);
    fill(height_m);
}

}  // namespace thalweg
