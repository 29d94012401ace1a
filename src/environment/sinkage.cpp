#include "environment/sinkage.hpp"

#include <algorithm>
#include <optional>

#include "core/math.hpp"

namespace thalweg::environment {
namespace {

/// Loose ground gives way no further (Alvarado et al. 2022).
constexpr float kDeepestLooseM = 0.3F;

/// Bekker's exponent and moduli for pressures in kPa (Wong 2008), Poisson's ratio, and the tangent of the
/// steepest wall that stands.
struct Soil {
    double n, k_c, k_phi;
    float poisson, repose;
};
constexpr Soil kSand{1.1, 0.99, 1528, 0.3F, 0.67F};
constexpr Soil kLoam{0.7, 5.27, 1515, 0.3F, 0};
constexpr Soil kClay{0.5, 13.19, 692, 0.45F, 0};
constexpr Soil kSnow{1.6, 4.37, 197, 0.05F, 0};

/// Nothing for what takes no mark.
std::optional<Soil> soil_of(const Underfoot& ground) {
    const auto wetted = [](Soil soil, float wetness) {
        constexpr float kMudRepose = 1.2F;
        soil.k_c *= 1 - 0.75 * wetness;
        soil.k_phi *= 1 - 0.75 * wetness;
        if (wetness > 0.5F) soil.repose = kMudRepose;
        return soil;
    };
    const float wetness = std::clamp(ground.wetness, 0.0F, 1.0F);
    switch (ground.material) {
        case Material::sand:
        case Material::dune_sand:
            return kSand;
        case Material::grass:
        case Material::dry_grass:
        case Material::heath:
        case Material::soil:
            return wetted(kLoam, wetness);
        case Material::clay:
            return wetted(kClay, wetness);
        case Material::mud:
        case Material::peat:
        case Material::reeds:
            return wetted(kClay, 1);
        case Material::snow:
            // The old snow of a summit has lain too long to give as new snow does.
            return Soil{kSnow.n, 20 * kSnow.k_c, 20 * kSnow.k_phi, kSnow.poisson, 0};
        default:
            return std::nullopt;
    }
}

}  // namespace

double area_m2(const Imprint& imprint) {
    return imprint.length_m * imprint.width_m * (imprint.shape == Imprint::Shape::box ? 1 : math::kPi / 4);
}

Sinking sinking_of(const Imprint& imprint, const Underfoot& ground, float snow_m) {
    const double pressure_kpa = 1e-3 * imprint.load_n / area_m2(imprint);
    const auto sink_m = [&](const Soil& soil, float most_m) {
        const double modulus = soil.k_c / std::min(imprint.length_m, imprint.width_m) + soil.k_phi;
        return std::clamp(static_cast<float>(math::pow(pressure_kpa / modulus, 1 / soil.n)), 0.0F,
                          std::max(most_m, 0.0F));
    };
    Sinking sinking;
    if (snow_m > 0) sinking.snow_m = sink_m(kSnow, snow_m * (1 - ground.snow_kg_m3 / kPackedKgM3));
    float raised_m = 2 * kSnow.poisson * sinking.snow_m;
    if (const std::optional<Soil> soil = soil_of(ground)) {
        // Snow spreads the load, and a hand's depth of it spares the ground.
        sinking.ground_m =
            sink_m(*soil, std::min(ground.loose_m, kDeepestLooseM)) * math::smoothstep(0.12F, 0.01F, snow_m);
        raised_m += 2 * soil->poisson * sinking.ground_m;
        sinking.repose = soil->repose;
    }
    sinking.rim_share = raised_m / std::max(sinking.snow_m + sinking.ground_m, 1e-9F);
    return sinking;
}

}  // namespace thalweg::environment
