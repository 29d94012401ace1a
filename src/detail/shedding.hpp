#pragma once

#include <cmath>

#include "detail/loops.hpp"

namespace thalweg {

/// The height that a sample sheds in one pass: east and south if positive, west and north if negative.
struct Shed {
    float x, y;
};

/// Half of the largest excess, shared between the two axes by their drops. The slope is that of the plane
/// through the lower neighbours, so ground rests at one angle whichever way it faces; a test of each
/// neighbour alone would leave octagonal cones. `stands` is the drop over one cell at that angle.
inline Shed shed(float to_west, float to_east, float to_north, float to_south, float stands) {
    const float x = greater(greater(to_west, to_east), 0.0F);
    const float y = greater(greater(to_north, to_south), 0.0F);
    const float drop = std::sqrt(x * x + y * y);
    const float share = 0.5F * greater(x, y) * greater(drop - stands, 0.0F) / (drop * (x + y) + 1e-20F);
    return {share * (to_east > to_west ? x : -x), share * (to_south > to_north ? y : -y)};
}

/// What a sample gains, from what it and its neighbours shed along the axis that joins them.
inline float gain(Shed own, float west, float east, float north, float south) {
    return (greater(west, 0.0F) - lesser(east, 0.0F)) + (greater(north, 0.0F) - lesser(south, 0.0F)) -
           (std::abs(own.x) + std::abs(own.y));
}

}  // namespace thalweg
