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
    const auto surface = [&](int row) {
        std::vector<float> surface_m(frame.width);
        surface_row(ground, frame.row(row), surface_m);
        return surface_m;
    };
    const std::vector<float> north = surface(y - 1);
    const std::vector<float> here = surface(y);
    const std::vector<float> south = surface(y + 1);

    const auto per_metre = [&](int cells) {
        return static_cast<float>(1.0 / (std::max(cells, 1) * frame.cell_m));
    };
    const float scale_y = per_metre(frame.row(y + 1) - frame.row(y - 1));
    const auto at = [&](int west, int x, int east, float scale_x) {
        return math::square((here[east] - here[west]) * scale_x) +
               math::square((south[x] - north[x]) * scale_y);
    };
    const float inner_scale = per_metre(2);
    for (int x = 1; x < frame.width - 1; ++x) squares[x] = at(x - 1, x, x + 1, inner_scale);
    for (const int x : {0, frame.width - 1}) {
        squares[x] = at(frame.column(x - 1), x, frame.column(x + 1), per_metre(frame.wraps ? 2 : 1));
    }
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
