// A brush takes only convex faces, and a build zone's outline is neither convex nor free of holes.
#pragma once

#include <vector>

#include "Logic/import_file.hpp"

namespace thalweg::unreal {

/// An outline and its holes with fewer corners, nowhere more than `tolerance` from where they were. They
/// still do not cross.
std::vector<Ring> thinned(const std::vector<Ring>& rings, double tolerance);

/// Its north and south sides are level with the X axis. One of them may have no length.
struct Trapezoid {
    double north = 0;
    double south = 0;
    double north_west = 0;
    double north_east = 0;
    double south_west = 0;
    double south_east = 0;
};

/// Pieces that cover exactly what lies inside an odd number of `rings`, which must not cross.
std::vector<Trapezoid> cut_into_trapezoids(const std::vector<Ring>& rings);

/// Convex and flat. (b - a) x (c - a) of its first three corners points outwards, as Unreal expects.
using Face = std::vector<Vector>;

/// The closed solid over `rings`: an outline and then its holes, each running either way.
std::vector<Face> prism_faces(const std::vector<Ring>& rings, double bottom, double top);

}  // namespace thalweg::unreal
