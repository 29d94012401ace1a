#pragma once

#include <cstdint>

#include "core/hash.hpp"
#include "erosion/fluvial_params.hpp"
#include "erosion/forcing.hpp"
#include "erosion/ladder.hpp"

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

/// Heights above the sea that a solve goes on from. Empty ones start it afresh.
struct SolvedGround {
    Frame frame;
    Grid<float> height_m;
};

/// The same on the caller's own `levels`, ending on the last. `start` lies on the first level's frame, or on
/// a coarser one that covers it.
Landscape erode_on(const Context& ctx, std::vector<Level> levels, const Forcing& forcing,
                   const FluvialParams& params, Seed seed, SolvedGround start);

}  // namespace thalweg
