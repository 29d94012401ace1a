// Matching pixels to a short list of colours, for paintings and overlays alike.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/colour.hpp"
#include "core/context.hpp"
#include "core/grid.hpp"

namespace thalweg {

/// The colour of each label. One without a colour matches nothing.
using Swatches = std::vector<std::optional<Colour>>;

/// The label of a pixel that is less than half opaque.
constexpr std::uint8_t kUnpainted = 255;

constexpr bool is_painted(Pixel pixel) {
    return pixel.alpha >= 128;
}

constexpr int squared_distance(Colour a, Colour b) {
    return (a.r - b.r) * (a.r - b.r) + (a.g - b.g) * (a.g - b.g) + (a.b - b.b) * (a.b - b.b);
}

/// Pixels of much the same colour that match no swatch.
struct Stray {
    /// Their mean.
    Colour colour;
    std::uint64_t pixels = 0;
    /// One of them, counted from the top left.
    int x = 0;
    int y = 0;
    /// The label of the nearest swatch.
    int nearest = 0;
};

struct Strays {
    std::uint64_t pixels = 0;
    /// The commonest few, commonest first.
    std::vector<Stray> colours;
};

struct Matched {
    /// The nearest swatch in RGB, the first of equals, or `kUnpainted`.
    Grid<std::uint8_t> labels;
    std::uint64_t unpainted = 0;
    /// All that lie further than `match_distance` from every swatch.
    std::uint64_t far = 0;
    /// Those of them that are no fringe of a brush or a codec.
    Strays strays;
};

Matched match_swatches(const Context& ctx, const Grid<Pixel>& pixels, const Swatches& swatches,
                       double match_distance);

/// "#ff0000 (120 pixels, as at x 3, y 40)".
std::string describe(const Stray& stray);

}  // namespace thalweg
