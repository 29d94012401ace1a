// How far a load sinks into snow and soft ground (Bekker 1969).
#pragma once

#include <cstdint>

#include "chunk/kinds.hpp"
#include "core/point3.hpp"

namespace thalweg::environment {

/// What lies at one place.
struct Underfoot {
    /// Under any snow.
    double height_m = 0;
    Material material = Material::soil;
    /// How deep the material is. No more than 0.3 m of it gives way.
    float loose_m = 0.3F;
    /// From 0 to 1.
    float wetness = 0;
    float snow_kg_m3 = 100;
};

/// A foot, a wheel or a runner, where it is now.
struct Imprint {
    enum class Shape : std::uint8_t { ellipse, box };
    static constexpr double kLargestM = 8;

    /// The host's number for it. Presses with one id are joined up, while it stays on the ground.
    std::uint32_t id = 0;
    /// The middle of its underside.
    Point3 place_m;
    /// Of its length, in radians clockwise from east.
    double heading = 0;
    Shape shape = Shape::ellipse;
    double length_m = 0.27;
    double width_m = 0.10;
    double load_n = 785;
};

/// Snow packs no tighter.
constexpr float kPackedKgM3 = 500;

double area_m2(const Imprint& imprint);

struct Sinking {
    float snow_m = 0;
    float ground_m = 0;
    /// The share of what was pressed down that rises round it.
    float rim_share = 0;
    float repose = 0;
};

Sinking sinking_of(const Imprint& imprint, const Underfoot& ground, float snow_m);

}  // namespace thalweg::environment
