#include "tectonics/drowning.hpp"

#include <limits>

#include "core/filters.hpp"
#include "core/math.hpp"
#include "core/noise.hpp"
#include "core/parallel.hpp"
#include "core/regions.hpp"
#include "core/resample.hpp"
#include "tectonics/quantiles.hpp"

namespace thalweg {
namespace {

constexpr int kSagCells = 224;

/// How far each place sinks against the others. The island warps, so that one coast drowns while another
/// stands, and high ground weighs its crust down, so that the sea enters the hills and spares the plains.
Grid<float> sag_of(const Context& ctx, const Frame& frame, const Grid<float>& height_m, double share,
                   double breakup, Seed seed) {
    const double side_m = frame.extent_x_m();
    const Frame coarse = frame.with_cell(side_m / kSagCells);
    Grid<float> sag = resample(ctx, frame, height_m, coarse, Interpolation::linear);
    Grid<float> inland = make_grid(ctx, coarse, [&](int x, int y) { return sag(x, y) > 0.5F ? 1.0F : 0.0F; });
    inland = gaussian_blur(ctx, coarse, inland, 0.1 * side_m);
    sag = gaussian_blur(ctx, coarse, sag, 0.035 * side_m);
    const Grid<float> warp = Noise(seed, {side_m, 2, 0.4}).grid(ctx, coarse);
    const Grid<float> web = Noise(seed["troughs"], {0.42 * side_m, 2, 0.4}).grid(ctx, coarse);
    parallel_cells(ctx, coarse, [&](std::size_t i) {
        const float load = (sag[i] + 3) / math::hypot(sag[i], 250.0F);
        const float trough = 1 + static_cast<float>(breakup) * 3 * math::bump(web[i] / 0.9F);
        sag[i] = load * trough *
                 math::lerp(static_cast<float>(std::min(1.0, 0.05 + 8 * share * share)), 1.0F,
                            math::smoothstep(1.0F, 0.6F, inland[i])) *
                 (1 + 0.7F * static_cast<float>(1 - breakup) * warp[i] / math::hypot(warp[i], 1.0F));
    });
    return resample(ctx, coarse, sag, frame, Interpolation::linear);
}

}  // namespace

Grid<float> drown(const Context& ctx, const Frame& frame, double share, double breakup, Seed seed, Mask& land,
                  Grid<float>& height_m) {
    const float summit_m = largest(ctx, height_m);
    if (share <= 0 || summit_m <= 0) return {};
    Grid<float> depth_m = sag_of(ctx, frame, height_m, share, breakup, seed);
    const auto spared = static_cast<float>(std::max(1 - breakup, 0.0));
    const auto sag = [&](std::size_t i) { return depth_m[i] * (1.001F - spared * height_m[i] / summit_m); };

    // Each sample goes under at a subsidence of its own.
    const int stride = std::max(1, frame.width / kSagCells);
    std::vector<float> fatal_m;
    for (int y = 0; y < frame.height; y += stride) {
        for (int x = 0; x < frame.width; x += stride) {
            if (land(x, y) != 0) fatal_m.push_back(height_m(x, y) / sag(land.index(x, y)));
        }
    }
    if (fatal_m.empty()) return {};
    const auto last =
        fatal_m.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(fatal_m.size()));
    std::nth_element(fatal_m.begin(), last, fatal_m.end());
    const float subsidence_m = *last;

    parallel_cells(ctx, frame, [&](std::size_t i) {
        depth_m[i] = subsidence_m * sag(i) - height_m[i];
        land[i] = land[i] != 0 && depth_m[i] < 0 ? 1 : 0;
    });
    // A basin that the sea cannot reach silts up.
    remove_small_regions(ctx, frame, 0, std::numeric_limits<double>::infinity(), land);
    parallel_cells(ctx, frame, [&](std::size_t i) {
        height_m[i] = land[i] != 0 ? std::max(-depth_m[i], 0.01F) : 0.0F;
        depth_m[i] = land[i] != 0 ? 0.0F : std::max(depth_m[i], 0.0F);
    });
    return depth_m;
}

}  // namespace thalweg
