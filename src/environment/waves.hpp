// Ripples, wakes and foam round the focus, and the bodies that make them. See docs/snow-and-water.md.
#pragma once

#include <memory>
#include <span>

#include "core/keeper.hpp"
#include "environment/water_source.hpp"

namespace thalweg::environment {

struct WaveSettings {
    /// Texels along a side of each cascade: a multiple of 16, from 64 to 1024.
    int side = 256;
    /// Of the finest cascade, from 0.04 to 2. Each of the others is four times as coarse as the last.
    double texel_m = 0.1;

    bool operator==(const WaveSettings&) const = default;
};

/// An ellipsoid.
struct Body {
    Point3 position;
    Point3 velocity_m_s;
    /// Forward, to the right and up: each from 0.005 to 200.
    Point3 radii_m{0.5, 0.5, 0.5};
    /// Radians clockwise on the map, from east to forward.
    double heading = 0;
    /// Rise over run, towards the bow and towards the right.
    Vec2 tilt;
    /// The library moves a body that has a density, from 10 to 25 000: it falls, floats, drifts and runs
    /// aground. At 0 the host moves it, and between the host's calls it keeps its velocity.
    double density_kg_m3 = 0;
    /// While it is afloat, a body that the library moves steers and drives for this velocity through the
    /// water.
    std::optional<Vec2> drive_m_s;

    void keep(Keeper& keeper) {
        keeper(position, velocity_m_s, radii_m, heading, tilt, density_kg_m3, drive_m_s);
    }
    bool operator==(const Body&) const = default;
};

/// What the water does to a body.
struct Buoyancy {
    /// Lift, and drag against the current.
    Point3 force_n;
    /// The moments that raise the bow and the right side.
    Vec2 moment_n_m;
    double submerged_m3 = 0;

    void keep(Keeper& keeper) { keeper(force_n, moment_n_m, submerged_m3); }
    bool operator==(const Buoyancy&) const = default;
};

/// It holds until the next call that changes the waves.
struct CascadeView {
    /// Where texel (0, 0) lies.
    Vec2 origin;
    double texel_m = 0;
    int side = 0;
    /// All is 0 while it is idle.
    bool idle = true;
    /// Rows are `stride` apart. The surface is the sum of the cascades, each bilinear and faded to nothing
    /// over its outer `Waves::kFadeTexels`.
    const float* height_m = nullptr;
    /// From 0 to 1.
    const float* foam = nullptr;
    std::size_t stride = 0;
};

/// Queries give no value outside the widest cascade, and may run on any threads between updates. Bad
/// arguments throw InputError and change nothing.
class Waves {
public:
    static constexpr int kCascades = 3;
    static constexpr int kFadeTexels = 16;
    static constexpr double kStepS = 1.0 / 60;

    explicit Waves(const WaveSettings& settings = {}, Simd simd = best_simd_level());
    Waves(Waves&&) noexcept;
    Waves& operator=(Waves&&) noexcept;
    ~Waves();

    const WaveSettings& settings() const;

    /// Through `seconds` of real time, in whole steps. Of a longer wait it runs a quarter of a second.
    void advance(const WaterSource& water, Vec2 focus, double seconds);

    /// Gives an id, which is never 0 and never used again.
    std::uint32_t add_body(const Body& body);
    /// These give whether there was one.
    bool set_body(std::uint32_t id, const Body& body);
    bool remove_body(std::uint32_t id);
    std::optional<Body> body(std::uint32_t id) const;
    /// In the order that they were added.
    std::vector<std::uint32_t> body_ids() const;
    /// At the last step, leaving out the hollow that the body itself presses.
    std::optional<Buoyancy> buoyancy(std::uint32_t id) const;
    /// On a body that was never added, and so makes no waves.
    Buoyancy buoyancy(const WaterSource& water, const Body& body) const;

    /// Above the calm water. 0 on dry land.
    std::optional<float> height_m(Vec2 place) const;
    std::optional<float> foam(Vec2 place) const;
    /// 0 is the finest.
    CascadeView cascade(int index) const;

    /// A restore takes its settings from the save.
    void keep(Keeper& keeper);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace thalweg::environment
