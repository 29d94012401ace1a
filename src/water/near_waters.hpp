#pragma once

#include <span>

#include "water/water_pieces.hpp"

namespace thalweg {

/// Drops the rivers and lakes that cannot change what a `WaterIndex` on `frame` says of `boxes`, for
/// distances up to `cap_m`. Ids then no longer give places. A river's bed may be lowered by one that it
/// touches, so all that touch stay or go together.
void keep_waters_near(const Frame& frame, std::span<const SampleBox> boxes, double cap_m, Waters& waters);

}  // namespace thalweg
