// What a body does to the water, and what the water does to it.
#pragma once

#include <functional>

#include "environment/wave_cascade.hpp"

namespace thalweg::environment {

bool possible(const Body& body);

/// The height of the water column that `body` occupies (Colen & Kolomeisky 2021), and the head of its impact
/// while it falls through the surface. It is empty if the body is clear of `water`.
Patch pressure_of(const Body& body, const WaterPoint& water, double texel_m);

/// How a body lies in the water, summed over upright columns of its hull.
struct Immersion {
    double volume_m3 = 0;
    /// The area that the surface cuts.
    double waterplane_m2 = 0;
    /// Of the volume, forward and to the right.
    Vec2 moment_m4;
    Vec2 current_m_s;
};

Immersion immerse(const Body& body, const WaterSource& water, const std::function<float(Vec2)>& wave_m);
Buoyancy buoyancy_of(const Body& body, const Immersion& immersion);
/// One step of a body that has a density.
void float_on(Body& body, const Immersion& immersion, const WaterSource& water);

}  // namespace thalweg::environment
