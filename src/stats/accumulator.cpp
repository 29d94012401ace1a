#include "stats/accumulator.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <memory>
#include <numbers>

#include "core/math.hpp"
#include "core/parallel.hpp"
#include "stats/terrain.hpp"

namespace thalweg {
namespace {

/// Calls `visit(x, y, index)` for the land of rows [first, end) that `counted` marks.
template <class Visit>
void each_counted(const Ground& ground, const Mask& counted, int first, int end, const Visit& visit) {
    for (int y = first; y < end; ++y) {
        const std::uint8_t* land = ground.land.row(y);
        const std::uint8_t* marks = counted.row(y);
        const std::size_t start = counted.index(0, y);
        for (int x = 0; x < ground.frame.width; ++x) {
            if (land[x] != 0 && marks[x] != 0) visit(x, y, start + x);
        }
    }
}

SlopeFigures slope_figures(const LogHistogram& squared_gradient) {
    const auto quantile_deg = [&](double part) { return slope_deg(squared_gradient.quantile(part)); };
    const auto share_under = [&](double degrees) {
        const double angle = math::radians(degrees);
        return squared_gradient.share_below(degrees < 90.0 ? math::square(math::tan(angle)) : 1e300);
    };
    SlopeFigures figures{quantile_deg(0.5), quantile_deg(0.9), quantile_deg(0.99),
                         share_under(kGentleSlopeDeg)};
    for (int degrees = 0; degrees < 90; ++degrees) {
        figures.histogram.push_back(share_under(degrees + 1) - share_under(degrees));
    }
    return figures;
}

ReliefFigures relief_figures(const LogHistogram& relief_m) {
    return {relief_m.quantile(0.5), relief_m.quantile(0.9)};
}

Hypsometry hypsometry(const EvenHistogram& heights_m) {
    if (heights_m.count() == 0) return {};
    const Range<double> range = heights_m.range();
    Hypsometry result;
    if (range.hi > range.lo) result.integral = (heights_m.mean() - range.lo) / (range.hi - range.lo);
    result.share_above.assign(101, 0.0);
    result.share_above.front() = 1.0;
    for (int i = 1; i < 100 && range.hi > range.lo; ++i) {
        result.share_above[i] = 1.0 - heights_m.share_below(range.at(i / 100.0));
    }
    return result;
}

}  // namespace

void Accumulator::Extent::merge(const Extent& other) {
    cells += other.cells;
    land_cells += other.land_cells;
    clipped_cells += other.clipped_cells;
    lowest_m = std::min(lowest_m, other.lowest_m);
    highest_m = std::max(highest_m, other.highest_m);
}

void Accumulator::add_extent(const Context& ctx, const Grid<float>& height_m, const Mask& land) {
    if (height_m.empty()) return;
    constexpr double kNoLimit = std::numeric_limits<double>::infinity();
    const Range<double> limits = params_.elevation_m.value_or(Range<double>{-kNoLimit, kNoLimit});
    const auto count = [&](int first, int end) {
        Extent part{.cells = static_cast<std::uint64_t>(end - first) * height_m.width()};
        const float* heights = height_m.row(first);
        const std::uint8_t* is_land = land.row(first);
        for (std::size_t i = 0; i < part.cells; ++i) {
            part.land_cells += static_cast<std::uint64_t>(is_land[i] != 0);
            part.clipped_cells +=
                static_cast<std::uint64_t>(heights[i] < limits.lo || heights[i] > limits.hi);
            part.lowest_m = std::min(part.lowest_m, heights[i]);
            part.highest_m = std::max(part.highest_m, heights[i]);
        }
        return part;
    };
    extent_ = parallel_reduce(ctx, height_m.height(), extent_, count, std::mem_fn(&Extent::merge));
}

void Accumulator::add_ground(const Context& ctx, const Ground& ground, const Mask* owned) {
    assert(cell_m_ == 0.0 || cell_m_ == ground.frame.cell_m);
    cell_m_ = ground.frame.cell_m;
    has_uplift_ = has_uplift_ || ground.uplift_mm_yr != nullptr;
    if (ground.land.empty()) return;
    const Mask& counted = owned != nullptr ? *owned : ground.land;
    // Tall enough that the margins which local relief needs cost little.
    const int band_rows = std::max(128, 8 * relief_radius(ground.frame));
    const auto measure_band = [&](int first, int end) {
        auto part = std::make_unique<Accumulator>(params_);
        part->add_heights(ground, counted, first, end);
        if (part->heights_m_.count() == 0) return part;
        part->add_terrain(ground, counted, first, end);
        part->add_channels(ground, counted, first, end);
        return part;
    };
    *this = parallel_reduce(
        ctx, ground.frame.height, *this, measure_band,
        [](Accumulator& total, const auto& part) { total.merge(*part); }, band_rows);
}

void Accumulator::add_heights(const Ground& ground, const Mask& counted, int first, int end) {
    float lowest_m = std::numeric_limits<float>::max();
    float highest_m = std::numeric_limits<float>::lowest();
    each_counted(ground, counted, first, end, [&](int, int, std::size_t i) {
        assert(std::isfinite(ground.height_m[i]));
        lowest_m = std::min(lowest_m, ground.height_m[i]);
        highest_m = std::max(highest_m, ground.height_m[i]);
    });
    if (lowest_m > highest_m) return;
    heights_m_.cover({lowest_m, highest_m});
    each_counted(ground, counted, first, end, [&](int, int, std::size_t i) {
        heights_m_.add(ground.height_m[i]);
        if (ground.drainage.filled_m[i] - ground.height_m[i] > kHollowDepthM) ++undrained_cells_;
    });
}

void Accumulator::add_terrain(const Ground& ground, const Mask& counted, int first, int end) {
    const int top = std::max(first - relief_radius(ground.frame), 0);
    Frame band = ground.frame;
    band.height = std::min(end + relief_radius(ground.frame), ground.frame.height) - top;
    Grid<float> surface_m(band);
    for (int y = 0; y < band.height; ++y)
        surface_row(ground, top + y, std::span(surface_m.row(y), band.width));
    const Grid<float> band_relief_m =
        local_relief_m(Context{}, band, surface_m);  // Bands are parallel already.

    std::vector<float> squared_gradient(ground.frame.width);
    for (int y = first; y < end; ++y) {
        squared_gradient_row(ground, y, squared_gradient);
        const float* relief_m = band_relief_m.row(y - top);
        each_counted(ground, counted, y, y + 1, [&](int x, int, std::size_t i) {
            Terrain& terrain =
                terrain_[ground.uplift_mm_yr != nullptr ? uplift_class((*ground.uplift_mm_yr)[i]) : 0];
            terrain.squared_gradient.add(squared_gradient[x]);
            terrain.relief_m.add(relief_m[x]);
        });
    }
}

void Accumulator::add_channels(const Ground& ground, const Mask& counted, int first, int end) {
    const DrainageView& drainage = ground.drainage;
    each_counted(ground, counted, first, end, [&](int x, int y, std::size_t i) {
        if (drainage.area_m2[i] < kChannelAreaM2 || drainage.direction[i] == kOutlet) return;
        ++channel_steps_[drainage.direction[i] & 1U];
        const std::optional<float> slope = channel_slope(ground, x, y);
        if (!slope) return;
        const auto area_cells = static_cast<float>(drainage.area_m2[i] / math::square(ground.frame.cell_m));
        slope_area_.add(area_cells, *slope);

        if (ground.uplift_mm_yr == nullptr) return;
        const double uplift_m_yr = (*ground.uplift_mm_yr)[i] * 1e-3;
        const double k = ground.erodibility != nullptr ? (*ground.erodibility)[i] : 1.0;
        if (uplift_m_yr <= 0.0 || k <= 0.0) return;  // Such ground has no steady slope to compare with.
        const bool above_plain = uplift_class((*ground.uplift_mm_yr)[i]) > 0;
        normalised_slope_area_[above_plain ? 1 : 0].add(
            area_cells, static_cast<float>(*slope / math::pow(uplift_m_yr / k, 1.0 / params_.n)));
    });
}

void Accumulator::merge(const Accumulator& other) {
    assert(params_ == other.params_);
    assert(cell_m_ == 0.0 || other.cell_m_ == 0.0 || cell_m_ == other.cell_m_);
    extent_.merge(other.extent_);
    cell_m_ = std::max(cell_m_, other.cell_m_);
    has_uplift_ = has_uplift_ || other.has_uplift_;
    heights_m_.merge(other.heights_m_);
    undrained_cells_ += other.undrained_cells_;
    for (int i = 0; i < kUpliftClasses; ++i) {
        terrain_[i].squared_gradient.merge(other.terrain_[i].squared_gradient);
        terrain_[i].relief_m.merge(other.terrain_[i].relief_m);
    }
    channel_steps_[0] += other.channel_steps_[0];
    channel_steps_[1] += other.channel_steps_[1];
    slope_area_.merge(other.slope_area_);
    normalised_slope_area_[0].merge(other.normalised_slope_area_[0]);
    normalised_slope_area_[1].merge(other.normalised_slope_area_[1]);
}

ExtentFigures Accumulator::extent_figures() const {
    ExtentFigures figures{extent_.cells, extent_.land_cells, share(extent_.land_cells, extent_.cells)};
    // Adding 0 turns -0 into 0, whichever of the two was met first.
    if (extent_.cells > 0) figures.height_m = {extent_.lowest_m + 0.0, extent_.highest_m + 0.0};
    const auto [lowest_m, highest_m] = figures.height_m;
    figures.fitting_elevation_m = {std::floor(lowest_m),
                                   std::max(std::ceil(highest_m), std::floor(lowest_m) + 1.0) + 0.0};
    figures.elevation_m = params_.elevation_m.value_or(figures.fitting_elevation_m);
    figures.clipped_share = share(extent_.clipped_cells, extent_.cells);
    const auto [lo, hi] = figures.elevation_m;
    if (hi > lo)
        figures.ramp_used_share = (std::clamp(highest_m, lo, hi) - std::clamp(lowest_m, lo, hi)) / (hi - lo);
    return figures;
}

SlopeAreaFit Accumulator::normalised_fit() const {
    // A river that crosses a plain is as steep as its load from the ranges demands, whatever the uplift under
    // it. So the plains count only where there is too little else.
    SlopeAreaBins bins = normalised_slope_area_[1];
    if (!bins.fit(cell_m_).fitted) bins.merge(normalised_slope_area_[0]);
    return bins.fit(cell_m_);
}

Statistics Accumulator::finish() const {
    Statistics result{.params = params_,
                      .extent = extent_figures(),
                      .measured_cells = heights_m_.count(),
                      .cell_m = cell_m_};
    result.land_km2 = static_cast<double>(result.measured_cells) * math::square(cell_m_ / 1000.0);
    result.land_height_m = {heights_m_.range().lo + 0.0, heights_m_.range().hi + 0.0};
    result.relief_m = result.land_height_m.hi - result.land_height_m.lo;
    result.hypsometry = hypsometry(heights_m_);
    result.undrained_share = share(undrained_cells_, result.measured_cells);
    if (result.land_km2 > 0.0) {
        const double cells = static_cast<double>(channel_steps_[0]) +
                             std::numbers::sqrt2 * static_cast<double>(channel_steps_[1]);
        result.drainage_density_per_km = cells * cell_m_ / 1000.0 / result.land_km2;
    }
    result.slope_area = slope_area_.fit(cell_m_);
    if (has_uplift_) result.normalised_slope_area = normalised_fit();

    Terrain all;
    for (int i = 0; i < kUpliftClasses; ++i) {
        const Terrain& terrain = terrain_[i];
        all.squared_gradient.merge(terrain.squared_gradient);
        all.relief_m.merge(terrain.relief_m);
        if (!has_uplift_) continue;
        result.uplift_classes.push_back(
            {kUpliftClassNames[i], share(terrain.relief_m.count(), result.measured_cells),
             slope_figures(terrain.squared_gradient), relief_figures(terrain.relief_m)});
    }
    result.slopes = slope_figures(all.squared_gradient);
    result.local_relief = relief_figures(all.relief_m);
    return result;
}

}  // namespace thalweg
