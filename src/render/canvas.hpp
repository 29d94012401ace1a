#pragma once

#include <algorithm>
#include <array>
#include <string>

#include "core/context.hpp"
#include "core/grid.hpp"
#include "render/palette.hpp"

namespace thalweg {

using Canvas = Grid<Colour>;

/// From `from` at 0 to `to` at 1.
inline Colour blend(Colour from, Colour to, float share) {
    const auto weight = static_cast<int>(share * 256.0F);
    const auto mix = [weight](int a, int b) {
        return static_cast<std::uint8_t>((a * (256 - weight) + b * weight + 128) >> 8);
    };
    return {mix(from.r, to.r), mix(from.g, to.g), mix(from.b, to.b)};
}

/// Into [0, 1]; NaN gives 0.
inline float saturate(float value) {
    return std::min(std::max(0.0F, value), 1.0F);
}

/// A ramp, ready to be read at every pixel.
class ColourTable {
public:
    explicit ColourTable(const Ramp& ramp);
    /// Held at both ends.
    Colour operator()(float at) const { return colours_[static_cast<int>(saturate(at) * kSteps)]; }

private:
    static constexpr int kSteps = 1024;
    std::array<Colour, kSteps + 1> colours_;
};

/// Stops at even intervals, from colours written 0xRRGGBB; at least two.
Ramp even_ramp(std::initializer_list<std::uint32_t> colours);

/// The part of the rectangle that lies on the canvas.
void fill_rectangle(Canvas& canvas, int left, int top, int width, int height, Colour colour);

/// Averaged down until neither side is longer than `longest_side`.
Canvas shrink(const Context& ctx, const Canvas& canvas, int longest_side);

std::string to_png(const Context& ctx, const Canvas& canvas);
std::string to_jpeg(const Canvas& canvas);

}  // namespace thalweg
