// Small made-up coasts, and a way to shape them.
#pragma once

#include <functional>

#include "coast/coast.hpp"
#include "core/math.hpp"
#include "core/parallel.hpp"

namespace thalweg::test {

/// Metres above the sea at a world position.
using Relief = std::function<double(double x_m, double y_m)>;

struct Shores {
    Shores(const Frame& on, const Relief& relief, double level_m = 0)
        : frame(on),
          sea_level_m(level_m),
          height_m(make_grid(
              {}, on,
              [&](int x, int y) { return static_cast<float>(level_m + relief(on.x_m(x), on.y_m(y))); })),
          land(make_mask({}, on, [&](std::size_t i) { return height_m[i] > level_m; })) {}

    Shores& shape(const CoastParams& params = {}, const Context& ctx = {}) {
        coast = shape_coast(ctx,
                            {.frame = frame,
                             .sea_level_m = sea_level_m,
                             .height_m = height_m,
                             .land = land,
                             .erodibility = erodibility.empty() ? nullptr : &erodibility,
                             .sediment_m = &sediment_m,
                             .painted = painted.depth_m.empty() ? nullptr : &painted},
                            params);
        return *this;
    }

    float at(double x_m, double y_m) const {
        return height_m(static_cast<int>(x_m / frame.cell_m), static_cast<int>(y_m / frame.cell_m));
    }
    /// Where the land ends, going south along a column from the north edge.
    double waterline_m(double x_m) const {
        const auto x = static_cast<int>(x_m / frame.cell_m);
        int y = 0;
        while (y + 2 < frame.height && land(x, y + 1) != 0) ++y;
        return frame.y_m(y + (height_m(x, y) - sea_level_m) / (height_m(x, y) - height_m(x, y + 1)));
    }

    Frame frame;
    double sea_level_m;
    Grid<float> height_m;
    Mask land;
    Grid<float> erodibility, sediment_m;
    PaintedFloor painted;
    Coast coast;
};

/// On a map 4 km a side: high in the west and low in the east, with bays, spurs and valleys.
inline double island(double x_m, double y_m) {
    const double x = x_m - 2000;
    const double y = y_m - 2000;
    const double angle = math::atan2(y, x);
    const double inland_m =
        1250 + 230 * math::sin(3 * angle + 1) + 70 * math::sin(8 * angle) - math::hypot(x, y);
    const double slope = math::lerp(0.4, 0.03, math::smoothstep(-900.0, 500.0, x));
    return inland_m * slope * (1 + 0.2 * math::sin(x / 70) * math::sin(y / 90));
}

/// Land north of y = 1500 m, rising at `slope`.
inline Relief straight(double slope) {
    return [slope](double, double y_m) { return (1500 - y_m) * slope; };
}

/// No surf and no rivers: just the sea floor.
inline CoastParams calm() {
    return {.surf_reach_m = 0, .river_m3_per_km2 = 0};
}

}  // namespace thalweg::test
