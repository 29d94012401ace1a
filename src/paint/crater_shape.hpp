// The ground of one crater, on a window round its patch.
#pragma once

#include <vector>

#include "core/context.hpp"
#include "core/grid.hpp"
#include "core/hash.hpp"
#include "paint/legend.hpp"

namespace thalweg {

/// Raises a worn crater on `patch`, which has no holes and keeps off the frame's edge. Its debris spreads
/// over the `land` round it, and changes nothing from `border_m` out. Returns the middle cell of each floor:
/// one, unless a thin neck parts the patch, and none if it is too small to hold a crater. `height_m` is above
/// the sea, and 0 at sea.
std::vector<std::size_t> shape_crater(const Context& ctx, const Frame& frame, const Mask& patch,
                                      const Mask& land, double border_m, const Crater& crater, Seed seed,
                                      Grid<float>& height_m);

}  // namespace thalweg
