// Reads a tiled grid of heights at any spacing.
#pragma once

#include <functional>
#include <span>

#include "runtime/tiling.hpp"

namespace thalweg {

/// `T` is float or std::uint16_t.
template <class T>
struct TiledHeights {
    Frame frame;
    int tile_side = 1;
    /// Gives the tiles of these numbers, of which none repeats.
    std::function<std::vector<Tile<T>>(std::span<const std::size_t>)> tiles;
    /// A sample stands for `zero_m + sample * step_m`.
    double zero_m = 0;
    double step_m = 1;
};

/// `at_m` as a place among `count` samples: within the first turn of a cylinder, or held between flat edges.
double place_among(double at_m, int count, double cell_m, bool wraps);

/// Sample (i, j) of `window` stands at (i, j) times `spacing_m`. It is found by the cubic of Catmull & Rom
/// (1974), and does not depend on the window.
template <class T>
void sample_heights(const TiledHeights<T>& grid, const SampleWindow& window, double spacing_m, float* out,
                    std::size_t stride);

}  // namespace thalweg
