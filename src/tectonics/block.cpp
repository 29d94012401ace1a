#include "tectonics/block.hpp"

#include "core/parallel.hpp"

namespace thalweg {
namespace {

class Block final : public Forcing {
public:
    Block(double uplift_mm_yr, Seed seed) : uplift_mm_yr_(static_cast<float>(uplift_mm_yr)), seed_(seed) {}

    ForcingGrids sample(const Context& /*ctx*/, const Frame& frame) const override {
        return {.land = Mask(frame, 1), .uplift_mm_yr = Grid<float>(frame, uplift_mm_yr_)};
    }

    Grid<float> initial_height_m(const Context& ctx, const Frame& frame) const override {
        return make_grid(ctx, frame, [&](int x, int y) {
            return frame.on_edge(x, y) ? 0.0F : static_cast<float>(seed_[y][x].unit());
        });
    }

    Grid<float> sea_depth_m(const Context& /*ctx*/, const Frame& frame) const override {
        return Grid<float>(frame);
    }

private:
    float uplift_mm_yr_;
    Seed seed_;
};

}  // namespace

std::unique_ptr<Forcing> make_block(double uplift_mm_yr, Seed seed) {
    return std::make_unique<Block>(uplift_mm_yr, seed["block"]);
}

}  // namespace thalweg
