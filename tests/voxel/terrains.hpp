#pragma once

#include <functional>

#include "core/math.hpp"
#include "voxel/live_land.hpp"

namespace thalweg::voxel::test {

/// A square world of grass over any heights, with the sea at 0.
class Terrain : public Footing {
public:
    Terrain(int side_m, std::function<double(double, double)> height_m, bool wraps = false)
        : height_m_(std::move(height_m)) {
        settings_.seed = 5;
        settings_.base = {wraps ? side_m : side_m + 1, side_m + 1, 1, wraps};
    }

    const ChunkSettings& settings() const override { return settings_; }
    VoxelColumn column(int x_m, int y_m) const override {
        VoxelColumn found;
        found.height_m = static_cast<float>(height_m_(settings_.base.column(x_m), settings_.base.row(y_m)));
        found.soil_m = 2;
        if (found.height_m < 0) found.water_m = 0;
        return found;
    }
    /// As if the shore sloped by 1 in 4.
    Site site(Vec2 place) const override {
        Site found;
        found.sea =
            static_cast<std::int16_t>(std::clamp(4.0F * height_m(place), -200.0F, 200.0F) * Site::kSeaSteps);
        found.exposure = 200;
        return found;
    }

private:
    ChunkSettings settings_;
    std::function<double(double, double)> height_m_;
};

/// From -1 to 1, with a period of 4.
inline double zigzag(double t) {
    return std::abs(t - 4 * std::floor(t / 4) - 2) - 1;
}

/// A valley down x = 124 in a hillside, which meets a plain at y = 150.
inline double valley(double x, double y) {
    const double hill_m = std::max(0.0, 150 - y);
    return 20 - 0.01 * y + hill_m * (0.35 + 0.003 * std::abs(x - 124));
}

inline double hills(double x, double y) {
    return 40 + 14 * zigzag(x / 37 + y / 91) + 9 * zigzag(y / 23 - x / 71) +
           zigzag(x / 3.3) * zigzag(y / 4.1);
}

inline Edit sphere(Action action, Point3 centre_m, double radius_m, Policy policy = Policy::protect) {
    return {.action = action,
            .policy = policy,
            .material = Material::clay,
            .centre_m = centre_m,
            .radius_m = radius_m};
}

inline Point3 on(const Ground& ground, double x, double y, double above_m = 0) {
    return {x, y, ground.height_m({x, y}) + above_m};
}

inline void run(LiveLand& land, int beats, const Forces& forces = {10, 0}) {
    for (int k = 0; k < beats; ++k) land.beat(forces);
}

}  // namespace thalweg::voxel::test
