#pragma once

#include <cstdint>

#include "core/context.hpp"
#include "core/grid.hpp"
#include "erosion/direction.hpp"

namespace thalweg {

/// Where the water goes on finished ground, with one receiver a cell. It crosses a closed hollow by its
/// lowest pass, so every path ends at the sea or the frame's edge, but it may climb on the way.
struct Drainage {
    /// An index into `kStepX` and `kStepY`; `kOutlet` at sea and on the edge.
    Grid<std::uint8_t> direction;
    /// The ground that drains through each cell, itself included. At an outlet, what arrives there.
    Grid<float> area_m2;
    /// The index of the outlet that each cell drains to.
    Grid<std::uint32_t> basin;
    /// The heights with every hollow filled to its spill level: they never climb along `direction`.
    Grid<float> filled_m;
};

Drainage trace_drainage(const Context& ctx, const Frame& frame, const Grid<float>& height_m,
                        const Mask& land);

}  // namespace thalweg
