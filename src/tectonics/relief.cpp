#include "tectonics/relief.hpp"

#include "core/parallel.hpp"

namespace thalweg {

Grid<float> initial_relief_m(const Context& ctx, const Frame& frame, double period_m, const Grid<float>& rank,
                             const ReliefParams& params, Seed seed) {
    const NoiseParams shape{params.base_frequency_m, params.octaves, params.gain, period_m};
    const Grid<float> swells = Noise(seed["swells"], shape).grid(ctx, frame);
    const Grid<float> crests = Noise(seed["crests"], shape).grid(ctx, frame);
    return make_grid(ctx, frame, [&](int x, int y) {
        const double swell = 0.5 + 0.5 * swells(x, y) / math::hypot(1.5F, swells(x, y));
        const double crest = 1 / (1 + 2.0 * std::abs(crests(x, y)));
        return static_cast<float>(params.amplitude_m.at(rank(x, y)) *
                                  math::lerp(swell, crest, params.crest_weight));
    });
}

}  // namespace thalweg
