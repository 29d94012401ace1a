#include "tectonics/plateau.hpp"

#include "core/math.hpp"
#include "core/noise.hpp"
#include "core/parallel.hpp"

namespace thalweg {
namespace {

/// The share of its relief that ground above the caprock keeps.
constexpr float kTopRelief = 0.07F;

/// Across one bed, from 0 to 1: a bench, a slope of talus, then the cliff. It only ever rises, so rivers
/// keep their courses.
float bed_profile(float t) {
    return 0.3F * t + 0.25F * math::smoothstep(0.3F, 1.1F, t) / math::smoothstep(0.3F, 1.1F, 1.0F) +
           0.45F * math::smoothstep(0.78F, 1.0F, t);
}

}  // namespace

void cap_plateau(const Context& ctx, const Frame& frame, const PlateauParams& params, Seed seed,
                 Grid<float>& height_m) {
    if (params.height_m <= 0) return;
    // The beds are of unequal thickness; these are their tops, as shares of the plateau's height.
    std::vector<float> tops{0};
    for (int i = 0; i < params.benches; ++i)
        tops.push_back(tops.back() + static_cast<float>(seed[i].uniform(0.6, 1.4)));
    for (float& top : tops) top /= tops.back();

    // Under a caprock that it never reached, all of the land would lie on the first bench.
    const float level_m = std::min(static_cast<float>(params.height_m), largest(ctx, height_m));
    const Grid<float> warp = Noise(seed["warp"], {14000, 2, 0.4, frame.period_m()}).grid(ctx, frame);
    parallel_cells(ctx, frame, [&](std::size_t i) {
        if (height_m[i] <= 0) return;
        const float caprock_m = level_m * (1 + 0.05F * warp[i]);
        const float share = height_m[i] / caprock_m;
        if (share >= 1) {
            height_m[i] = caprock_m + kTopRelief * (height_m[i] - caprock_m);
            return;
        }
        const auto top = std::upper_bound(tops.begin(), tops.end(), share);
        const float base = *(top - 1);
        height_m[i] = caprock_m * math::lerp(base, *top, bed_profile((share - base) / (*top - base)));
    });
}

}  // namespace thalweg
