#pragma once

#include "core/math.hpp"

namespace thalweg {

/// A position or direction in the world: x east, y south.
struct Vec2 {
    double x = 0;
    double y = 0;

    static Vec2 heading(double radians) { return {math::cos(radians), math::sin(radians)}; }

    Vec2 operator+(Vec2 other) const { return {x + other.x, y + other.y}; }
    Vec2 operator-(Vec2 other) const { return {x - other.x, y - other.y}; }
    Vec2 operator*(double scale) const { return {x * scale, y * scale}; }
    double dot(Vec2 other) const { return x * other.x + y * other.y; }
    double length() const { return math::hypot(x, y); }
    Vec2 unit() const { return *this * (1.0 / std::max(length(), 1e-300)); }
    /// A quarter turn clockwise on the map: to the right of someone walking along this.
    Vec2 right() const { return {-y, x}; }
    bool operator==(const Vec2&) const = default;
};

}  // namespace thalweg
