// Finds the colours that a painter meant, under the noise of codecs, brushes and paper.
#pragma once

#include <cstdint>
#include <vector>

#include "core/colour.hpp"
#include "core/context.hpp"
#include "core/grid.hpp"

namespace thalweg {

struct FoundColours {
    /// Colours that cover ground, the commonest first.
    std::vector<Colour> fills;
    /// Colours seen only in thin lines.
    std::vector<Colour> inks;
    /// The painting, sampled down: an index into `fills`, or one of the two values below.
    Grid<std::uint8_t> labels;

    static constexpr std::uint8_t kBlank = 254;
    /// On a line or an edge.
    static constexpr std::uint8_t kUnsure = 255;
};

FoundColours find_colours(const Context& ctx, const Grid<Pixel>& pixels);

/// In RGB.
double colour_distance(Colour a, Colour b);
/// From 0 to 255.
double brightness(Colour colour);

}  // namespace thalweg
