#pragma once

#include "core/noise.hpp"
#include "core/parallel.hpp"
#include "erosion/flow_tree.hpp"
#include "water/lakes.hpp"
#include "water/network.hpp"

namespace thalweg::test {

struct RiverGround {
    Frame frame;
    double sea_level_m = 0;
    Mask land;
    Grid<float> height_m;
};

template <class Height>
RiverGround ground_of(const Frame& frame, double sea_level_m, const Height& height) {
    RiverGround ground{frame, sea_level_m, {}, make_grid({}, frame, [&](int x, int y) {
                           return static_cast<float>(height(frame.x_m(x), frame.y_m(y)));
                       })};
    ground.land = make_mask({}, frame, [&](std::size_t i) { return ground.height_m[i] > sea_level_m; });
    return ground;
}

/// Rough land that rises to the south at about `slope`, from a sea at 100 m along its north edge.
inline RiverGround rough_coast(double cell_m, double slope, bool wraps = false, int seed = 1) {
    const Frame frame{160, 140, cell_m, wraps};
    const Noise hills(Seed(seed), {40 * cell_m, 4, 0.5, frame.period_m()});
    return ground_of(frame, 100, [&](double x, double y) {
        return 100 + slope * (y - 15 * cell_m + 3 * cell_m * hills.at(x, y));
    });
}

inline Waters waters_of(const RiverGround& ground, double least_cells, const Context& ctx = {}) {
    const WaterParams params{.least_river_km2 = least_cells * math::square(ground.frame.cell_m) * 1e-6};
    return trace_rivers(ctx, ground.frame, params, ground.sea_level_m, ground.land, ground.height_m,
                        find_lakes(ctx, ground.frame, params, ground.land, ground.height_m));
}

/// A valley that falls to the north, with a round hollow 20 m deep at (800, 800) that has an island.
inline RiverGround valley_with_hollow() {
    return ground_of({161, 161, 10}, 0, [](double x, double y) {
        const double away = math::hypot(x - 800, y - 800);
        return 50 + 0.01 * y + 0.03 * std::abs(x - 800) - 20 * math::bump(away / 350) +
               40 * math::bump(away / 60);
    });
}

}  // namespace thalweg::test
