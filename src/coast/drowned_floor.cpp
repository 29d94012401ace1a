#include "coast/drowned_floor.hpp"

#include "core/math.hpp"
#include "core/parallel.hpp"

namespace thalweg {

void show_drowned_ground(const Context& ctx, const CoastGround& ground, double break_m,
                         const Grid<float>& drowned_m) {
    const auto sea_level_m = static_cast<float>(ground.sea_level_m);
    const auto edge_m = static_cast<float>(std::min(break_m, ground.deep_m));
    parallel_cells(ctx, ground.frame, [&](std::size_t i) {
        const float depth_m = sea_level_m - ground.height_m[i];
        if (depth_m <= 1 || depth_m >= edge_m) return;
        const float shown = math::smoothstep(1.0F, 5.0F, depth_m) * (1 - depth_m / edge_m);
        const float deeper = 1.6F * drowned_m[i] / math::hypot(drowned_m[i], 30.0F) - 0.6F;
        ground.height_m[i] -= depth_m * shown * deeper;
    });
}

}  // namespace thalweg
