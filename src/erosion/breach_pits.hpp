#pragma once

#include "core/context.hpp"
#include "core/grid.hpp"

namespace thalweg {

/// What `breach_pits` did.
struct Breached {
    /// The depth taken off each cell, summed.
    double cut_m = 0;
    /// Pits that lie too near `lowest_m` for a channel to fall all the way, or are walled in.
    std::size_t left = 0;
};

/// Cuts a channel from each pit on land, over its lowest pass, to lower ground, the sea or the frame's edge.
/// Where pits are few it is far cheaper than `FlowTree::breach`, and needs no grid. Land stays above
/// `lowest_m`. Cells of `spared`, which may be empty, may be pits, and no channel crosses them.
Breached breach_pits(const Context& ctx, const Frame& frame, const Mask& land, const Mask& spared,
                     float lowest_m, Grid<float>& height_m);

}  // namespace thalweg
