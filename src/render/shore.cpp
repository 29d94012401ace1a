#include "render/shore.hpp"

#include "core/filters.hpp"
#include "core/math.hpp"
#include "core/parallel.hpp"

namespace thalweg {

Shore::Shore(const Context& ctx, const View& view, const Mask& land) : inland_(view.pixels) {
    if (std::find(land.begin(), land.end(), 0) == land.end()) {
        std::fill(inland_.begin(), inland_.end(), kFar);
        return;
    }
    // Wide enough to round off the steps, and narrow enough to keep an islet of four cells.
    constexpr double kSigmaBlocks = 0.75;
    const RowSource mask = [&](int y, std::span<float> row) {
        std::transform(land.row(y), land.row(y) + row.size(), row.begin(),
                       [](std::uint8_t is) { return is != 0 ? 1.0F : 0.0F; });
    };
    *this = Shore(
        ctx, view.pixels,
        enlarge(ctx, view,
                gaussian_blur(ctx, view.blocks, pool(ctx, view, mask), kSigmaBlocks * view.blocks.cell_m)));
}

Shore::Shore(const Context& ctx, const Frame& pixels, const Grid<float>& cover) {
    // The coast is where the cover is a half, and the cover's gradient says how far off that is.
    inland_ = make_grid(ctx, pixels, [&](int x, int y) -> std::int8_t {
        const float excess = cover(x, y) - 0.5F;
        if (std::abs(excess) > 0.499F) return excess > 0.0F ? kFar : -kFar;
        const float gradient =
            0.5F * math::hypot(cover(pixels.column(x + 1), y) - cover(pixels.column(x - 1), y),
                               cover(x, pixels.row(y + 1)) - cover(x, pixels.row(y - 1)));
        return static_cast<std::int8_t>(
            std::clamp<float>(kStepsPerPixel * excess / std::max(gradient, 1e-6F), -kFar, kFar));
    });
}

}  // namespace thalweg
