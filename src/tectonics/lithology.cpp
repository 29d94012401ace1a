#include "tectonics/lithology.hpp"

#include "core/parallel.hpp"

namespace thalweg {
namespace {

constexpr double kProvinceM = 7000;
/// The share of each kind's range of the noise over which it grades into the next.
constexpr float kContact = 0.3F;
constexpr float kVariation = 0.12F;

/// Hardest first.
std::vector<float> log_multipliers(const LithologyParams& params) {
    std::vector<double> given = params.k_multipliers;
    std::sort(given.begin(), given.end());
    std::vector<float> kinds;
    for (int i = 0; i < params.types; ++i) {
        const double share = params.types > 1 ? static_cast<double>(i) / (params.types - 1) : 0.5;
        const double place = share * static_cast<double>(given.size() - 1);
        const auto below = static_cast<std::size_t>(place);
        const std::size_t above = std::min(below + 1, given.size() - 1);
        kinds.push_back(static_cast<float>(math::lerp(math::log(given[below]), math::log(given[above]),
                                                      place - static_cast<double>(below))));
    }
    return kinds;
}

/// Close to the normal distribution's cumulative function, so that noise maps to even shares.
float normal_share(float z) {
    return math::smoothstep(-2.0F, 2.0F, z);
}

}  // namespace

Grid<float> log_erodibility(const Context& ctx, const Positions& positions, double period_m,
                            const Grid<float>& exhumed, const LithologyParams& params, Seed seed) {
    const std::vector<float> kinds = log_multipliers(params);
    const Grid<float> province = positions.read(ctx, Noise(seed["province"], {kProvinceM, 5, 0.5, period_m}));
    const Grid<float> variation = positions.read(ctx, Noise(seed["variation"], {1500, 3, 0.6, period_m}));
    return make_grid(ctx, positions.frame, [&](int x, int y) {
        const float softness =
            exhumed.empty() ? province(x, y) : 0.6F * province(x, y) - 1.2F * exhumed(x, y);
        const float place = normal_share(softness) * static_cast<float>(kinds.size());
        float value = kinds.front();
        for (std::size_t i = 1; i < kinds.size(); ++i) {
            value += (kinds[i] - kinds[i - 1]) *
                     math::smoothstep(-kContact, kContact, place - static_cast<float>(i));
        }
        return value + kVariation * variation(x, y);
    });
}

}  // namespace thalweg
