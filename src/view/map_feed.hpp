// Sends a page only those parts of a map that differ from what it has. web/src/view/live_map.ts is the other
// end.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "core/vec2.hpp"

namespace thalweg::view {

/// A square of samples that follows the focus. Sample (i, j) stands at `zero_m` plus (i, j) times the cell.
struct MapWindow {
    std::string name;
    int side = 0;
    /// 1, 2 or 4.
    int channels = 1;
    double cell_m = 1;
    Vec2 zero_m;
    /// The north-west sample.
    std::array<std::int64_t, 2> first{};
    /// Taken from the first channel already, since half floats would lose its precision.
    double bias = 0;
    /// Row by row, with the channels interleaved. Empty if nothing has changed since the last time.
    std::vector<float> samples;
};

/// In texels: x, y, width and height.
using Rectangle = std::array<int, 4>;

/// The page stores sample (i, j) at (i, j) modulo the side, so a window that moves changes only a strip.
class MapFeed {
public:
    /// Appends the half floats of the rectangles that it returns.
    std::vector<Rectangle> changes(const MapWindow& window, std::string& halves);

private:
    std::vector<float> sent_;
    std::vector<float> turned_;
};

}  // namespace thalweg::view
