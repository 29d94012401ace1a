#pragma once

#include "core/frame.hpp"
#include "water/waters.hpp"

namespace thalweg {

/// Cuts each reach where it crosses a cylinder's seam, and moves the parts into the world, so that a GIS
/// shows every line on the grid. The seam lies half a cell west of column 0, where the grid's pixels end.
void cut_at_seam(const Frame& frame, Waters& waters);

}  // namespace thalweg
