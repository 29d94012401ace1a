#pragma once

#include "tectonics/belts.hpp"

namespace thalweg {

/// A smooth field that is positive on land, which takes the wanted share of the frame. Ranges run out as
/// peninsulas, rifts and forelands open into gulfs, and the sea always reaches round the edge.
Grid<float> continent_field(const Context& ctx, const Frame& frame, const BeltFields& belts,
                            const ContinentParams& params, Seed seed);

}  // namespace thalweg
