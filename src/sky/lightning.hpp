// Strikes round the focus, and their thunder. Both run on real time.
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

struct Strike {
    /// As `Sky::real_s`.
    double time_s = 0;
    /// Where it meets the ground.
    Point3 position;
    /// From 1 to 4, 60 ms apart.
    std::int32_t strokes = 1;
    /// For the bolt's shape.
    std::uint32_t shape = 0;

    /// 1 at each stroke, decaying in 43 ms.
    double flash(double now_s) const;
    void keep(Keeper& keeper);
    bool operator==(const Strike&) const = default;
};

struct Thunder {
    Strike strike;
    /// When it reaches the focus.
    double time_s = 0;
    double distance_m = 0;
    /// 1 within 300 m, and falling with the distance from there.
    double loudness = 0;

    void keep(Keeper& keeper);
    bool operator==(const Thunder&) const = default;
};

inline double sound_speed_m_s(double temperature_c) {
    return 331.3 + 0.606 * temperature_c;
}

class Lightning {
public:
    struct Storm {
        double strikes_per_min = 0;
        double temperature_c = 20;
        Point3 focus;
    };

    /// With no footing, strikes land at `level_m`.
    Lightning(Seed seed, const Footing* footing, double level_m);

    void set_level(double level_m) { level_m_ = level_m; }

    /// It strikes in the next update. Throws InputError if too many are waiting or rolling.
    void script(Point3 position, int strokes);
    /// Covers the real microseconds from `from_us` up to `to_us`.
    void update(std::int64_t from_us, std::int64_t to_us, const Storm& storm);

    /// Of the last update, in order of time.
    const std::vector<Strike>& strikes() const { return strikes_; }
    const std::vector<Thunder>& thunder() const { return thunder_; }
    /// The strike that is brightest at this moment, if any still shines.
    std::optional<Strike> flashing(double now_s) const;

    void keep(Keeper& keeper);

private:
    Point3 target(Seed seed, Vec2 focus) const;

    Seed seed_;
    const Footing* footing_;
    double level_m_;
    std::vector<Strike> scripted_;
    /// Those whose sound is on its way, and those whose light has yet to fade.
    std::vector<Strike> rolling_;
    std::vector<Strike> shining_;
    std::vector<Strike> strikes_;
    std::vector<Thunder> thunder_;
};

}  // namespace thalweg::sky
