// The sun and the moon, the light that they give, and the exposure that suits it.
#pragma once

#include <array>

#include "core/point3.hpp"
#include "sky/clock.hpp"

namespace thalweg::sky {

/// Airglow and starlight (Jensen et al. 2001), which cloud never dims.
constexpr double kNightLux = 0.0005;
/// Linear Rec. 709 of luminance 1: a blue-green near the rods' peak at 507 nm.
constexpr std::array<double, 3> kNightLightColour{0.81, 1.033, 1.2329};

struct Body {
    /// A unit vector towards it: x east, y south, z up.
    Point3 direction{0, 0, 1};
    /// Of its centre, without refraction.
    double altitude_deg = 90;
    /// Clockwise from true north.
    double azimuth_deg = 0;
    double declination_deg = 0;
    /// On level ground under a clear sky, with the skylight that it makes.
    double lux = 0;
    /// Of the beam alone, on a surface that faces it. It is 0 below -0.5°.
    double direct_lux = 0;

    bool operator==(const Body&) const = default;
};

struct Heavens {
    Body sun;
    Body moon;
    /// 0 at new moon, 0.25 at first quarter, 0.5 at full.
    double moon_phase = 0;
    double moon_lit = 0;
    /// How far the stars have turned: the right ascension that is due south.
    double sidereal_deg = 0;

    /// What lights the clouds and casts their shadows: the moon, once the sun is 4° down.
    const Body& cloud_light() const { return sun.altitude_deg > -4 ? sun : moon; }
    /// On level ground, under cloud that lets `transmittance` of the beam through (Kasten & Czeplak 1980).
    double illuminance_lux(double transmittance) const {
        return (sun.lux + moon.lux) * (0.25 + 0.75 * transmittance) + kNightLux;
    }
    bool operator==(const Heavens&) const = default;
};

/// By the short series of Meeus (1998): the sun to about 0.01° and the moon to about 0.3°.
Heavens heavens_at(GameTime time, const Location& location);
/// The sun alone, at a third of the cost.
Body sun_at(GameTime time, const Location& location);
/// `Body::lux` of a sun at that altitude, twilight included.
double sun_lux(double altitude_deg);

/// Metered from illuminance, never from a picture, so that albedo and lamps cannot move it (Patry 2021).
struct Exposure {
    /// Turns cd/m² into the tone mapper's input.
    double factor = 1;

    /// By the eye's threshold (Ward Larson et al. 1997), which keeps the night dark.
    static Exposure metered(double illuminance_lux);
    static Exposure of_ev100(double ev100);
    double ev100() const;

    double display_value(double luminance_cd_m2) const { return luminance_cd_m2 * factor; }
    double luminance_for_display(double value) const { return value / factor; }
    /// The flux of a lamp that shows a surface of `albedo` at `value`.
    double light_intensity_lm(double value, double distance_m, double albedo) const {
        return 4 * math::square(math::kPi * distance_m) * luminance_for_display(value) / albedo;
    }
};

/// Of a point or spot lamp, on a surface that faces it.
inline double light_illuminance_lux(double flux_lm, double distance_m) {
    return flux_lm / (4 * math::kPi * distance_m * distance_m);
}

}  // namespace thalweg::sky
