#pragma once

#include <cmath>
#include <vector>

#include "core/vec2.hpp"

namespace thalweg {

/// The nearest whole number of `1 / per_unit`, as the double that its decimal text reads back to.
inline double quantised(double value, double per_unit) {
    return static_cast<double>(std::llround(value * per_unit)) / per_unit;
}
inline double whole_cm(double metres) {
    return quantised(metres, 100);
}
inline Vec2 whole_cm(Vec2 at_m) {
    return {whole_cm(at_m.x), whole_cm(at_m.y)};
}

/// World metres, in whole centimetres. The last point joins the first and does not repeat it.
using Ring = std::vector<Vec2>;

/// The outer ring, anticlockwise on the map, and then its holes, clockwise. On a cylinder it runs on past
/// the seam rather than jumping back.
struct Polygon {
    std::vector<Ring> rings;

    bool operator==(const Polygon&) const = default;
};

/// Positive if the ring runs anticlockwise on the map.
inline double signed_area_m2(const Ring& ring) {
    double twice = 0;
    for (std::size_t i = 2; i < ring.size(); ++i)
        twice += (ring[i] - ring[0]).right().dot(ring[i - 1] - ring[0]);
    return twice / 2;
}

inline double area_m2(const Polygon& polygon) {
    double area = 0;
    for (const Ring& ring : polygon.rings) area += signed_area_m2(ring);
    return area;
}

}  // namespace thalweg
