#pragma once

#include "render/canvas.hpp"

namespace thalweg {

/// `light.exaggeration`, or a round one under which `surface_m` shows its form.
double choose_exaggeration(const Context& ctx, const Frame& pixels, const Grid<float>& surface_m,
                           const Light& light);

/// How each pixel is lit, from -1 in deep shade, through 0 on level ground, to 1 facing the light.
Grid<float> shade_relief(const Context& ctx, const Frame& pixels, const Grid<float>& surface_m,
                         const Light& light);

/// Light is warm and shade is cool, as on a Swiss map, so that form reads without greying the tints.
inline Colour illuminate(Colour colour, float lit) {
    if (lit >= 0.0F) return blend(colour, rgb(0xfffbe8), 0.62F * lit);
    const auto dim = [lit](std::uint8_t channel, float loss) {
        return static_cast<std::uint8_t>(static_cast<float>(channel) * (1.0F + loss * lit));
    };
    return {dim(colour.r, 0.80F), dim(colour.g, 0.73F), dim(colour.b, 0.54F)};
}

}  // namespace thalweg
