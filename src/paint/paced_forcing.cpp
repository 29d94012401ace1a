#include "paint/paced_forcing.hpp"

#include "core/array_math.hpp"
#include "core/parallel.hpp"
#include "core/resample.hpp"
#include "paint/land.hpp"

namespace thalweg {
namespace {

/// The area that a hillslope's cell drains even where it has no hillslope area, in cells.
constexpr double kHillslopeCells = 4;

}  // namespace

PacedForcing::PacedForcing(const PlanetSettings& settings, const Survey& survey, const Frame& frame,
                           const Mask& land)
    : settings_(&settings), survey_(&survey), frame_(frame), land_(&land), window_(survey.frame) {
    if (frame == survey.frame) return;
    constexpr int kHalo = 3;
    const double cell_m = survey.frame.cell_m;
    const auto samples_over = [&](double extent_m) {
        return static_cast<int>(extent_m / cell_m) + 2 * kHalo + 2;
    };
    first_y_ = static_cast<int>(std::floor(frame.origin_y_m / cell_m)) - kHalo;
    window_.height = samples_over(frame.extent_y_m());
    window_.origin_y_m = survey.frame.y_m(first_y_);
    if (frame.wraps) return;
    first_x_ = static_cast<int>(std::floor(frame.origin_x_m / cell_m)) - kHalo;
    window_.width = samples_over(frame.extent_x_m());
    window_.origin_x_m = survey.frame.x_m(first_x_);
    window_.wraps = false;
}

Grid<float> PacedForcing::crop(const Context& ctx, const Grid<float>& surveyed) const {
    const Frame& whole = survey_->frame;
    return make_grid(ctx, window_, [&](int x, int y) {
        return surveyed(whole.column(first_x_ + x), whole.row(first_y_ + y));
    });
}

FluvialParams PacedForcing::params() const {
    FluvialParams params = settings_->fluvial;
    params.hillslope_area_m2 = 1;  // The grid holds square metres.
    params.peak_m = 0;
    return params;
}

ForcingGrids PacedForcing::sample(const Context& ctx, const Frame& frame) const {
    const FluvialParams& fluvial = settings_->fluvial;
    Grid<float> uplift = crop(ctx, survey_->uplift_mm_yr);
    Grid<float> erodibility = crop(ctx, survey_->erodibility);
    const Grid<float> area_m2 = crop(ctx, survey_->hillslope_area_m2);

    const Level level = paced_level(frame, rung_of(frame.cell_m));
    const auto wanted_m_yr = static_cast<float>(0.9 * frame.cell_m / level.dt_yr);
    const auto own_m2 = static_cast<float>(frame.cell_m * frame.cell_m +
                                           kHillslopeCells * math::square(settings_->frame.cell_m));
    const auto k = static_cast<float>(fluvial.k);
    const auto n = static_cast<float>(fluvial.n);
    parallel_rows(ctx, window_.height, [&](int y) {
        // A change of base level climbs a hillslope at n U / S.
        std::vector<float> slope(window_.width);
        for (int x = 0; x < window_.width; ++x) slope[x] = area_m2(x, y) + own_m2;
        pow_each(ctx.simd, slope, static_cast<float>(fluvial.m));
        for (int x = 0; x < window_.width; ++x)
            slope[x] = 1e-3F * uplift(x, y) / (k * erodibility(x, y) * slope[x]);
        if (n != 1) pow_each(ctx.simd, slope, 1 / n);
        for (int x = 0; x < window_.width; ++x) {
            const float pace = wanted_m_yr * slope[x] / (n * 1e-3F * uplift(x, y));
            uplift(x, y) *= pace;
            erodibility(x, y) *= pace;
        }
    });
    const auto onto = [&](const Grid<float>& values) {
        return resample(ctx, window_, values, frame, Interpolation::linear);
    };
    return {.land = coarsen_land(ctx, frame_, *land_, frame),
            .uplift_mm_yr = onto(uplift),
            .erodibility = onto(erodibility),
            .hillslope_area = onto(area_m2),
            .soil = onto(crop(ctx, survey_->soil)),
            .rainfall = survey_->rainfall.empty() ? Grid<float>() : onto(crop(ctx, survey_->rainfall)),
            .closed_edge = survey_->closed_edge};
}

Grid<float> PacedForcing::initial_height_m(const Context& ctx, const Frame& frame) const {
    // As high as a few dozen steps of uplift, so that plains start with hills of their own size.
    const ForcingGrids grids = sample(ctx, frame);
    const auto span_kyr = static_cast<float>(0.004 * paced_level(frame, rung_of(frame.cell_m)).dt_yr);
    Grid<float> height_m =
        Noise(settings_->seed["relief"], {14 * frame.cell_m, 3, 0.5, frame.period_m()}).grid(ctx, frame);
    parallel_rows(ctx, frame.height, [&](int y) {
        for (int x = 0; x < frame.width; ++x) {
            float& height = height_m(x, y);
            const bool outlet = grids.land(x, y) == 0 || frame.on_edge(x, y);
            height = outlet ? 0.0F
                            : span_kyr * grids.uplift_mm_yr(x, y) *
                                  (0.5F + 0.5F * height / math::hypot(1.5F, height));
        }
    });
    return height_m;
}

Grid<float> PacedForcing::sea_depth_m(const Context& /*ctx*/, const Frame& frame) const {
    return Grid<float>(frame);
}

Level paced_level(const Frame& frame, int rung) {
    Level level = refining_level({}, rung, 1);
    level.frame = frame;
    return level;
}

}  // namespace thalweg
