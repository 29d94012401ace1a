// Rivers, lakes and build zones, cut to a window and moved into its coordinates.
#pragma once

#include <vector>

#include "surface/build_zones.hpp"
#include "water/waters.hpp"

namespace thalweg {

struct WindowCut {
    /// World metres.
    Vec2 north_west_m;
    Vec2 extent_m;
    /// The distance east at which the world repeats; 0 where it is flat.
    double period_m = 0;
};

/// The separate parts of `polygon` that lie in the window, each with its holes.
std::vector<Polygon> cut_polygon(const WindowCut& window, const Polygon& polygon);

/// Each part is a reach or lake of its own, and all are numbered afresh. A reach that leaves ends at the
/// edge.
Waters cut_waters(const WindowCut& window, const Waters& waters);

/// Adds the parts of `zone` to `zones`. Each has its own area, and the whole zone's means.
void cut_build_zone(const WindowCut& window, const BuildZone& zone, std::vector<BuildZone>& zones);

}  // namespace thalweg
