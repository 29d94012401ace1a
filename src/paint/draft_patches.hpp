// Where each of a painting's colours lies, which says more than its hue does.
#pragma once

#include <array>
#include <vector>

#include "paint/draft_colours.hpp"

namespace thalweg {

/// All the ground of one colour, once lines and lettering have dissolved.
struct Patch {
    Colour colour;
    /// It stands for the transparent pixels.
    bool blank = false;
    /// Of the painting's area.
    double share = 0;
    /// Of its own area, the share in the top and bottom sixths.
    double polar = 0;
    /// How much it holds of the west, east, north and south edges.
    std::array<double, 4> edges{};
    /// The length of its boundary with each patch, in the painting's longer sides.
    std::vector<double> contact;
    /// Shades of one gradient or texture share this: the index of the first of them.
    std::size_t family = 0;
};

struct Patches {
    std::vector<Patch> patches;
    /// Lines, lettering and frames.
    std::vector<Colour> strokes;
    /// White serves both for outlines and for a polar cap.
    bool stroke_caps_pole = false;
    /// The patch at each sample.
    Grid<std::uint8_t> labels;
};

Patches find_patches(const Context& ctx, FoundColours found);

/// The greatest channel less the least.
int chroma(Colour colour);

}  // namespace thalweg
