#include "detail/roughness.hpp"

#include <cmath>

#include "core/math.hpp"
#include "detail/run.hpp"

namespace thalweg {
namespace {

/// The first octave's wavelength, in cells of the geology: its grid blurs what is shorter.
constexpr double kFirstWaveCells = 5.0;
/// The wavelength at which `amplitude_m` is stated.
constexpr double kStatedWaveM = 40.0;
/// Waves of fewer final cells would alias.
constexpr double kLeastWaveCells = 2.4;
/// From trough to crest, in standard deviations.
constexpr double kSpan = 6.0;
/// Height goes as wavelength to these powers. Creep smooths soil, so its short waves are the fainter.
constexpr double kSoilRoughness = 1.45;
constexpr double kRockRoughness = 1.4;
/// For waves longer than the stated one, which only a coarse geology lacks.
constexpr double kLongRoughness = 0.95;

}  // namespace

Roughness::Roughness(const RoughnessParams& params, const Frame& geology, const Frame& frame, Seed seed)
    : outcrops_(
          seed["outcrops"],
          {.wavelength_m = 16 * geology.cell_m, .octaves = 3, .gain = 0.7, .period_m = frame.period_m()}) {
    double wave_m = kFirstWaveCells * geology.cell_m;
    for (int i = 0; i < params.octaves && wave_m >= kLeastWaveCells * frame.cell_m; ++i, wave_m /= 2) {
        const auto deviation_m = [&](double stated_m, double power) {
            const double scale = wave_m / kStatedWaveM;
            return static_cast<float>(stated_m / kSpan *
                                      math::pow(scale, scale > 1 ? kLongRoughness : power));
        };
        octaves_.push_back({Noise(seed[i], {.wavelength_m = wave_m, .period_m = frame.period_m()}),
                            deviation_m(params.amplitude_m.lo, kSoilRoughness),
                            deviation_m(params.amplitude_m.hi, kRockRoughness),
                            deviation_m(1, kSoilRoughness), deviation_m(1, kRockRoughness)});
    }
}

void Roughness::apply(const SampleWindow& part, Sheet& sheet) const {
    sheet.sweep_land(part, [weight = sheet.spare_a.data(), side = sheet.hillside.data(),
                            slope = sheet.base_slope.data()](Index i) {
        // In step with the slope, so that the noise bends the way down but seldom reverses it.
        weight[i] = side[i] * held((slope[i] - 0.03F) * 2.0F, 0.0F, 1.0F);
    });

    alignas(64) SampleRun::Values values{};
    alignas(64) SampleRun::Values brokenness{};
    const float* noise = values.data();
    float* broken = brokenness.data();
    for_weighted_runs(sheet, part, sheet.spare_a, [&](const SampleRun& run) {
        float* height = &sheet.height_m[run.first];
        float* bare = &sheet.bare[run.first];
        const float* weight = &sheet.spare_a[run.first];
        const float* more_soil_m = run.or_zeros(sheet.more_soil_m);
        const float* more_rock_m = run.or_zeros(sheet.more_rock_m);
        if (any_positive(bare, run.count)) {
            run.sample(outcrops_, values);
            wide_for(run.simd, 0, run.count, [=](Index i) {
                bare[i] *= 1.0F - weight[i] * ramp(1.0F, 0.0F, bare[i] + 0.35F * noise[i] - 0.1F);
            });
        }
        std::fill_n(broken, run.count, 1.0F);
        for (const Octave& octave : octaves_) {
            run.sample(octave.noise, values);
            wide_for(run.simd, 0, run.count,
                     [=, soil = octave.soil_m, rock = octave.rock_m, soil_share = octave.soil_share,
                      rock_share = octave.rock_share](Index i) {
                         const float soil_m = soil + soil_share * more_soil_m[i];
                         const float rock_m = rock + rock_share * more_rock_m[i];
                         // Folded at zero, the noise has sharp edges; clipped, it has steps. The mean stays
                         // 0.
                         const float edges = 0.54F - 0.66F * std::abs(noise[i]);
                         const float steps = 0.3F * held(3 * noise[i], -1.0F, 1.0F);
                         const float crag = (0.5F * noise[i] + edges + steps) * broken[i];
                         // An octave is roughest on the high ground of the last, which leaves smooth
                         // hollows between crags.
                         broken[i] = held(1.0F + 0.45F * crag, 0.2F, 1.6F);
                         height[i] += weight[i] * math::lerp(soil_m * noise[i], rock_m * crag, bare[i]);
                     });
        }
    });
}

}  // namespace thalweg
