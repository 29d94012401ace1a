// What roughening needs to know of the painted shore, in one window of pixels.
#pragma once

#include <cstdint>

#include "core/grid.hpp"

namespace thalweg {

/// The furthest that a shore may move, in pixels. It keeps squared distances within 16 bits.
constexpr float kMostShiftPx = 80;

/// A multiplier of the jitter is held in these parts.
constexpr int kJitterParts = 64;

using Shorts = Grid<std::int16_t>;

/// How far from a pixel the shore can matter, where it may move by `shift_px`.
int shore_reach_px(float shift_px);

/// The squared distance to the nearest pixel where `land` is `value`. It is exact up to `reach_px`.
Shorts squared_distance(const Mask& land, std::uint8_t value, int reach_px);

/// The largest of `values` within `reach_px` along each axis.
Shorts widest_within(const Shorts& values, int reach_px);

/// Carries marks' multipliers over the waterline, so that a stroke on either side is enough, and fades them
/// out beyond. Where marks disagree, the one that calms the shore wins.
Shorts spread_marks(const Shorts& parts, int pin_reach_px, int rough_reach_px);

}  // namespace thalweg
