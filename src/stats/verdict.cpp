// The bands here are wider than the few real surveys that they come from: a verdict should catch a setting
// gone wrong, and never call real ground false. docs/statistics.md lists them.
#include "stats/verdict.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "stats/figures.hpp"

namespace thalweg {
namespace {

constexpr Range<double> kRiverConcavity{0.25, 0.70};
constexpr double kStraightR2 = 0.75;
/// Over a shorter span of areas, the last reach above the sea decides the fit.
constexpr double kLeastJudgedRiverM2 = 15 * kChannelAreaM2;
constexpr Range<double> kMatureHypsometry{0.15, 0.60};
constexpr double kSteepestP99Deg = 60.0;
constexpr double kSteepestPlainDeg = 15.0;
constexpr double kMostUndrainedShare = 0.05;
constexpr double kLeastRampShare = 0.25;
constexpr double kLeastAsPaintedShare = 0.98;
constexpr double kPeakTolerance = 0.15;
/// The coast alone moves a peak by this much.
constexpr double kPeakSlackM = 5.0;
constexpr double kSlopeToleranceDeg = 3.0;
/// A class with less of the world has too few cells to judge.
constexpr double kLeastClassShare = 1e-4;

/// Something out of the ordinary: a fault to be cured in made ground, a trait to be explained in a survey or
/// a painting.
Finding unusual(const Statistics& statistics, const std::string& topic, const std::string& fact,
                std::string_view cure, std::string_view natural_cause, std::string_view painted_cause) {
    if (statistics.painting) return {topic, Grade::note, fmt::format("{} {}", fact, painted_cause)};
    if (statistics.params.surveyed) return {topic, Grade::note, fmt::format("{} {}", fact, natural_cause)};
    return {topic, Grade::warning, fmt::format("{} {}", fact, cure)};
}

bool like_real_rivers(const SlopeAreaFit& fit) {
    return fit.r2 >= kStraightR2 && fit.concavity >= kRiverConcavity.lo &&
           fit.concavity <= kRiverConcavity.hi;
}

/// Rates that differ from place to place stack parallel lines in the raw plot, and normalising takes that
/// out. But real rivers are known only raw, so a raw fit like theirs is a pass too.
const SlopeAreaFit& judged_fit(const Statistics& statistics) {
    const std::optional<SlopeAreaFit>& normalised = statistics.normalised_slope_area;
    if (!normalised || !normalised->fitted) return statistics.slope_area;
    return like_real_rivers(statistics.slope_area) && !like_real_rivers(*normalised) ? statistics.slope_area
                                                                                     : *normalised;
}

std::string describe_fits(const Statistics& statistics) {
    std::string text =
        fmt::format("concavity {:.2f}, R² {:.2f}", statistics.slope_area.concavity, statistics.slope_area.r2);
    if (const auto& normalised = statistics.normalised_slope_area; normalised && normalised->fitted) {
        text += fmt::format("; normalised {:.2f}, R² {:.2f}", normalised->concavity, normalised->r2);
    }
    return text;
}

Finding judge_rivers(const Statistics& statistics) {
    const SlopeAreaFit& fit = judged_fit(statistics);
    if (!fit.fitted) {
        return {"Rivers", Grade::note,
                "There are too few falling channels to fit slope against drainage area. That takes some "
                "square kilometres of sloping land, and some thousands of cells."};
    }
    const std::string measured = describe_fits(statistics);
    if (!like_real_rivers(fit) && !fit.points.empty() && fit.points.back().area_m2 < kLeastJudgedRiverM2) {
        return {"Rivers", Grade::note,
                fmt::format("The largest rivers drain about {:.1f} km², too little to show how they flatten "
                            "downstream ({}).",
                            fit.points.back().area_m2 / 1e6, measured)};
    }
    if (fit.r2 < kStraightR2) {
        return unusual(statistics, "Rivers",
                       fmt::format("Channel slope follows drainage area only loosely ({}).", measured),
                       "The rivers may not have caught up with the uplift: raise pipeline.fluvial.steps or "
                       "pipeline.fluvial.k.",
                       "Plains, lakes, glaciated valleys and a mix of rocks all scatter it on real ground.",
                       "The rivers of steep and gentle classes are pooled here.");
    }
    if (!like_real_rivers(fit)) {
        const double asked = statistics.params.m / statistics.params.n;
        const bool as_asked = asked < kRiverConcavity.lo + 0.1 || asked > kRiverConcavity.hi - 0.1;
        const std::string cure =
            as_asked ? fmt::format("pipeline.fluvial.m over pipeline.fluvial.n is {:.2f}; bring it near 0.5.",
                                   asked)
            : fit.concavity < asked
                ? "Raise pipeline.fluvial.steps, or lower pipeline.fluvial.hillslope_area_m2."
                : "Lower pipeline.fluvial.deposition, or raise pipeline.fluvial.steps.";
        return unusual(
            statistics, "Rivers",
            fmt::format("Channels flatten downstream {} than most real rivers, at {} to {}, do ({}).",
                        fit.concavity < kRiverConcavity.lo ? "less" : "more", kRiverConcavity.lo,
                        kRiverConcavity.hi, measured),
            cure, "Small catchments, and ranges that stand beside plains, often measure so.",
            "Rivers that run from one class into another often measure so.");
    }
    return {"Rivers", Grade::good,
            fmt::format("Channels flatten steadily downstream, as real rivers do ({}).", measured)};
}

Finding judge_hypsometry(const Statistics& statistics) {
    const double integral = statistics.hypsometry.integral;
    if (statistics.painting) {
        return {"Heights", Grade::good,
                fmt::format("Land is spread over its {:.0f} m of relief as the classes have it (hypsometric "
                            "integral {:.2f}).",
                            statistics.relief_m, integral)};
    }
    if (integral > kMatureHypsometry.hi) {
        return {
            "Heights", Grade::note,
            fmt::format("Most land lies high (hypsometric integral {:.2f}): a plateau that rivers have only "
                        "begun to cut.{}",
                        integral,
                        statistics.params.surveyed
                            ? ""
                            : " For mature valleys, raise pipeline.fluvial.steps or pipeline.fluvial.k.")};
    }
    if (integral < kMatureHypsometry.lo) {
        return {"Heights", Grade::note,
                fmt::format(
                    "Most land lies low (hypsometric integral {:.2f}): a plain with a few peaks.{}", integral,
                    statistics.params.surveyed
                        ? ""
                        : " For more middle ground, widen the ranges or give the plains more uplift.")};
    }
    return {
        "Heights", Grade::good,
        fmt::format(
            "Land is spread over its {:.0f} m of relief as in mature country (hypsometric integral {:.2f}).",
            statistics.relief_m, integral)};
}

Finding judge_slopes(const Statistics& statistics) {
    const SlopeFigures& slopes = statistics.slopes;
    if (slopes.p99_deg > kSteepestP99Deg && statistics.params.cliffs) {
        return {
            "Slopes", Grade::note,
            fmt::format("A hundredth of the land is steeper than {:.0f}°: the cliffs of pipeline.plateau.",
                        slopes.p99_deg)};
    }
    if (slopes.p99_deg > kSteepestP99Deg) {
        return unusual(
            statistics, "Slopes",
            fmt::format("A hundredth of the land is steeper than {:.0f}°, which few rocks can hold.",
                        slopes.p99_deg),
            "Lower pipeline.fluvial.max_slope_deg, the peak or the uplift.",
            "Unless these are cliffs, check the file's units of height and its cell size.",
            "The legend asks for such cliffs, by a class's rates or a crater's walls.");
    }
    if (!statistics.uplift_classes.empty()) {
        const UpliftClassFigures& plain = statistics.uplift_classes.front();
        if (plain.share > 0.05 && plain.share < 1.0 && plain.slopes.median_deg > kSteepestPlainDeg) {
            return {"Slopes", Grade::warning,
                    fmt::format(
                        "The plains are hills, with a median slope of {:.0f}°. Raise pipeline.fluvial.k or "
                        "pipeline.fluvial.hillslope_area_m2, or give them less uplift.",
                        plain.slopes.median_deg)};
        }
    }
    return {"Slopes", Grade::good,
            fmt::format("{} of the land is under 15°, and 99 % of it is under {:.0f}°.",
                        percent_text(slopes.under_15_share), std::ceil(slopes.p99_deg))};
}

Finding judge_drainage(const Statistics& statistics) {
    if (statistics.undrained_share == 0.0) return {"Drainage", Grade::good, "All the land drains."};
    const std::string fact =
        fmt::format("{} of the land lies in closed hollows", percent_text(statistics.undrained_share));
    if (statistics.undrained_share <= kMostUndrainedShare) {
        return {"Drainage", Grade::good, fact + ", no more than on real ground."};
    }
    return unusual(statistics, "Drainage", fact + ", so water would pool there.",
                   "Erode it: use --stage fluvial or later, and raise pipeline.fluvial.steps.",
                   "In a survey these are lakes, dry basins, or treetops and noise on level ground.",
                   "These are lakes, and ground too level to drain.");
}

Finding judge_range(const ExtentFigures& extent) {
    const std::string fitting =
        fmt::format("[{:.0f}, {:.0f}]", extent.fitting_elevation_m.lo, extent.fitting_elevation_m.hi);
    if (extent.clipped_share > 0.0) {
        return {"Elevation range", extent.clipped_share > kMostClippedShare ? Grade::warning : Grade::note,
                fmt::format("elevation_m clips {} of the samples. Set it to {}, or to \"auto\".",
                            percent_text(extent.clipped_share), fitting)};
    }
    const double step_mm = (extent.elevation_m.hi - extent.elevation_m.lo) / 65535.0 * 1000.0;
    const std::string fact =
        fmt::format("Nothing is clipped, and the heights use {} of the 16-bit ramp, in steps of {:.{}f} mm.",
                    percent_text(extent.ramp_used_share), step_mm, step_mm < 1.0 ? 2 : 0);
    if (extent.ramp_used_share < kLeastRampShare && extent.elevation_m != extent.fitting_elevation_m) {
        return {"Elevation range", Grade::note,
                fmt::format("{} For finer steps, set elevation_m to {}.", fact, fitting)};
    }
    return {"Elevation range", Grade::good, fact};
}

Finding judge_shores(const PaintingFigures& painting) {
    const std::string fact =
        fmt::format("{} of the world is land or sea as painted.", percent_text(painting.as_painted_share));
    if (painting.as_painted_share >= kLeastAsPaintedShare) return {"Shores", Grade::good, fact};
    return {"Shores", Grade::note, fact + " Surf, beaches and flooded craters changed the rest."};
}

bool comes_near(const PeakAndSlope& baked, const PeakAndSlope& aim) {
    return std::abs(baked.peak_m - aim.peak_m) <= std::max(kPeakTolerance * aim.peak_m, kPeakSlackM) &&
           std::abs(baked.slope_deg - aim.slope_deg) <= kSlopeToleranceDeg;
}

/// Nothing if no class states a peak and a slope.
std::optional<Finding> judge_classes(const PaintingFigures& painting) {
    std::optional<Finding> finding;
    std::vector<std::string> misses;
    for (const LegendClassFigures& each : painting.classes) {
        if (!each.asked || each.crater || each.share < kLeastClassShare) continue;
        finding = {"Classes", Grade::good, "Each is within 15 % of its peak and 3° of its slope."};
        if (comes_near(each.baked, *each.asked)) continue;
        const bool planned = each.expected && comes_near(each.baked, *each.expected);
        misses.push_back(fmt::format("\"{}\" has {:.0f} m at {:.1f}° for {:.0f} m at {:.1f}°{}", each.name,
                                     each.baked.peak_m, each.baked.slope_deg, each.asked->peak_m,
                                     each.asked->slope_deg, planned ? ", as planned" : ""));
    }
    if (misses.empty()) return finding;
    return Finding{
        "Classes", Grade::note,
        fmt::format(
            "{}. A patch rises only as far as its width and its slope allow, and stands on the ground "
            "around it.",
            fmt::join(misses, "; "))};
}

std::vector<Finding> judge_ground(const Statistics& statistics) {
    if (statistics.measured_cells == 0) {
        if (statistics.extent.land_cells > 0)
            return {{"Land", Grade::note, "None of the land has been solved yet."}};
        if (statistics.painting)
            return {{"Land", Grade::note, "No land is painted, so the world is all sea."}};
        return {{"Land", Grade::warning,
                 "There is no land: every sample is sea. Check sea_level_m and the source."}};
    }
    if (statistics.relief_m == 0.0) {
        return {
            {"Land", Grade::note, "The land is perfectly level, so it has no slopes or rivers to judge."}};
    }
    return {judge_rivers(statistics), judge_hypsometry(statistics), judge_slopes(statistics),
            judge_drainage(statistics)};
}

}  // namespace

std::string_view grade_name(Grade grade) {
    if (grade == Grade::good) return "good";
    return grade == Grade::note ? "note" : "warning";
}

Verdict judge(const Statistics& statistics) {
    Verdict verdict{.findings = judge_ground(statistics)};
    if (const auto& painting = statistics.painting) {
        if (const auto classes = judge_classes(*painting))
            verdict.findings.insert(verdict.findings.begin(), *classes);
        verdict.findings.insert(verdict.findings.begin(), judge_shores(*painting));
    }
    const bool all_usual =
        std::ranges::all_of(verdict.findings, [](const Finding& each) { return each.grade == Grade::good; });
    if (statistics.measured_cells > 0 && statistics.measured_cells < statistics.extent.land_cells) {
        const double share = static_cast<double>(statistics.measured_cells) /
                             static_cast<double>(statistics.extent.land_cells);
        verdict.findings.insert(
            verdict.findings.begin(),
            {"Partial", Grade::note,
             fmt::format(
                 "Only {} of the land was measured. The land share and the elevation range are the whole "
                 "world's; every other figure is that part's.",
                 percent_text(share))});
    }
    verdict.findings.push_back(judge_range(statistics.extent));

    std::vector<std::string_view> faults;
    for (const Finding& finding : verdict.findings) {
        if (finding.grade == Grade::warning) faults.emplace_back(finding.topic);
    }
    if (!faults.empty()) {
        verdict.grade = Grade::warning;
        verdict.summary = fmt::format("Needs attention: {}.", fmt::join(faults, ", "));
    } else if (!judged_fit(statistics).fitted) {
        verdict.grade = Grade::note;
        verdict.summary = "There are too few rivers to say whether water shaped this ground.";
    } else if (all_usual) {
        verdict.summary = "It measures like real ground that rivers have shaped.";
    } else if (statistics.painting) {
        verdict.summary = "Nothing measures as a fault; the notes show where it is unusual, or not as asked.";
    } else {
        verdict.summary = "Nothing measures as a fault, but the notes show where this ground is unusual.";
    }
    return verdict;
}

}  // namespace thalweg
