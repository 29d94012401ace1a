#include "sky/conditions.hpp"

namespace thalweg::sky {

double sand_flux_kg_m_s(double wind_m_s, double wetness, double snow_depth_m) {
    constexpr double kAirOverGravity = 1.225 / 9.81;
    // 0.4 / ln(10 m / 1 mm): the friction velocity for each m/s at 10 m over sand.
    constexpr double kFriction = 0.04342944819;
    const double friction_m_s = kFriction * wind_m_s;
    const double threshold_m_s = 0.25 * (1 + 4 * wetness);
    if (friction_m_s <= threshold_m_s) return 0;
    const double loose = math::smoothstep(0.9, 0.5, wetness) * math::smoothstep(0.01, 0.0, snow_depth_m);
    return loose * 1.8 * kAirOverGravity * friction_m_s *
           (math::square(friction_m_s) - math::square(threshold_m_s));
}

}  // namespace thalweg::sky
