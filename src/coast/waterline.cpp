#include "coast/waterline.hpp"

#include "coast/soften.hpp"

namespace thalweg::coast {
namespace {

/// The floor leaves the waterline at a slope that would reach its depth this far out.
constexpr float kFallM = 110;

/// The land's rise from the waterline around a cell.
float shore_slope(const Terrain& terrain, const Shore& shore, int x, int y) {
    const Frame& frame = terrain.frame;
    float rise_m = 0;
    float run_m = 1e-3F;
    for (int v = -3; v <= 3; ++v) {
        for (int u = -3; u <= 3; ++u) {
            const int column = frame.column(x + u);
            const int row = frame.row(y + v);
            const std::size_t packed = shore.band.find(column, row);
            if (packed == Band::kOutside) continue;
            const float weight = static_cast<float>(std::max(13 - u * u - v * v, 0));
            rise_m += weight * std::max(terrain.above_m(terrain.land.index(column, row)), 0.0F);
            run_m += weight * std::max(shore.inland_m[packed], 0.0F);
        }
    }
    return std::max(rise_m / run_m, 0.002F);
}

}  // namespace

void round_waterline(const Context& ctx, const Terrain& terrain, Shore& shore) {
    const double cell_m = terrain.frame.cell_m;
    soften(ctx, shore.band, shore.inland_m, std::min(1.1 * cell_m, 0.5 * cell_m + 15));
    if (terrain.painted == nullptr) return;
    const auto least_m = static_cast<float>(0.1 * cell_m);
    shore.band.visit(ctx, [&](Band::Cell cell) {
        float& inland_m = shore.inland_m[cell.packed];
        if ((inland_m > 0) != (terrain.land[cell.index] != 0)) inland_m = inland_m > 0 ? -least_m : least_m;
    });
}

Ticks join_floor(const Context& ctx, const Terrain& terrain, const Shore& shore, Grid<float> depth_m,
                 float shoreface_m) {
    const auto cell_m = static_cast<float>(terrain.frame.cell_m);
    Grid<float> rounded_m = shore.band.packed_grid<float>();
    soften(ctx, shore.band, shore.inland_m, 40, rounded_m);

    // A ledge a cell wide would take real hills off a coarse grid.
    const float ledge = math::smoothstep(200.0F, 40.0F, cell_m);
    const float lowest_land_m = std::nextafter(terrain.level_m + 1e-4F, 1e9F);
    Ticks cut = 0;
    const auto joined_m = [&](Band::Cell cell, float floor_m) {
        const float inland_m = shore.inland_m[cell.packed];
        if (inland_m > 2.5F * cell_m) return std::max(terrain.height_m[cell.index], lowest_land_m);
        float above_m = terrain.above_m(cell.index);
        if (inland_m <= 0) {
            const float out_m = math::lerp(-inland_m, std::max(-rounded_m[cell.packed], -0.3F * inland_m),
                                           math::smoothstep(0.0F, 70.0F, -inland_m));
            const float near = std::max(1 - out_m / shoreface_m, 0.0F);
            above_m = -floor_m * (1 - near * near * near);
        }
        if (const float cells = std::abs(inland_m) / cell_m; cells < 2.5F) {
            // With one slope on both sides, interpolation finds the waterline where it truly lies.
            const float rise = shore_slope(terrain, shore, cell.x, cell.y);
            const float fall = floor_m / std::max(kFallM, cell_m);
            const float slope = math::lerp(inland_m > 0 ? rise : fall, std::min(rise, fall), ledge);
            above_m = math::lerp(slope * inland_m, above_m, math::smoothstep(0.8F, 2.5F, cells));
        }
        const float lost_m = terrain.above_m(cell.index) - std::max(above_m, 0.0F);
        if (lost_m > 0) add_ticks(cut, to_ticks(lost_m));
        return inland_m > 0 ? std::max(terrain.level_m + above_m, lowest_land_m) : terrain.level_m + above_m;
    };
    Grid<float> height_m = std::move(depth_m);
    shore.band.visit(ctx, [&](Band::Cell cell) {
        height_m[cell.packed] = joined_m(cell, std::max(height_m[cell.packed], 0.25F));
    });
    shore.band.visit(ctx, [&](Band::Cell cell) {
        terrain.height_m[cell.index] = height_m[cell.packed];
        terrain.land[cell.index] = height_m[cell.packed] > terrain.level_m ? 1 : 0;
    });
    return cut;
}

}  // namespace thalweg::coast
