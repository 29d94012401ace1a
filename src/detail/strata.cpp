#include "detail/strata.hpp"

#include <cmath>
#include <cstring>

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

/// Gives what `more` contrast adds to that.
auto more_stepping_than(float contrast) {
    return [contrast, usual = ramp(0.6F, 1.0F, contrast)](float more) {
        return ramp(0.6F, 1.0F, contrast + more) - usual;
    };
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

/// Where the samples of a run lie in the column of rock, and what they find there.
struct Strata::Beds {
    alignas(64) SampleRun::Values share, ledge_m, cliff_m, hardness;
    std::array<std::int32_t, SampleRun::kMost> level;
    /// The levels below and above each sample, side by side, from where whole vectors can take them.
    std::array<Level, 2 * SampleRun::kMost> found;

    void look_up(const std::vector<Level>& column, int count) {
        const Level* levels = column.data();
        for (Index i = 0; i < count; ++i) std::memcpy(&found[2 * i], levels + level[i], 2 * sizeof(Level));
    }
    float between(Index i, float Level::*part) const {
        return math::lerp(found[2 * i].*part, found[2 * i + 1].*part, share[i]);
    }
};

void Strata::find_beds(const Sheet& sheet, SampleRun& run, Beds& beds) const {
    run.sample(tilt_, beds.ledge_m);
    run.sample(folds_, beds.cliff_m);
    wide_for(run.simd, 0, run.count,
             [b = &beds, tilt = beds.ledge_m.data(), folds = beds.cliff_m.data(),
              height = &sheet.height_m[run.first], lie = lie_, levels_per_m = levels_per_m_](Index i) {
                 const double at =
                     (double{height[i]} + lie.tilt_m * tilt[i] + lie.folds_m * folds[i]) * levels_per_m;
                 const double whole = static_cast<std::int32_t>(at) - (at < 0 ? 1.0 : 0.0);
                 b->share[i] = static_cast<float>(at - whole);
                 b->level[i] = static_cast<std::int32_t>(whole) & (kLevels - 1);
             });
    beds.look_up(column_, run.count);
    wide_for(run.simd, 0, run.count, [b = &beds, y_m = run.y_m.data()](Index i) {
        b->ledge_m[i] = b->between(i, &Level::ledge_m);
        b->cliff_m[i] = b->between(i, &Level::cliff_m);
        b->hardness[i] = b->found[2 * i].hardness;
        y_m[i] += b->found[2 * i].shift_m;
    });

    const float* more = run.or_zeros(sheet.more_contrast);
    if (sheet.more_contrast.empty() || std::count(more, more + run.count, 0.0F) == run.count) return;
    beds.look_up(full_column_, run.count);
    wide_for(run.simd, 0, run.count,
             [b = &beds, more, more_stepping = more_stepping_than(contrast_)](Index i) {
                 b->ledge_m[i] += more[i] * b->between(i, &Level::ledge_m);
                 b->cliff_m[i] += more_stepping(more[i]) * b->between(i, &Level::cliff_m);
             });
}

void Strata::apply(const SampleWindow& part, Sheet& sheet) const {
    const bool varies = !sheet.more_contrast.empty();
    if (contrast_ <= 0.0F && !varies) return;
    const auto more_stepping = more_stepping_than(contrast_);
    const auto weigh = [&](auto stepping) {
        sheet.sweep_land(part, [=, weight = sheet.spare_a.data(), side = sheet.hillside.data(),
                                slope = sheet.base_slope.data()](Index i) {
            weight[i] = side[i] * ramp(0.0F, 0.35F, slope[i] - math::lerp(0.5F, 0.15F, stepping(i)));
        });
    };
    if (varies) {
        weigh([stepping = stepping_, more_stepping, more = sheet.more_contrast.data()](Index i) {
            return stepping + more_stepping(more[i]);
        });
    } else {
        weigh([stepping = stepping_](Index) { return stepping; });
    }

    Beds beds{};
    alignas(64) SampleRun::Values breaks{};
    for_weighted_runs(sheet, part, sheet.spare_a, [&](SampleRun& run) {
        find_beds(sheet, run, beds);
        run.sample(breaks_, breaks);
        wide_for(run.simd, 0, run.count,
                 [more_stepping, height = &sheet.height_m[run.first],
                  more = run.or_zeros(sheet.more_contrast), weight = &sheet.spare_a[run.first],
                  hardness = &sheet.hardness[run.first], bare = &sheet.bare[run.first],
                  ledge = beds.ledge_m.data(), cliff = beds.cliff_m.data(), bed = beds.hardness.data(),
                  noise = breaks.data(), usual_stepping = stepping_, usual_contrast = contrast_](Index i) {
                     const float contrast = usual_contrast + more[i];
                     const float stepping = usual_stepping + more_stepping(more[i]);
                     const float shows = weight[i] * ramp(-0.1F, 1.1F, noise[i] + 0.6F * stepping);
                     height[i] += shows * (1.0F - 0.6F * stepping) * ledge[i] + weight[i] * cliff[i];
                     hardness[i] = held(hardness[i] + 0.5F * contrast * weight[i] * bed[i], 0.0F, 1.0F);
                     const float face = greater(shows, stepping * weight[i]) * ramp(-0.2F, 0.3F, bed[i]);
                     bare[i] = greater(bare[i], face * lesser(2.0F * contrast, 1.0F));
                 });
    });
}

}  // namespace thalweg
