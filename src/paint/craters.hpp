// An impact is an event and not a rate, so a crater is stamped on finished ground. See docs/coast.md.
#pragma once

#include <vector>

#include "core/hash.hpp"
#include "core/regions.hpp"
#include "paint/legend.hpp"

namespace thalweg {

/// The closed hollow inside a crater's rim. Rivers end in it, and nothing may drain or fill it.
struct CraterBasin {
    /// The index of its lowest cell, which is its only pit: all its other cells drain there.
    std::size_t lowest = 0;
    /// That cell's height, in absolute metres.
    double floor_m = 0;
    /// Every cell that drains to `lowest`, north to south, then west to east.
    std::vector<Regions::Run> runs;
};

/// Turns each connected patch of a class with `crater` into one crater. Land that drained before still does,
/// to the sea or into a basin. A floor below the sea is flooded: it leaves `land`, and has no basin.
std::vector<CraterBasin> stamp_craters(const Context& ctx, const Frame& frame, const Legend& legend,
                                       const Grid<std::uint8_t>& classes, Mask& land, double sea_level_m,
                                       Seed seed, Grid<float>& height_m);

}  // namespace thalweg
