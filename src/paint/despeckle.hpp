// Mends the labels that the nearest colour gets wrong at edges. See docs/paintings.md.
#pragma once

#include "paint/swatches.hpp"

namespace thalweg {

/// Where one colour fades into another by way of a third's label, splits the fade between its two ends.
/// Both functions leave `kUnpainted` alone, and return the number of changes.
std::uint64_t resolve_fades(const Context& ctx, const Frame& frame, const Grid<Pixel>& pixels,
                            const Swatches& swatches, Grid<std::uint8_t>& labels);

/// Does that, and undoes what a lossy codec does at edges, where it keeps brightness sharp but smears hue.
std::uint64_t despeckle(const Context& ctx, const Frame& frame, const Grid<Pixel>& pixels,
                        const Swatches& swatches, Grid<std::uint8_t>& labels);

}  // namespace thalweg
