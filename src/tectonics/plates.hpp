#pragma once

#include <vector>

#include "core/hash.hpp"
#include "core/vec2.hpp"
#include "tectonics/plate_params.hpp"

namespace thalweg {

enum class BoundaryKind { convergent, divergent, transform };

/// Where two plates meet. It is straight here; ranges and faults bend it.
struct Boundary {
    Vec2 from_m;
    Vec2 to_m;
    /// Negative where the plates part.
    double closing_cm_yr = 0;
    /// Positive where the far side moves to the right.
    double sliding_cm_yr = 0;

    BoundaryKind kind() const;
    double length_m() const { return (to_m - from_m).length(); }
    Vec2 along() const { return (to_m - from_m).unit(); }
    Vec2 at(double share) const { return from_m + (to_m - from_m) * share; }
};

/// The boundaries of moving Voronoi plates within the disc that an island on a square of `side_m` can cover.
/// Of several arrangements it takes the one with the most to show, so that every seed has a range.
std::vector<Boundary> plate_boundaries(double side_m, const PlateParams& params, Seed seed);

}  // namespace thalweg
