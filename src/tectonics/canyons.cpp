#include "tectonics/canyons.hpp"

#include "core/filters.hpp"
#include "core/noise.hpp"
#include "core/parallel.hpp"
#include "core/vec2.hpp"

namespace thalweg {
namespace {

/// A soft bed and the hard one that caps it.
struct Step {
    /// As a share of the caprock's height.
    float top = 0;
    /// The share of its height that is cliff.
    float cliff = 0;
    /// Mixes two fields of noise into this bed's own.
    float east = 0;
    float south = 0;
};

std::vector<Step> lay_steps(int count, Seed seed) {
    std::vector<Step> steps;
    float top = 0;
    for (int i = 0; i < count; ++i) {
        top += static_cast<float>(seed[i]["thickness"].uniform(0.5, 1.5));
        const Vec2 mix = Vec2::heading(2.4 * i);
        const double cliff = i == count - 1 ? 0.5 : seed[i]["cliff"].uniform(0.2, 0.45);
        steps.push_back(
            {top, static_cast<float>(cliff), static_cast<float>(mix.x), static_cast<float>(mix.y)});
    }
    for (Step& step : steps) step.top /= top;
    return steps;
}

/// Across one step, from 0 to 1: a bench, talus that steepens, then the cliff. It only ever rises.
float step_profile(float t, float cliff) {
    const float slope = math::lerp(t, 0.3F * t + 0.7F * t * t, std::min(1.0F, 3 * cliff));
    return math::lerp(slope, math::smoothstep(0.76F, 1.0F, t), cliff);
}

/// Both `share` and the result are 0 at the sea and 1 at the rim.
float stepped(const std::vector<Step>& steps, float share, float east, float south) {
    float base = 0;
    for (const Step& step : steps) {
        const bool rim = &step == &steps.back();
        const float own = step.east * east + step.south * south;
        const float swell = own / math::hypot(own, 1.0F);
        const float top = rim ? 1.0F : step.top + 0.15F * swell / static_cast<float>(steps.size());
        if (share < top) {
            const float cliff = step.cliff * (1 + (rim ? 0.3F : 0.95F) * swell);
            return math::lerp(base, top, step_profile((share - base) / (top - base), cliff));
        }
        base = top;
    }
    return 1;
}

}  // namespace

void cut_canyons(const Context& ctx, const Frame& frame, const PlateauParams& params, Seed seed,
                 Grid<float>& height_m) {
    if (params.height_m <= 0) return;
    const std::vector<Step> steps = lay_steps(params.benches, seed);
    const float level_m = std::min(static_cast<float>(params.height_m), largest(ctx, height_m));
    const Grid<float> round_m = gaussian_blur(ctx, frame, height_m, 900);
    const Grid<float> smooth_m = gaussian_blur(ctx, frame, height_m, 110);
    const Grid<float> alcove_m = gaussian_blur(ctx, frame, height_m, 19);
    const Grid<float> east = Noise(seed["east"], {2600, 2}).grid(ctx, frame);
    const Grid<float> south = Noise(seed["south"], {2600, 2}).grid(ctx, frame);
    const Vec2 dip = Vec2::heading(seed["dip"].uniform(0, 2 * math::kPi)) * (0.3 / frame.width);
    parallel_rows(ctx, frame.height, [&](int y) {
        for (int x = 0; x < frame.width; ++x) {
            float& ground_m = height_m(x, y);
            if (ground_m <= 0) continue;
            // Cliffs retreat as round alcoves between sharp spurs.
            ground_m = std::clamp(alcove_m(x, y), ground_m, 1.3F * ground_m);
            const float rim_m = 0.5F * level_m + 0.55F * round_m(x, y);
            const auto tilt =
                static_cast<float>(1 + dip.dot({x - 0.5 * frame.width, y - 0.5 * frame.height}));
            // The top rolls, with shallow streams, and a younger bed survives on its highest parts as buttes.
            const float above_m = std::max(std::min(ground_m, smooth_m(x, y)) - rim_m, 0.0F);
            const float butte = step_profile(
                std::clamp(((ground_m - rim_m) / level_m - 0.45F - 0.06F * east(x, y)) / 0.2F, 0.0F, 1.0F),
                0.5F);
            ground_m =
                level_m * (tilt * stepped(steps, ground_m / rim_m, east(x, y), south(x, y)) + 0.11F * butte) +
                0.08F * above_m;
        }
    });
}

}  // namespace thalweg
