#pragma once

#include "core/math.hpp"

namespace thalweg {

/// A direction from the planet's centre, or a vector along its surface: x points to latitude and longitude
/// 0, y to 90 degrees east and z to the north pole.
struct Vec3 {
    float x = 0;
    float y = 0;
    float z = 0;

    static Vec3 towards(double latitude_deg, double longitude_deg) {
        const double latitude = math::radians(latitude_deg);
        const double longitude = math::radians(longitude_deg);
        return {static_cast<float>(math::cos(latitude) * math::cos(longitude)),
                static_cast<float>(math::cos(latitude) * math::sin(longitude)),
                static_cast<float>(math::sin(latitude))};
    }
    double latitude_deg() const { return math::degrees(math::atan2(z, math::hypot<double>(x, y))); }
    double longitude_deg() const { return math::degrees(math::atan2(y, x)); }

    Vec3 operator+(Vec3 other) const { return {x + other.x, y + other.y, z + other.z}; }
    Vec3 operator-(Vec3 other) const { return {x - other.x, y - other.y, z - other.z}; }
    Vec3 operator*(float scale) const { return {x * scale, y * scale, z * scale}; }
    float dot(Vec3 other) const { return x * other.x + y * other.y + z * other.z; }
    Vec3 cross(Vec3 other) const {
        return {y * other.z - z * other.y, z * other.x - x * other.z, x * other.y - y * other.x};
    }
    float length() const { return std::sqrt(dot(*this)); }
    Vec3 unit() const { return *this * (1.0F / std::max(length(), 1e-20F)); }
    /// The part of this that lies along the surface at the direction `up`.
    Vec3 level_at(Vec3 up) const { return *this - up * dot(up); }
};

}  // namespace thalweg
