#pragma once

#include "render/canvas.hpp"
#include "render/view.hpp"

namespace thalweg {

/// The coast as a smooth curve, rather than as the steps of the land mask.
class Shore {
public:
    Shore(const Context& ctx, const View& view, const Mask& land);
    /// From the share of each pixel that is land, which must be smooth.
    Shore(const Context& ctx, const Frame& pixels, const Grid<float>& cover);

    /// What pixel (x, y) shows, of the land, the sea and the line between them.
    Colour choose(int x, int y, Colour land, Colour sea, Colour line) const {
        const std::int8_t inland = inland_(x, y);
        if (inland == kFar) return land;
        if (inland == -kFar) return sea;
        const float inland_px = static_cast<float>(inland) / kStepsPerPixel;
        return blend(blend(sea, land, saturate(inland_px + 0.5F)), line,
                     0.85F * saturate(1.1F - std::abs(inland_px)));
    }

private:
    static constexpr std::int8_t kFar = 127;
    static constexpr float kStepsPerPixel = 100.0F;

    /// The distance from the coast, negative at sea.
    Grid<std::int8_t> inland_;
};

}  // namespace thalweg
