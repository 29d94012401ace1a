#include "erosion/calibration.hpp"

#include "core/filters.hpp"
#include "core/math.hpp"
#include "core/parallel.hpp"
#include "core/resample.hpp"

namespace thalweg {
namespace {

/// Ground as high as the peak rises 1 / sqrt(1 + kLoad) times as fast as ground at sea level.
constexpr float kLoad = 3.5F;

double mean_land_height_m(const Context& ctx, const Grid<float>& height_m) {
    using Sums = std::pair<double, double>;
    const auto band = [&](int first, int end) {
        Sums sums;
        for (const float value :
             std::span(height_m.row(first), static_cast<std::size_t>(end - first) * height_m.width())) {
            if (value > 0) sums = {sums.first + value, sums.second + 1};
        }
        return sums;
    };
    const Sums sums =
        parallel_reduce(ctx, height_m.height(), Sums(), band, [](Sums& total, const Sums& part) {
            total = {total.first + part.first, total.second + part.second};
        });
    return sums.first / sums.second;
}

}  // namespace

void Calibration::correct(const Context& ctx, const Frame& frame, Grid<float>& height_m) {
    if (!active()) return;
    const float summit_m = largest(ctx, height_m);
    if (summit_m < 1e-3F) return;
    const auto gain = static_cast<float>(peak_m_ / summit_m);
    parallel_cells(ctx, frame, [&](std::size_t i) { height_m[i] *= gain; });
    height_gain_ *= gain;
    if (height_gain_ < 0.5) grade_ *= std::min(gain, 1.0F);  // Or grade alone could overtop the peak.

    if (!envelope_.empty()) {
        if (hypsometry_ > 0) {
            // Grade raises the land by its slope times the mean length of a river, about a ninth of the
            // world.
            const double missing_m = hypsometry_ * peak_m_ - mean_land_height_m(ctx, height_m);
            const double river_m = std::min(frame.extent_x_m(), frame.extent_y_m()) / 9;
            grade_ = std::clamp(grade_ + missing_m / river_m, 0.0, most_grade_);
        }
        return;
    }
    envelope_frame_ = frame;
    envelope_ = gaussian_blur(ctx, frame, sliding_max(ctx, frame, height_m, 2), 2 * frame.cell_m);
    for (float& value : envelope_) value /= static_cast<float>(peak_m_);
}

void Calibration::scale_uplift(const Context& ctx, const Frame& frame, Grid<float>& uplift_mm_yr) const {
    if (envelope_.empty()) return;
    const auto gain = static_cast<float>(std::clamp(math::pow(height_gain_, n_), 1e-6, 1e6));
    Grid<float> factor = envelope_.clone();
    for (float& value : factor) {
        const float load = std::sqrt((1 + 0.45F * kLoad) / (1 + kLoad * value * value));
        value = load * math::lerp(std::min(gain, 1.0F), gain, math::smoothstep(0.35F, 0.8F, value));
    }
    factor = resample(ctx, envelope_frame_, factor, frame, Interpolation::linear);
    parallel_cells(ctx, frame, [&](std::size_t i) { uplift_mm_yr[i] *= factor[i]; });
}

}  // namespace thalweg
