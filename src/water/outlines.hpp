// From samples to polygons, and back.
#pragma once

#include <functional>
#include <span>

#include "core/regions.hpp"
#include "water/polygon.hpp"

namespace thalweg {

/// A smooth, valid polygon for each of `regions.regions`, in that order. It holds the region's samples and no
/// others. A region that rings a cylinder is cut at the seam, and its largest piece is kept.
std::vector<Polygon> outline_regions(const Context& ctx, const Frame& frame, const Regions& regions);

/// The same for the runs of one region. Where `inward(x, y)` is given, and is positive at a sample inside and
/// negative at its neighbour outside, the outline passes between them where it is zero.
Polygon outline_region(const Frame& frame, std::span<const Regions::Run> runs,
                       const std::function<float(int, int)>& inward = {});

/// The runs of each region.
std::vector<std::vector<Regions::Run>> runs_by_region(const Regions& regions);

bool encloses(const Ring& ring, Vec2 point);

/// The samples of `frame` inside `polygon`, north to south, as runs of `region`.
std::vector<Regions::Run> runs_inside(const Frame& frame, const Polygon& polygon, int region = 0);

}  // namespace thalweg
