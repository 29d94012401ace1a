#pragma once

#include <vector>

#include "core/vec2.hpp"
#include "erosion/flow_tree.hpp"

namespace thalweg {

struct StreamPoint {
    /// On a cylinder a stream runs on past the seam rather than jumping back.
    Vec2 at_m;
    float area_km2 = 0;
    /// The cell that it was traced through.
    std::uint32_t cell = 0;
    /// The mean over its area, where that is not the same everywhere; else 0.
    float runoff_mm_yr = 0;
};

/// A watercourse from its mouth up its largest branches to a source. The first point is on the stream that
/// it joins, or at an outlet.
struct Stream {
    std::vector<StreamPoint> points;
    /// The stream that this one joins, which comes earlier in the list; -1 at an outlet.
    int parent = -1;
    /// The parent's point at the confluence.
    int joins_at = 0;
};

/// Every stream that drains at least `least_km2`, as lines from cell to cell.
std::vector<Stream> trace_streams(const Context& ctx, const FlowTree& tree, double least_km2);
/// The same, given `tree.cells_drained()`.
std::vector<Stream> trace_streams(const Context& ctx, const FlowTree& tree, const Grid<std::uint32_t>& cells,
                                  double least_km2);

/// Takes the grid's steps out of the lines, by smoothing over about `points` points. Confluences stay joined.
void smooth_streams(const Context& ctx, double points, std::vector<Stream>& streams);

/// After their parents have moved, bends the last `reach_m` of the tributaries to meet them again.
void rejoin_streams(double reach_m, std::vector<Stream>& streams);

/// Bank to bank. It grows with the root of discharge (Leopold & Maddock 1953).
inline float channel_width_m(float area_km2) {
    return 4.0F * std::sqrt(area_km2);
}

}  // namespace thalweg
