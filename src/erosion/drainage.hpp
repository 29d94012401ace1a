#pragma once

#include <cstdint>

#include "core/context.hpp"
#include "core/grid.hpp"
#include "erosion/direction.hpp"

namespace thalweg {

class FlowTree;

/// The grids of a `Drainage`, borrowed from wherever they are kept.
struct DrainageView {
    const Grid<std::uint8_t>& direction;
    const Grid<float>& area_m2;
    const Grid<float>& filled_m;
};

/// Where the water goes on finished ground, with one receiver a cell. It crosses a closed hollow by its
/// lowest pass, so every path ends at the sea or the frame's edge, but it may climb on the way.
struct Drainage {
    /// An index into `kStepX` and `kStepY`; `kOutlet` at sea and on the edge.
    Grid<std::uint8_t> direction;
    /// The ground that drains through each cell, itself included. At an outlet, what arrives there.
    Grid<float> area_m2;
    /// The heights with every hollow filled to its spill level: they never climb along `direction`.
    Grid<float> filled_m;

    operator DrainageView() const { return {direction, area_m2, filled_m}; }
};

Drainage trace_drainage(const Context& ctx, const Frame& frame, const Grid<float>& height_m,
                        const Mask& land);

/// The same along a tree that is already built, but without `area_m2`.
Drainage paths_of(const Context& ctx, const FlowTree& tree, const Grid<float>& height_m);

}  // namespace thalweg
