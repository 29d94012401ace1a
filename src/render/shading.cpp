// After Imhof, Cartographic Relief Presentation: one main light with two at its sides, so that no ridge
// vanishes by running along it; large forms strengthened over small; and hollows darkened, as the sky is
// partly hidden from them.
#include "render/shading.hpp"

#include <cmath>

#include "core/filters.hpp"
#include "core/math.hpp"
#include "core/parallel.hpp"

namespace thalweg {
namespace {

/// The width of the large forms.
constexpr double kBroadSigmaPx = 9.0;
constexpr float kBroadGain = 0.35F;
constexpr float kHollowGain = 0.20F;
/// The gradient that is lit as it is.
constexpr float kEvenGradient = 0.4F;
/// Ground whose root-mean-square gradient is less than this is exaggerated towards it.
constexpr double kLegibleGradient = 0.4;

/// Towards a light, with x east, y south and z up.
struct Beam {
    float x = 0.0F;
    float y = 0.0F;
    float z = 0.0F;

    Beam(double azimuth_deg, double altitude_deg, double strength) {
        const double level = strength * math::cos(math::radians(altitude_deg));
        x = static_cast<float>(level * math::sin(math::radians(azimuth_deg)));
        y = static_cast<float>(-level * math::cos(math::radians(azimuth_deg)));
        z = static_cast<float>(strength * math::sin(math::radians(altitude_deg)));
    }
    /// On ground that rises by `east` and `south`, times the length of its normal.
    float on(float east, float south) const { return std::max(z - x * east - y * south, 0.0F); }
};

}  // namespace

double choose_exaggeration(const Context& ctx, const Frame& pixels, const Grid<float>& surface_m,
                           const Light& light) {
    if (light.exaggeration) return *light.exaggeration;
    struct Sum {
        double squares = 0.0;
        double count = 0.0;
    };
    const auto sample_band = [&](int y, int) {
        Sum sum;
        for (int x = 1; x < pixels.width; ++x) {
            const double square = math::square(surface_m(x, y) - surface_m(x - 1, y)) +
                                  math::square(surface_m(x, pixels.row(y + 1)) - surface_m(x, y));
            sum.squares += square;
            sum.count += square > 0.0 ? 1.0 : 0.0;  // The sea does not count.
        }
        return sum;
    };
    const Sum total = parallel_reduce(ctx, pixels.height, Sum{}, sample_band, [](Sum& all, const Sum& band) {
        all = {all.squares + band.squares, all.count + band.count};
    });
    if (total.count == 0.0) return 1.0;
    const double wanted = kLegibleGradient * pixels.cell_m / std::sqrt(total.squares / total.count);
    for (const double round : {8.0, 5.0, 3.0, 2.0, 1.5}) {
        if (wanted >= round) return round;
    }
    return 1.0;
}

Grid<float> shade_relief(const Context& ctx, const Frame& pixels, const Grid<float>& surface_m,
                         const Light& light) {
    const Beam key(light.azimuth_deg, light.altitude_deg, 0.6);
    const Beam left(light.azimuth_deg - 60.0, 0.7 * light.altitude_deg, 0.2);
    const Beam right(light.azimuth_deg + 60.0, 0.7 * light.altitude_deg, 0.2);
    const float on_level = std::max(key.z + left.z + right.z, 0.1F);
    const double rise_per_m = choose_exaggeration(ctx, pixels, surface_m, light) / pixels.cell_m;
    const auto slope_scale = static_cast<float>(rise_per_m / 2.0);
    const auto hollow_scale = static_cast<float>(rise_per_m / (0.5 * kBroadSigmaPx));

    const Grid<float> broad_m = gaussian_blur(ctx, pixels, surface_m, kBroadSigmaPx * pixels.cell_m);
    Grid<float> shade(pixels);
    parallel_rows(ctx, pixels.height, [&](int y) {
        const auto rows = [&](const Grid<float>& grid) {
            return std::array{grid.row(pixels.row(y - 1)), grid.row(y), grid.row(pixels.row(y + 1))};
        };
        const auto fine = rows(surface_m);
        const auto broad = rows(broad_m);
        std::vector<float> row(
            pixels.width);  // A fresh array cannot alias the heights, so the loop vectorises.
        for (int x = 1; x < pixels.width - 1; ++x) {
            float east = slope_scale *
                         (fine[1][x + 1] - fine[1][x - 1] + kBroadGain * (broad[1][x + 1] - broad[1][x - 1]));
            float south = slope_scale * (fine[2][x] - fine[0][x] + kBroadGain * (broad[2][x] - broad[0][x]));
            // Gentle slopes gain and steep ones lose, so that plains and cliffs both keep their detail.
            const float evening =
                std::sqrt(std::sqrt(kEvenGradient / std::sqrt(east * east + south * south + 0.001F)));
            east *= evening;
            south *= evening;
            const float direct = (key.on(east, south) + left.on(east, south) + right.on(east, south)) /
                                 (on_level * std::sqrt(1.0F + east * east + south * south));
            const float rise = hollow_scale * (fine[1][x] - broad[1][x]);
            const float lit = direct - 1.0F + kHollowGain * rise / (1.0F + std::abs(rise));
            // Ground can be only a third brighter than level ground, so that side is stretched. Neither
            // clips.
            const float stretched = lit * (lit > 0.0F ? 2.1F : 1.15F);
            row[x] = stretched / std::sqrt(1.0F + stretched * stretched);
        }
        if (pixels.width > 2) {
            row.front() = row[1];
            row.back() = row[pixels.width - 2];
        }
        std::ranges::copy(row, shade.row(y));
    });
    return shade;
}

}  // namespace thalweg
