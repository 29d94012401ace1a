#include "stats/slope_area.hpp"

#include <bit>
#include <cmath>

#include "core/math.hpp"

namespace thalweg {
namespace {

/// A reach is this share of the side of its catchment. Large rivers fall slowly, and need a long reach to
/// fall by more than a survey's rounding.
constexpr float kReachShare = 0.3F;
constexpr float kLevelSlope = 1e-5F;
constexpr std::uint64_t kFewestCellsInBin = 30;
constexpr std::size_t kFewestBins = 4;

/// Least squares in logarithms. The largest areas belong to a river or two and the smallest to thousands,
/// so a bin weighs as the root of its cells: more for more evidence, without silencing the trunks.
void fit_line(SlopeAreaFit& fit) {
    double total = 0.0;
    double mean_x = 0.0;
    double mean_y = 0.0;
    const auto weight = [](const SlopeAreaPoint& point) {
        return std::sqrt(static_cast<double>(point.cells));
    };
    for (const SlopeAreaPoint& point : fit.points) {
        total += weight(point);
        mean_x += weight(point) * math::log(point.area_m2);
        mean_y += weight(point) * math::log(point.slope);
    }
    mean_x /= total;
    mean_y /= total;
    double xx = 0.0;
    double xy = 0.0;
    double yy = 0.0;
    for (const SlopeAreaPoint& point : fit.points) {
        const double x = math::log(point.area_m2) - mean_x;
        const double y = math::log(point.slope) - mean_y;
        xx += weight(point) * x * x;
        xy += weight(point) * x * y;
        yy += weight(point) * y * y;
    }
    fit.fitted = true;
    fit.concavity = -xy / xx;
    fit.steepness = math::exp(mean_y + fit.concavity * mean_x);
    fit.r2 = yy > 1e-12 ? std::min(xy * xy / (xx * yy), 1.0) : 0.0;
}

}  // namespace

std::optional<float> channel_slope(const Ground& ground, int x, int y) {
    const DrainageView& drainage = ground.drainage;
    const auto cell_m = static_cast<float>(ground.frame.cell_m);
    const std::size_t start = ground.land.index(x, y);
    const float reach_m = kReachShare * std::sqrt(drainage.area_m2[start]);
    std::size_t here = start;
    float length_m = 0.0F;
    while (length_m < reach_m && drainage.direction[here] != kOutlet) {
        const int direction = drainage.direction[here];
        x = ground.frame.column(x + kStepX[direction]);
        y += kStepY[direction];
        const std::size_t next = ground.land.index(x, y);
        // Past the shore, or past a confluence with a larger river, the slope is no longer this channel's.
        const bool joins_larger = drainage.area_m2[next] > 2.0F * drainage.area_m2[start];
        if (ground.land[next] == 0 || (joins_larger && here != start)) break;
        here = next;
        length_m += step_length(direction) * cell_m;
    }
    const float fall_m = drainage.filled_m[start] - drainage.filled_m[here];
    if (!(fall_m > kLevelSlope * length_m)) return std::nullopt;
    return fall_m / length_m;
}

void SlopeAreaBins::add(float area_cells, float slope) {
    Bin& bin = bins_[std::bit_cast<std::uint32_t>(area_cells) >> 22];  // The exponent and one bit more.
    bin.slopes.add(slope);
    bin.total_area_cells += static_cast<std::uint64_t>(std::llround(area_cells));
}

void SlopeAreaBins::merge(const SlopeAreaBins& other) {
    for (const auto& [key, bin] : other.bins_) {
        bins_[key].slopes.merge(bin.slopes);
        bins_[key].total_area_cells += bin.total_area_cells;
    }
}

SlopeAreaFit SlopeAreaBins::fit(double cell_m) const {
    SlopeAreaFit result;
    for (const auto& [key, bin] : bins_) {
        const std::uint64_t cells = bin.slopes.count();
        if (cells < kFewestCellsInBin || bin.slopes.quantile(0.25) <= 0.0) continue;
        const double area_cells = static_cast<double>(bin.total_area_cells) / static_cast<double>(cells);
        result.points.push_back({area_cells * cell_m * cell_m, bin.slopes.quantile(0.5),
                                 bin.slopes.quantile(0.25), bin.slopes.quantile(0.75), cells});
    }
    if (result.points.size() >= kFewestBins) fit_line(result);
    return result;
}

}  // namespace thalweg
