#include "pipeline/climate_stage.hpp"

#include "climate/local_rain.hpp"
#include "core/math.hpp"
#include "core/parallel.hpp"
#include "core/resample.hpp"
#include "erosion/solver.hpp"

namespace thalweg {
namespace {

class RainedForcing final : public Forcing {
public:
    RainedForcing(std::unique_ptr<Forcing> dry, const Frame& frame, Grid<float> rainfall)
        : dry_(std::move(dry)), frame_(frame), rainfall_(std::move(rainfall)) {}

    ForcingGrids sample(const Context& ctx, const Frame& frame) const override {
        ForcingGrids grids = dry_->sample(ctx, frame);
        grids.rainfall = resample(ctx, frame_, rainfall_, frame, Interpolation::linear);
        return grids;
    }
    Grid<float> initial_height_m(const Context& ctx, const Frame& frame) const override {
        return dry_->initial_height_m(ctx, frame);
    }
    Grid<float> sea_depth_m(const Context& ctx, const Frame& frame) const override {
        return dry_->sea_depth_m(ctx, frame);
    }

private:
    std::unique_ptr<Forcing> dry_;
    Frame frame_;
    Grid<float> rainfall_;
};

/// The first levels of the full ladder, which are the same at any size of run. A file has its heights
/// already.
SolvedGround rough_ground(const Context& ctx, const Manifest& manifest, const Frame& frame,
                          FluvialParams params, const Forcing& forcing) {
    if (manifest.source.kind == "file" || params.steps == 0) {
        const Frame coarse = frame.with_cell(std::ldexp(1.0, coarsest_rung(frame) - 1));
        return {coarse, forcing.initial_height_m(ctx, coarse)};
    }
    params.levels = 0;
    std::vector<Level> levels = plan_ladder(frame, params, 1);
    levels.resize(std::min<std::size_t>(levels.size(), 2));
    const Frame coarse = levels.back().frame;
    return {coarse, erode_on(ctx, std::move(levels), forcing, params, Seed(manifest.seed), {}).height_m};
}

}  // namespace

std::unique_ptr<Forcing> with_rain(const Context& ctx, const Manifest& manifest, const Frame& frame,
                                   const FluvialParams& params, std::unique_ptr<Forcing> dry) {
    if (!manifest.has_climate) return dry;
    const SolvedGround ground = rough_ground({ctx.executor, ctx.simd}, manifest, frame, params, *dry);
    const RainMap rain = rain_over(ctx, ground.frame, ground.height_m, 0, settle(manifest.climate));
    const Mask land = make_mask(ctx, ground.frame, [&](std::size_t i) { return ground.height_m[i] > 0; });
    return std::make_unique<RainedForcing>(std::move(dry), ground.frame,
                                           relative_rain(ctx, rain, ground.frame, land, Mask(ground.frame)));
}

void add_climate_fields(const Context& ctx, const Manifest& manifest, Geology& geology) {
    // Rounded, the fields take a fraction of the disk.
    constexpr float kMoistureSteps = 1024;
    const SettledClimate climate = settle(manifest.climate);
    const Frame& frame = geology.frame;
    const RainMap rain = rain_over(ctx, frame, geology.height_m, geology.sea_level_m, climate);
    Grid<float> rain_mm_yr = resample(ctx, rain.frame, rain.rain_mm_yr, frame, Interpolation::cubic);
    Grid<float> moisture(frame);
    const auto temperature_c = static_cast<float>(climate.temperature_c);
    const auto sea_level_m = static_cast<float>(geology.sea_level_m);
    parallel_cells(ctx, frame, [&](std::size_t i) {
        rain_mm_yr[i] = std::round(std::max(rain_mm_yr[i], 1.0F));
        moisture[i] = std::round(kMoistureSteps * moisture_of(rain_mm_yr[i], temperature_c,
                                                              geology.height_m[i] - sea_level_m)) /
                      kMoistureSteps;
    });
    // From 0 where forest grows to 1 where nothing does.
    geology.fields["aridity"] = make_grid(ctx, frame, [&](int x, int y) {
        return std::round(kMoistureSteps * math::smoothstep(0.48F, 0.04F, moisture(x, y))) / kMoistureSteps;
    });
    geology.fields["rainfall"] = std::move(rain_mm_yr);
    geology.fields["moisture"] = std::move(moisture);
}

Runoff runoff_of(const Geology& geology) {
    const Grid<float>* rain_mm_yr = geology.field("rainfall");
    const Grid<float>* moisture = geology.field("moisture");
    if (rain_mm_yr == nullptr || moisture == nullptr) return {};
    return [=](std::uint32_t cell) { return runoff_mm_yr((*rain_mm_yr)[cell], (*moisture)[cell]); };
}

}  // namespace thalweg
