// Figures that say whether ground behaves like real ground; docs/statistics.md defines each. Shares run from
// 0 to 1. Every number is finite: one that cannot be measured is 0.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/context.hpp"
#include "core/params.hpp"
#include "stats/ground.hpp"

namespace thalweg {

struct StatisticsParams {
    /// What the 16-bit heights span. Without it nothing is clipped, and the range that fits is assumed.
    std::optional<Range<double>> elevation_m;
    /// The exponents of the stream-power law that made the ground.
    double m = 0.5;
    double n = 1.0;
    /// The ground is not as the solver left it: it came from a survey, or ice or deep sediment has reworked
    /// it. So the verdicts describe it and advise no setting.
    bool surveyed = false;
    /// Cliffs were asked for, so that steep ground is no fault.
    bool cliffs = false;

    bool operator==(const StatisticsParams&) const = default;
};

/// A cell that drains this much is a channel.
constexpr double kChannelAreaM2 = 1e5;
constexpr double kReliefWindowM = 500.0;
constexpr double kGentleSlopeDeg = 15.0;
/// A hollow shallower than this is rounding, and counts as drained.
constexpr double kHollowDepthM = 0.25;
/// More clipped samples than this fail a run.
constexpr double kMostClippedShare = 0.005;

/// Land by the rate that raised it. Uplift is an input, so a cell keeps its class however the run goes.
constexpr int kUpliftClasses = 3;
constexpr std::array<std::string_view, kUpliftClasses> kUpliftClassNames{"plain", "rolling", "mountain"};
/// Where "rolling" and "mountain" begin.
constexpr std::array<float, kUpliftClasses - 1> kUpliftClassBoundsMmYr{0.5F, 2.25F};

constexpr int uplift_class(float uplift_mm_yr) {
    return static_cast<int>(uplift_mm_yr >= kUpliftClassBoundsMmYr[0]) +
           static_cast<int>(uplift_mm_yr >= kUpliftClassBoundsMmYr[1]);
}

/// Of every sample, sea included.
struct ExtentFigures {
    std::uint64_t cells = 0;
    std::uint64_t land_cells = 0;
    double land_share = 0.0;
    Range<double> height_m;
    /// The range that the next two figures refer to.
    Range<double> elevation_m;
    double clipped_share = 0.0;
    double ramp_used_share = 0.0;
    /// Whole metres that hold every sample.
    Range<double> fitting_elevation_m;

    bool operator==(const ExtentFigures&) const = default;
};

struct SlopeAreaPoint {
    double area_m2 = 0.0;
    /// The median and the quartiles of the bin.
    double slope = 0.0;
    double slope_p25 = 0.0;
    double slope_p75 = 0.0;
    std::uint64_t cells = 0;

    bool operator==(const SlopeAreaPoint&) const = default;
};

/// slope = steepness * area^-concavity, fitted to the medians of bins of area.
struct SlopeAreaFit {
    /// False where there are too few channels for a line; its three figures are then 0.
    bool fitted = false;
    double concavity = 0.0;
    double steepness = 0.0;
    double r2 = 0.0;
    std::vector<SlopeAreaPoint> points;

    bool operator==(const SlopeAreaFit&) const = default;
};

struct Hypsometry {
    /// Mean height over relief, both from the lowest land.
    double integral = 0.0;
    /// Entry i of 101: the share of the land that lies above i % of the relief. Empty without land.
    std::vector<double> share_above;

    bool operator==(const Hypsometry&) const = default;
};

struct SlopeFigures {
    double median_deg = 0.0;
    double p90_deg = 0.0;
    double p99_deg = 0.0;
    double under_15_share = 0.0;
    /// Entry i of 90: the share of the land from i to i + 1 degrees.
    std::vector<double> histogram;

    bool operator==(const SlopeFigures&) const = default;
};

/// Highest less lowest ground in a square of `kReliefWindowM`.
struct ReliefFigures {
    double median_m = 0.0;
    double p90_m = 0.0;

    bool operator==(const ReliefFigures&) const = default;
};

struct UpliftClassFigures {
    std::string_view name;
    /// Of the measured land.
    double share = 0.0;
    SlopeFigures slopes;
    ReliefFigures local_relief;

    bool operator==(const UpliftClassFigures&) const = default;
};

struct PeakAndSlope {
    double peak_m = 0.0;
    double slope_deg = 0.0;

    bool operator==(const PeakAndSlope&) const = default;
};

/// A sea cell is at its painted depth within this share of it.
constexpr double kDepthTolerance = 0.1;

/// One class of a painting's legend.
struct LegendClassFigures {
    /// The user's text.
    std::string name;
    bool sea = false;
    bool crater = false;
    /// Of all samples.
    double share = 0.0;
    /// Of its samples: those that are land, or sea, as it is.
    double as_painted_share = 0.0;

    // Of a land class.
    /// The 99.5th percentile of its land above the sea, and the median slope of its raised ground.
    PeakAndSlope baked;
    /// Absent for a class that states its rates.
    std::optional<PeakAndSlope> asked;
    /// What the survey before the bake foresaw.
    std::optional<PeakAndSlope> expected;
    double raised_share = 0.0;
    /// The median slope of the rest.
    double floor_slope_deg = 0.0;

    // Of a sea class.
    double asked_depth_m = 0.0;
    double median_depth_m = 0.0;
    double at_depth_share = 0.0;

    bool operator==(const LegendClassFigures&) const = default;
};

struct PaintingFigures {
    /// Of all samples: those that are land, or sea, as they were painted.
    double as_painted_share = 0.0;
    /// In the legend's order.
    std::vector<LegendClassFigures> classes;

    bool operator==(const PaintingFigures&) const = default;
};

struct Statistics {
    StatisticsParams params;
    ExtentFigures extent;

    /// The land that everything below describes. Less than `extent.land_cells` after a partial bake.
    std::uint64_t measured_cells = 0;
    double cell_m = 0.0;
    double land_km2 = 0.0;
    Range<double> land_height_m;
    double relief_m = 0.0;
    Hypsometry hypsometry;
    SlopeFigures slopes;
    ReliefFigures local_relief;
    /// Kilometres of channel to a square kilometre of land.
    double drainage_density_per_km = 0.0;
    /// Land in closed hollows, lakes included.
    double undrained_share = 0.0;
    SlopeAreaFit slope_area;
    /// With each slope divided by (U / K)^(1 / n), and without the plains if the rest can be fitted. Absent
    /// without uplift.
    std::optional<SlopeAreaFit> normalised_slope_area;
    /// Empty without uplift, and for a painted world, which has classes of its own.
    std::vector<UpliftClassFigures> uplift_classes;
    std::optional<PaintingFigures> painting;

    bool operator==(const Statistics&) const = default;
};

/// The statistics of a world that lies on one grid. `Accumulator` pools those of several.
Statistics measure(const Context& ctx, const Ground& ground, const StatisticsParams& params);

}  // namespace thalweg
