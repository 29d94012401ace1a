#include "erosion/existing_ground.hpp"

#include "core/parallel.hpp"
#include "core/resample.hpp"

namespace thalweg {
namespace {

class ExistingGround final : public Forcing {
public:
    ExistingGround(const Frame& frame, const Grid<float>& height_m, const Mask& land, double uplift_mm_yr)
        : frame_(frame),
          height_m_(&height_m),
          land_(&land),
          uplift_mm_yr_(static_cast<float>(uplift_mm_yr)) {}

    ForcingGrids sample(const Context& ctx, const Frame& frame) const override {
        return {.land = land_on(ctx, frame), .uplift_mm_yr = Grid<float>(frame, uplift_mm_yr_)};
    }

    Grid<float> initial_height_m(const Context& ctx, const Frame& frame) const override {
        const Mask land = land_on(ctx, frame);
        Grid<float> height = resample(ctx, frame_, *height_m_, frame, Interpolation::linear);
        parallel_cells(ctx, frame, [&](std::size_t i) { height[i] = land[i] != 0 ? height[i] : 0.0F; });
        return height;
    }

    Grid<float> sea_depth_m(const Context& ctx, const Frame& frame) const override {
        const Mask land = land_on(ctx, frame);
        Grid<float> depth = resample(ctx, frame_, *height_m_, frame, Interpolation::linear);
        parallel_cells(ctx, frame,
                       [&](std::size_t i) { depth[i] = land[i] != 0 ? 0.0F : std::max(0.0F, -depth[i]); });
        return depth;
    }

private:
    Mask land_on(const Context& ctx, const Frame& frame) const {
        if (frame == frame_) return land_->clone();
        const Grid<float> own =
            make_grid(ctx, frame_, [&](int x, int y) { return (*land_)(x, y) != 0 ? 1.0F : 0.0F; });
        const Grid<float> share = resample(ctx, frame_, own, frame, Interpolation::linear);
        return make_mask(ctx, frame, [&](std::size_t i) { return share[i] > 0.5F; });
    }

    Frame frame_;
    const Grid<float>* height_m_;
    const Mask* land_;
    float uplift_mm_yr_;
};

}  // namespace

std::unique_ptr<Forcing> make_existing_ground(const Frame& frame, const Grid<float>& height_m,
                                              const Mask& land, double uplift_mm_yr) {
    return std::make_unique<ExistingGround>(frame, height_m, land, uplift_mm_yr);
}

}  // namespace thalweg
