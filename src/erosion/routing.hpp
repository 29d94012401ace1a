// Steepest descent, a row at a time. A receiver is always strictly lower. Only the row's span is written.
#pragma once

#include "erosion/domain.hpp"
#include "erosion/way.hpp"

namespace thalweg {

/// Links each cell of row `y` to one neighbour (D8). Outlets and pits get `kOutlet`.
void link_row(Simd simd, const Domain& domain, const Grid<float>& height_m, int y, Grid<std::uint8_t>& links);

/// Routes each cell of row `y` to that neighbour or, with two `receivers`, to the two at the foot of the
/// steepest triangular facet (D-infinity; Tarboton 1997).
void route_row(Simd simd, const Domain& domain, const Grid<float>& height_m, int y, int receivers,
               Route* row);

}  // namespace thalweg
