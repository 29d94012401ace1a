#pragma once

#include "globe/drift.hpp"

namespace thalweg {

/// Bows the trenches of `map` into arcs, then traces every boundary and says what happens along it.
std::vector<BoundaryPoint> settle_boundaries(const Skeleton& skeleton, Seed seed, PlateMap& map);

}  // namespace thalweg
