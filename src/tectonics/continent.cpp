#include "tectonics/continent.hpp"

#include <limits>

#include "core/parallel.hpp"
#include "core/regions.hpp"
#include "tectonics/quantiles.hpp"

namespace thalweg {
namespace {

/// Turns enclosed water into land. An outlet inland would be a hole that rivers drain into.
void fill_inland_seas(const Context& ctx, const Frame& frame, Grid<float>& field) {
    Mask land = make_mask(ctx, frame, [&](std::size_t i) { return field[i] > 0; });
    remove_small_regions(ctx, frame, 0, std::numeric_limits<double>::infinity(), land);
    // A floor under all of the land, so that interpolating cannot reopen a pond.
    parallel_cells(ctx, frame, [&](std::size_t i) {
        if (land[i] != 0) field[i] = std::max(std::abs(field[i]), 0.005F);
    });
}

}  // namespace

LandShares land_shares(const ContinentParams& params, Seed seed) {
    // Any more, and the coast would follow the map's edge.
    constexpr double kMostEroded = 0.68;
    const double dry = params.land_fraction.at(seed["land"].unit());
    return {std::max(dry, std::min(dry / (1 - params.drowned), kMostEroded)), dry};
}

Grid<float> continent_field(const Context& ctx, const Frame& frame, const BeltFields& belts,
                            const ContinentParams& params, Seed seed) {
    const double side_m = frame.extent_x_m();
    const Grid<float> lobes =
        Noise(seed["lobes"], {math::lerp(0.55, 0.24, params.breakup) * side_m, 2, 0.7}).grid(ctx, frame);
    const Grid<float> shore = Noise(seed["shore"], {0.16 * side_m, 6, 0.55}).grid(ctx, frame);
    const Grid<float> ragged = Noise(seed["ragged"], {0.5 * side_m}).grid(ctx, frame);
    const Grid<float> margin = Noise(seed["margin"], {0.3 * side_m, 5, 0.55}).grid(ctx, frame);

    // The island is longest towards two corners, where the map has room.
    const Vec2 axis =
        Vec2::heading(seed["diagonal"].sign() * math::kPi / 4 + seed["axis"].uniform(-0.35, 0.35));
    const double stretch = seed["stretch"].uniform(1.05, 1.45);
    Grid<float> field = make_grid(ctx, frame, [&](int x, int y) {
        const Vec2 p{2.0 * x / (frame.width - 1) - 1, 2.0 * y / (frame.height - 1) - 1};
        const double dome = math::square(p.dot(axis) / stretch) + math::square(p.dot(axis.right()) * stretch);
        const double rift = std::clamp(belts.rift_mm_yr(x, y), -1.0F, 1.0F);
        const double structure = 0.55 * belts.arch(x, y) - 0.25 * belts.foreland(x, y) + 0.4 * rift;
        const double roughness = 0.04 + 0.07 * math::smoothstep(-1.5F, 1.5F, ragged(x, y));
        // The wall that keeps land off the edge stands at a distance that wanders as much as a coast does.
        const double room = (1 - math::square(math::square(p.x))) * (1 - math::square(math::square(p.y)));
        const double wanted = 0.1 + 0.16 * math::smoothstep(-2.0F, 2.0F, margin(x, y));
        const double wall = 4 * math::square(wanted / std::max(room, 1e-3)) * wanted;
        return static_cast<float>(std::max(-4.0, math::lerp(1.0, 0.5, params.breakup) * structure +
                                                     math::lerp(0.26, 0.42, params.breakup) * lobes(x, y) +
                                                     roughness * shore(x, y) -
                                                     math::lerp(0.8, 0.3, params.breakup) * dome - wall));
    });

    const float waterline = std::max(-3.5F, Quantiles(field).at(1 - land_shares(params, seed).eroded));
    for (float& value : field) value -= waterline;
    fill_inland_seas(ctx, frame, field);
    return field;
}

}  // namespace thalweg
