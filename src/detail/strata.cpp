#include "detail/strata.hpp"

#include <cmath>

#include "core/math.hpp"
#include "detail/run.hpp"

namespace thalweg {
namespace {

/// The column repeats after this many periods.
constexpr int kPeriods = 8;
constexpr int kLevelsPerPeriod = 512;
constexpr int kLevels = kPeriods * kLevelsPerPeriod;

constexpr double kBreakWaveM = 130;

/// A thicker period spaces the steps further apart, but makes them no higher.
constexpr double kThickestStepM = 200;

/// Thick beds lift the ground a little more than they sink it, so that streams run in slots, not on banks.
constexpr double kRaised = 0.12;

/// The deviation of a wave whose typical slope is `slope`.
float deviation_m(double slope, double wave_m) {
    return static_cast<float>(slope * wave_m / (2 * math::kPi));
}

float stepping_at(double contrast) {
    return static_cast<float>(math::smoothstep(0.6, 1.0, contrast));
}

/// What `more` contrast adds to that.
float more_stepping(float contrast, float more) {
    return ramp(0.6F, 1.0F, contrast + more) - ramp(0.6F, 1.0F, contrast);
}

/// A hard bed in the middle of a soft one, at `t` from 0 to 1 through both.
struct Couplet {
    /// Added to `t`, this stretches the hard bed into a face and squeezes the soft one to a level bench.
    double lift;
    double hard;
};

Couplet couplet(double t, double hard_share) {
    const double edge = hard_share / 2;
    const double from_middle = t - 0.5;
    return {0.5 * std::clamp(from_middle / edge, -1.0, 1.0) - from_middle,
            math::smoothstep(1.4 * edge, 0.8 * edge, std::abs(from_middle))};
}

}  // namespace

BedLie::BedLie(double dip_deg)
    : tilt_m(deviation_m(math::tan(math::radians(dip_deg)), kTiltWaveM)),
      folds_m(deviation_m(0.4 * math::tan(math::radians(dip_deg)), kFoldWaveM)) {}

Strata::Strata(const StrataParams& params, const Frame& frame, Seed seed)
    : column_(build_column(params, frame.cell_m, seed["beds"])),
      full_column_(build_column({params.period_m, 1.0, params.dip_deg}, frame.cell_m, seed["beds"])),
      levels_per_m_(static_cast<float>(kLevelsPerPeriod / params.period_m)),
      contrast_(static_cast<float>(params.contrast)),
      stepping_(stepping_at(params.contrast)),
      lie_(params.dip_deg),
      tilt_(seed["tilt"], {.wavelength_m = BedLie::kTiltWaveM, .period_m = frame.period_m()}),
      folds_(seed["folds"], {.wavelength_m = BedLie::kFoldWaveM, .period_m = frame.period_m()}),
      breaks_(seed["breaks"], {.wavelength_m = kBreakWaveM, .octaves = 2, .period_m = frame.period_m()}) {}

std::vector<Strata::Level> Strata::build_column(const StrataParams& params, double cell_m, Seed seed) {
    const double level_m = params.period_m / kLevelsPerPeriod;
    // A step that spans too few cells would alias.
    const auto resolved = [&](double thickness_m) {
        return math::smoothstep(1.5, 4.0, thickness_m / cell_m);
    };
    std::vector<Level> column(kLevels + 1);
    for (int first = 0, bed = 0; first < kLevels; ++bed) {
        int levels = seed[bed]["thickness"].between(30, 100);
        if (kLevels - first - levels < 30) levels = kLevels - first;
        const double strength = seed[bed]["strength"].uniform(0.5, 1.0) * resolved(levels * level_m);
        for (int i = 0; i < levels; ++i) {
            const int level = first + i;
            const Couplet thin =
                couplet(static_cast<double>(i) / levels, seed[bed]["hard"].uniform(0.2, 0.35));
            const Couplet thick = couplet(static_cast<double>(level % kLevelsPerPeriod) / kLevelsPerPeriod,
                                          seed["thick"][level / kLevelsPerPeriod].uniform(0.25, 0.4));
            column[level] = {.ledge_m = static_cast<float>(params.contrast * strength * thin.lift *
                                                           std::min(levels * level_m, kThickestStepM / 5)),
                             .cliff_m = static_cast<float>(
                                 0.7 * stepping_at(params.contrast) * resolved(params.period_m) *
                                 (thick.lift + kRaised) * std::min(params.period_m, kThickestStepM)),
                             .hardness = static_cast<float>(thick.hard + strength * thin.hard - 0.6),
                             .shift_m = static_cast<float>(seed[bed]["shift"].uniform(0, 30 * kBreakWaveM))};
        }
        first += levels;
    }
    column.back() = column.front();
    return column;
}

void Strata::apply(const SampleWindow& part, Sheet& sheet) const {
    const bool varies = !sheet.more_contrast.empty();
    if (contrast_ <= 0.0F && !varies) return;
    const auto weigh = [&](auto stepping) {
        sheet.sweep(part, [=, weight = sheet.spare_a.data(), side = sheet.hillside.data(),
                           slope = sheet.base_slope.data()](Index i) {
            weight[i] = side[i] * ramp(0.0F, 0.35F, slope[i] - math::lerp(0.5F, 0.15F, stepping(i)));
        });
    };
    if (varies) {
        weigh([stepping = stepping_, contrast = contrast_, more = sheet.more_contrast.data()](Index i) {
            return stepping + more_stepping(contrast, more[i]);
        });
    } else {
        weigh([stepping = stepping_](Index) { return stepping; });
    }

    SampleRun::Values tilt{}, folds{}, ledge_m{}, cliff_m{}, hard{}, breaks{};
    for_weighted_runs(sheet, part, sheet.spare_a, [&](SampleRun run) {
        float* height = &sheet.height_m[run.first];
        const float* more = run.or_zeros(sheet.more_contrast);
        run.sample(tilt_, tilt);
        run.sample(folds_, folds);
        for (int i = 0; i < run.count; ++i) {
            const double at =
                (double{height[i]} + lie_.tilt_m * tilt[i] + lie_.folds_m * folds[i]) * levels_per_m_;
            const auto whole = static_cast<std::int64_t>(at) - (at < 0 ? 1 : 0);
            const auto share = static_cast<float>(at - static_cast<double>(whole));
            const Level* level = &column_[whole & (kLevels - 1)];
            ledge_m[i] = math::lerp(level[0].ledge_m, level[1].ledge_m, share);
            cliff_m[i] = math::lerp(level[0].cliff_m, level[1].cliff_m, share);
            hard[i] = level->hardness;
            run.y_m[i] += level->shift_m;
            if (!varies) continue;
            const Level* full = &full_column_[whole & (kLevels - 1)];
            ledge_m[i] += more[i] * math::lerp(full[0].ledge_m, full[1].ledge_m, share);
            cliff_m[i] +=
                more_stepping(contrast_, more[i]) * math::lerp(full[0].cliff_m, full[1].cliff_m, share);
        }
        run.sample(breaks_, breaks);
        vector_for(
            run.simd, 0, run.count,
            [height, more, weight = &sheet.spare_a[run.first], hardness = &sheet.hardness[run.first],
             bare = &sheet.bare[run.first], ledge = ledge_m.data(), cliff = cliff_m.data(), bed = hard.data(),
             noise = breaks.data(), usual_stepping = stepping_, usual_contrast = contrast_](Index i) {
                const float contrast = usual_contrast + more[i];
                const float stepping = usual_stepping + more_stepping(usual_contrast, more[i]);
                const float shows = weight[i] * ramp(-0.1F, 1.1F, noise[i] + 0.6F * stepping);
                height[i] += shows * (1.0F - 0.6F * stepping) * ledge[i] + weight[i] * cliff[i];
                hardness[i] = held(hardness[i] + 0.5F * contrast * weight[i] * bed[i], 0.0F, 1.0F);
                const float face = greater(shows, stepping * weight[i]) * ramp(-0.2F, 0.3F, bed[i]);
                bare[i] = greater(bare[i], face * lesser(2.0F * contrast, 1.0F));
            });
    });
}

}  // namespace thalweg
