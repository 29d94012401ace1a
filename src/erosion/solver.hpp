#pragma once

#include <cstdint>

#include "core/hash.hpp"
#include "erosion/fluvial_params.hpp"
#include "erosion/forcing.hpp"

namespace thalweg {

/// Ground that erosion has finished with. Every land cell has a lower neighbour.
struct Landscape {
    /// Above sea level; 0 at sea.
    Grid<float> height_m;
    /// The land, uplift and erodibility of the last level, so with uplift scaled to the wanted peak.
    ForcingGrids forcing;
    /// Sediment that has filled subsiding ground; empty where none subsided.
    Grid<float> fill_m;
    /// Land cells times steps, summed over the levels.
    std::uint64_t cell_steps = 0;
};

/// Raises and erodes the land of `forcing`, ending on `frame`. `params.peak_m` that is not set counts as 0.
Landscape erode(const Context& ctx, const Frame& frame, const Forcing& forcing, const FluvialParams& params,
                Seed seed);

}  // namespace thalweg
