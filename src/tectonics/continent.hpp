#pragma once

#include "tectonics/belts.hpp"

namespace thalweg {

/// Of the map.
struct LandShares {
    /// What is land while the rivers cut it, and what is left once part has drowned.
    double eroded, dry;
};

LandShares land_shares(const ContinentParams& params, Seed seed);

/// A smooth field that is positive on land, which takes the wanted share of the frame. Ranges run out as
/// peninsulas, rifts and forelands open into gulfs, and the sea always reaches round the edge.
Grid<float> continent_field(const Context& ctx, const Frame& frame, const BeltFields& belts,
                            const ContinentParams& params, Seed seed);

}  // namespace thalweg
