#pragma once

#include "stats/statistics.hpp"

namespace thalweg {

/// What became of each class of `ground.painted`. It leaves `expected` unset.
PaintingFigures measure_painting(const Context& ctx, const Ground& ground);

}  // namespace thalweg
