#include "stats/terrain.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

#include "core/filters.hpp"
#include "core/math.hpp"
#include "stats/statistics.hpp"

namespace thalweg {

void surface_row(const Ground& ground, int y, std::span<float> surface_m) {
    const auto sea_level_m = static_cast<float>(ground.sea_level_m);
    const float* height_m = ground.height_m.row(y);
    std::transform(height_m, height_m + ground.frame.width, ground.land.row(y), surface_m.begin(),
                   [=](float height, std::uint8_t land) { return land != 0 ? height : sea_level_m; });
}

void squared_gradient_row(const Ground& ground, int y, std::span<float> squares) {
    const Frame& frame = ground.frame;
    const auto per_metre = static_cast<float>(1.0 / frame.cell_m);
    // The mean rise of the steps on either side that end on land.
    const auto gradient = [=](float before_m, bool has_before, float here_m, float after_m, bool has_after) {
        const float rise_m = (has_after ? after_m : here_m) - (has_before ? before_m : here_m);
        return rise_m * (has_before ? per_metre * (has_after ? 0.5F : 1.0F) : per_metre);
    };
    const std::vector<std::uint8_t> outside(frame.width);
    const std::uint8_t* land = ground.land.row(y);
    const std::uint8_t* north_land = y > 0 ? ground.land.row(y - 1) : outside.data();
    const std::uint8_t* south_land = y + 1 < frame.height ? ground.land.row(y + 1) : outside.data();
    const float* here = ground.height_m.row(y);
    const float* north = ground.height_m.row(frame.row(y - 1));
    const float* south = ground.height_m.row(frame.row(y + 1));
    const auto at = [&](int west, bool has_west, int x, int east, bool has_east) {
        const float square =
            math::square(gradient(here[west], has_west, here[x], here[east], has_east)) +
            math::square(gradient(north[x], north_land[x] != 0, here[x], south[x], south_land[x] != 0));
        return land[x] != 0 ? square : 0.0F;
    };
    for (int x = 1; x < frame.width - 1; ++x)
        squares[x] = at(x - 1, land[x - 1] != 0, x, x + 1, land[x + 1] != 0);
    for (const int x : {0, frame.width - 1}) {
        const int west = frame.column(x - 1);
        const int east = frame.column(x + 1);
        squares[x] = at(west, west != x && land[west] != 0, x, east, east != x && land[east] != 0);
    }
}

double slope_deg(double squared_gradient) {
    return math::degrees(math::atan(std::sqrt(squared_gradient)));
}

int relief_radius(const Frame& frame) {
    const double widest = std::max({frame.width, frame.height, 1});
    return static_cast<int>(std::clamp(std::round(kReliefWindowM / 2.0 / frame.cell_m), 1.0, widest));
}

Grid<float> local_relief_m(const Context& ctx, const Frame& frame, const Grid<float>& surface_m) {
    Grid<float> relief_m = sliding_max(ctx, frame, surface_m, relief_radius(frame));
    const Grid<float> lowest_m = sliding_min(ctx, frame, surface_m, relief_radius(frame));
    std::transform(relief_m.begin(), relief_m.end(), lowest_m.begin(), relief_m.begin(), std::minus());
    return relief_m;
}

}  // namespace thalweg
