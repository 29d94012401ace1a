#pragma once

#include <cstdint>
#include <vector>

#include "core/context.hpp"
#include "core/grid.hpp"

namespace thalweg {

/// The connected pieces of a mask, as runs of cells along rows.
struct Regions {
    struct Run {
        int y;
        /// Columns [first, end).
        int first, end;
        int region;
    };
    struct Region {
        std::uint64_t cells = 0;
        bool on_edge = false;
    };

    /// North to south, then west to east.
    std::vector<Run> runs;
    /// In the order of their first runs.
    std::vector<Region> regions;
};

/// The regions where `mask` is `value`. Cells that meet at a corner are connected, as are those that meet
/// across a cylinder's seam.
Regions find_regions(const Context& ctx, const Frame& frame, const Mask& mask, std::uint8_t value);

/// Flips the regions of `value` that are smaller than `least_m2` and do not reach the frame's edge.
void remove_small_regions(const Context& ctx, const Frame& frame, std::uint8_t value, double least_m2,
                          Mask& mask);

}  // namespace thalweg
