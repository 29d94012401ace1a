#pragma once

#include <cmath>

#include "core/vec2.hpp"

namespace thalweg {

/// A position or direction in the world: x east, y south, z up.
struct Point3 {
    double x = 0;
    double y = 0;
    double z = 0;

    Point3 operator+(Point3 other) const { return {x + other.x, y + other.y, z + other.z}; }
    Point3 operator-(Point3 other) const { return {x - other.x, y - other.y, z - other.z}; }
    Point3 operator*(double scale) const { return {x * scale, y * scale, z * scale}; }
    double dot(Point3 other) const { return x * other.x + y * other.y + z * other.z; }
    double length() const { return std::sqrt(dot(*this)); }
    Point3 unit() const { return *this * (1.0 / std::max(length(), 1e-300)); }
    /// Where it lies on the map.
    Vec2 flat() const { return {x, y}; }
    bool operator==(const Point3&) const = default;
};

}  // namespace thalweg
