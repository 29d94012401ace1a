// The wind round the focus: a logarithmic profile, bent by the ground and by solids, with gusts that travel
// downwind on real time.
#pragma once

#include <optional>
#include <vector>

#include "core/hash.hpp"
#include "core/point3.hpp"

namespace thalweg {
class Footing;
class Keeper;
}  // namespace thalweg

namespace thalweg::sky {

constexpr double kGrassRoughnessM = 0.03;
/// Of snow and sand.
constexpr double kSmoothRoughnessM = 0.001;

/// What stands on the ground, as the wind feels it. A wind query calls `inside` three times and `roughness_m`
/// once, on the caller's thread, so both must be quick.
class Solids {
public:
    virtual ~Solids() = default;
    virtual bool inside(Point3 point) const = 0;
    virtual double roughness_m(Vec2 /*place*/) const { return kGrassRoughnessM; }
};

struct GustParams {
    /// Their standard deviation over the mean wind, 0 to 0.5.
    double strength = 0.2;
    /// From one front to the next, on average.
    double width_m = 100;
    /// How fast the fronts travel. By default, with the wind at 10 m.
    std::optional<double> speed_m_s;

    /// Throws InputError for a member out of range.
    void check() const;
    void keep(Keeper& keeper);
    bool operator==(const GustParams&) const = default;
};

class Wind {
public:
    /// It has a value this far from the focus along each axis, and a little further.
    static constexpr double kReachM = 1024;

    /// Either may be null: the ground is then level, at `level_m`.
    Wind(Seed seed, const GustParams& gusts, const Footing* footing, const Solids* solids, double level_m);

    void set_solids(const Solids* solids) { solids_ = solids; }
    void set_level(double level_m) { level_m_ = level_m; }
    /// `mean_m_s` is the weather's, at 10 m.
    void follow(Vec2 mean_m_s, Vec2 focus);
    /// Carries the gusts downwind.
    void blow(double real_s);

    /// Nothing outside the window.
    std::optional<Point3> at(Point3 point) const;
    /// The same where the caller knows the ground's height, which saves looking it up.
    std::optional<Point3> at(Point3 point, double ground_m) const;

    void keep(Keeper& keeper);

private:
    struct Relief {
        /// How far the ground stands above that round it, and its rise to the east and to the south.
        float crest_m, rise_x, rise_y;
    };

    bool covers(Point3 point) const;
    void survey();
    /// Moves the focus through the gusts' pattern: along the wind, and across it.
    void shift(Vec2 metres);

    GustParams gusts_;
    const Footing* footing_;
    const Solids* solids_;
    double level_m_;

    double speed_m_s_ = 0;
    Vec2 heading_{1, 0};
    /// The gusts turn with the wind about this point, which has the place `phase_` in their pattern.
    Vec2 focus_;
    Vec2 phase_;

    /// It follows from the focus alone, so it is not saved.
    Vec2 corner_;
    std::vector<Relief> relief_;
};

}  // namespace thalweg::sky
