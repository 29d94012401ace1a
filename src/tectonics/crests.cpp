#include "tectonics/crests.hpp"

#include "core/filters.hpp"
#include "core/math.hpp"
#include "core/noise.hpp"
#include "core/parallel.hpp"
#include "core/resample.hpp"

namespace thalweg {
namespace {

constexpr double kSoilCellM = 64;

/// From 0 on bare rock to 1 under deep soil, which steep and high ground loses.
Grid<float> soil_cover(const Context& ctx, const Frame& frame, const Frame& coarse,
                       const Grid<float>& height_m, Seed seed) {
    const Grid<float> ground_m = resample(ctx, frame, height_m, coarse, Interpolation::linear);
    const auto per_m = static_cast<float>(0.5 / coarse.cell_m);
    Grid<float> cover = map_windows(ctx, coarse, ground_m, [per_m](Window<float> around) {
        return per_m * math::hypot(around(1, 0) - around(-1, 0), around(0, 1) - around(0, -1));
    });
    cover = gaussian_blur(ctx, coarse, cover, 200);
    const Grid<float> rock = Noise(seed, {3500, 3, 0.6}).grid(ctx, coarse);
    const float summit_m = std::max(largest(ctx, ground_m), 1.0F);
    parallel_cells(ctx, coarse, [&](std::size_t i) {
        cover[i] = std::clamp(1.0F - 1.3F * cover[i] + 0.22F * rock[i], 0.0F, 1.0F) *
                   math::smoothstep(1.0F, 0.6F, ground_m[i] / summit_m);
    });
    return cover;
}

}  // namespace

void round_crests(const Context& ctx, const Frame& frame, double rounding, Seed seed, Grid<float>& height_m) {
    if (rounding <= 0) return;
    const Frame coarse = frame.with_cell(std::max({kSoilCellM, frame.cell_m, frame.extent_x_m() / 1024}));
    const Grid<float> cover =
        resample(ctx, coarse, soil_cover(ctx, frame, coarse, height_m, seed), frame, Interpolation::linear);
    // The deeper the soil, the wider the crest that it rounds.
    const auto creep = [&](double reach_m, float least_cover, float full_cover) {
        const Grid<float> mean_m = gaussian_blur(ctx, frame, height_m, rounding * reach_m);
        parallel_cells(ctx, frame, [&](std::size_t i) {
            height_m[i] -= 0.75F * std::max(height_m[i] - mean_m[i], 0.0F) *
                           math::smoothstep(least_cover, full_cover, cover[i]);
        });
    };
    creep(30, 0.45F, 0.8F);
    creep(11, 0.1F, 0.45F);
}

}  // namespace thalweg
