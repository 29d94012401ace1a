#include "erosion/solver.hpp"

#include "core/array_math.hpp"
#include "core/math.hpp"
#include "core/resample.hpp"
#include "erosion/calibration.hpp"
#include "erosion/flow_tree.hpp"
#include "erosion/refine.hpp"
#include "erosion/stepper.hpp"

namespace thalweg {
namespace {

/// Cells wider than this hold whole hillslopes, and so no gullies.
constexpr double kWidestGullyCellM = 32;
/// The last level is not scaled afterwards, unless it is among this many first ones and may still be far out.
constexpr std::size_t kRoughLevels = 4;

double mean_uplift_mm_yr(const Context& ctx, const Frame& frame, const Forcing& forcing) {
    const ForcingGrids grids = forcing.sample(ctx, frame.with_cell(std::ldexp(1.0, coarsest_rung(frame))));
    double sum = 0;
    double cells = 0;
    for (std::size_t i = 0; i < grids.land.size(); ++i) {
        if (grids.land[i] == 0) continue;
        sum += std::abs(grids.uplift_mm_yr[i]);
        ++cells;
    }
    return sum / std::max(cells, 1.0);
}

/// Where a divide would stand steeper than landslides allow, they lengthen the hillslope instead: its area
/// grows until the slope is held. The hard cap, which leaves facets, then seldom binds.
void lengthen_steep_hillslopes(const Context& ctx, const Frame& frame, FluvialParams& params,
                               ForcingGrids& forcing) {
    if (params.max_slope_deg >= 90) return;
    const double threshold = 0.6 * math::tan(math::radians(params.max_slope_deg));
    const auto scale = static_cast<float>(1e-3 / (params.k * math::pow(threshold, params.n)));
    const auto given_m2 = static_cast<float>(params.hillslope_area_m2);
    const auto cell_m2 = static_cast<float>(frame.cell_m * frame.cell_m);
    const bool uniform = forcing.hillslope_area.empty();
    if (uniform) forcing.hillslope_area = Grid<float>(frame);
    parallel_rows(ctx, frame.height, [&](int y) {
        std::vector<float> needed_m2(forcing.uplift_mm_yr.row(y), forcing.uplift_mm_yr.row(y) + frame.width);
        for (float& value : needed_m2) value = std::max(value, 0.0F) * scale;
        if (!forcing.erodibility.empty()) {
            for (int x = 0; x < frame.width; ++x) needed_m2[x] /= forcing.erodibility(x, y);
        }
        pow_each(ctx.simd, needed_m2, static_cast<float>(1 / params.m));
        float* area = forcing.hillslope_area.row(y);
        for (int x = 0; x < frame.width; ++x) {
            area[x] = math::hypot(uniform ? given_m2 : given_m2 * area[x],
                                  std::clamp(needed_m2[x] - cell_m2, 0.0F, 1e7F));
        }
    });
    params.hillslope_area_m2 = 1;  // The grid now holds square metres.
}

/// Sets each land sample on the frame's edge to `height(h)`, where h is the height of its neighbour inside.
template <class Height>
void set_edge(const Frame& frame, const Mask& land, Grid<float>& height_m, const Height& height) {
    for (int y = 0; y < frame.height; ++y) {
        const int stride = y == 0 || y == frame.height - 1 ? 1 : frame.width - 1;
        for (int x = 0; x < frame.width; x += stride) {
            if (land(x, y) == 0 || !frame.on_edge(x, y)) continue;
            const int inner_x = frame.wraps ? x : std::clamp(x, 1, frame.width - 2);
            height_m(x, y) = height(height_m(inner_x, std::clamp(y, 1, frame.height - 2)));
        }
    }
}

/// One solve, as it goes down the ladder.
class Solve {
public:
    Solve(const Context& ctx, const Forcing& forcing, const FluvialParams& params, Seed seed,
          std::vector<Level> levels)
        : ctx_(&ctx),
          forcing_(&forcing),
          params_(params),
          seed_(seed),
          levels_(std::move(levels)),
          calibration_(params) {
        for (const Level& level : levels_) work_ += static_cast<double>(level.frame.size()) * level.steps;
    }

    Landscape run(const Frame& frame, SolvedGround start = {}) {
        const Frame* before = start.height_m.empty() ? nullptr : &start.frame;
        landscape_.height_m = std::move(start.height_m);
        bool drained = true;
        for (std::size_t i = 0; i < levels_.size(); ++i) {
            solve_level(levels_[i], i > 0 ? &levels_[i - 1].frame : before);
            drained = !calibration_.active() || (i + 1 == levels_.size() && i >= kRoughLevels);
            if (!drained) calibration_.correct(*ctx_, levels_[i].frame, landscape_.height_m);
        }
        if (levels_.back().frame != frame) {
            coarsen_onto(frame);
            drained = false;
        }
        if (!drained) {
            const Domain domain(*ctx_, frame, landscape_.forcing.land);
            FlowTree(*ctx_, domain, landscape_.height_m).fill(landscape_.height_m);
        }
        ForcingGrids& kept = landscape_.forcing;
        kept = {std::move(kept.land), std::move(kept.uplift_mm_yr), std::move(kept.erodibility)};
        return std::move(landscape_);
    }

private:
    void sample_forcing(const Frame& frame) {
        landscape_.forcing = {};
        landscape_.forcing = forcing_->sample(*ctx_, frame);
        calibration_.scale_uplift(*ctx_, frame, landscape_.forcing.uplift_mm_yr);
    }

    /// Puts a closed edge out of any hollow's reach.
    void bar_edge(const Frame& frame) {
        if (!landscape_.forcing.closed_edge) return;
        set_edge(frame, landscape_.forcing.land, landscape_.height_m, [](float /*inner_m*/) { return 1e7F; });
    }

    /// Keeps a closed edge just above the ground inside it, so that it takes neither water nor soil.
    void mirror_edge(const Frame& frame) {
        if (!landscape_.forcing.closed_edge) return;
        set_edge(frame, landscape_.forcing.land, landscape_.height_m,
                 [](float inner_m) { return inner_m + 16 * least_rise(inner_m); });
    }

    /// `before` is where the heights lie now; null if there are none.
    void solve_level(const Level& level, const Frame* before) {
        const Context& ctx = *ctx_;
        const Frame& frame = level.frame;
        sample_forcing(frame);
        ForcingGrids& grids = landscape_.forcing;
        const Domain domain(ctx, frame, grids.land);

        Grid<float>& height_m = landscape_.height_m;
        Grid<float>& fill_m = landscape_.fill_m;
        const bool refines = before != nullptr && *before != frame;
        if (refines) {
            height_m =
                refine_ground(ctx, *before, height_m, level, domain, grids.land, seed_["ground"][level.rung]);
            bar_edge(frame);
            FlowTree(ctx, domain, height_m).breach(height_m);
            if (!fill_m.empty()) fill_m = resample(ctx, *before, fill_m, frame, Interpolation::linear);
        } else {
            if (before == nullptr) height_m = forcing_->initial_height_m(ctx, frame);
            bar_edge(frame);
            FlowTree(ctx, domain, height_m).fill(height_m);
            if (smallest(ctx, grids.uplift_mm_yr) < 0) fill_m = Grid<float>(frame);
        }
        mirror_edge(frame);

        FluvialParams params = params_;
        params.grade = calibration_.grade();
        if (!refines || level.nominal_cell_m() > kWidestGullyCellM) params.gullying = 0;
        if (levels_.size() > 1 || refines)
            vary_erodibility(ctx, level, seed_["rock"][level.rung], grids.erodibility);
        lengthen_steep_hillslopes(ctx, frame, params, grids);
        // Only now, so that a hard bed may stand steeper than the hillside that it is in.
        if (grids.expose) grids.expose(ctx, height_m, grids.erodibility);

        Stepper stepper(ctx, domain, grids, params, level.dt_yr);
        if (before != nullptr) stepper.assume_balance(height_m);
        for (int step = 0; step < level.steps; ++step) {
            stepper.step(height_m, fill_m.empty() ? nullptr : &fill_m);
            mirror_edge(frame);
            done_ += static_cast<double>(frame.size());
            ctx.progress(done_ / work_);
        }
        landscape_.cell_steps += domain.cells() * level.steps;
    }

    /// For a frame too coarse to hold the main valleys, which were solved on a finer one.
    void coarsen_onto(const Frame& frame) {
        const Frame& solved = levels_.back().frame;
        sample_forcing(frame);
        for (Grid<float>* grid : {&landscape_.height_m, &landscape_.fill_m}) {
            if (grid->empty()) continue;
            const auto scale = static_cast<float>(frame.cell_m / solved.cell_m);
            *grid = make_grid(*ctx_, frame, [&](int x, int y) {
                if (landscape_.forcing.land(x, y) == 0) return 0.0F;
                return sample_linear(solved, *grid, static_cast<float>(x) * scale,
                                     static_cast<float>(y) * scale);
            });
        }
    }

    const Context* ctx_;
    const Forcing* forcing_;
    FluvialParams params_;
    Seed seed_;
    std::vector<Level> levels_;
    Calibration calibration_;
    Landscape landscape_;
    double work_ = 0;
    double done_ = 0;
};

}  // namespace

Landscape erode(const Context& ctx, const Frame& frame, const Forcing& forcing, const FluvialParams& params,
                Seed seed) {
    const double uplift_mm_yr =
        params.n == 1 || params.levels == 1 ? 1.0 : mean_uplift_mm_yr(ctx, frame, forcing);
    return Solve(ctx, forcing, params, seed, plan_ladder(frame, params, uplift_mm_yr)).run(frame);
}

Landscape erode_on(const Context& ctx, std::vector<Level> levels, const Forcing& forcing,
                   const FluvialParams& params, Seed seed, SolvedGround start) {
    const Frame frame = levels.back().frame;
    return Solve(ctx, forcing, params, seed, std::move(levels)).run(frame, std::move(start));
}

}  // namespace thalweg
