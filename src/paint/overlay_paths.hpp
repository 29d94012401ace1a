// From painted strokes to their centre lines, all in pixels. Pixel (x, y) covers [x, x + 1) by [y, y + 1).
#pragma once

#include <span>
#include <vector>

#include "core/regions.hpp"
#include "core/vec2.hpp"

namespace thalweg {

/// Whether `mask` is set at a pixel that may lie across the seam or outside it.
inline bool is_set(const Frame& frame, const Mask& mask, int x, int y) {
    return y >= 0 && y < frame.height && (frame.wraps || (x >= 0 && x < frame.width)) &&
           mask(frame.column(x), y) != 0;
}

/// Fills the small holes that a textured brush leaves, which would otherwise each become a loop.
void fill_pinholes(const Frame& frame, Mask& strokes);

/// Peels `strokes` down to lines one pixel wide that have the same pieces and loops.
Mask thin(const Frame& frame, const Mask& strokes);

struct PixelLine {
    std::vector<Vec2> points;
    double width = 0;
    int from = 0;
    int to = 0;
};

/// The smooth lines of one connected patch of `strokes`, without the spurs of its `skeleton`. A dot has none.
std::vector<PixelLine> trace_lines(const Frame& frame, const Mask& strokes, const Mask& skeleton,
                                   std::span<const Regions::Run> patch);

double polyline_length(std::span<const Vec2> points);

}  // namespace thalweg
