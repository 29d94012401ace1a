#pragma once

#include "erosion/domain.hpp"

namespace thalweg {

/// `Links::share` when all the water takes the diagonal.
constexpr int kWholeShare = 128;

/// Where each cell sends its water. Outlets and pits hold `kOutlet`.
struct Links {
    Links(const Frame& frame, int receivers);

    bool two() const { return !second.empty(); }

    Grid<std::uint8_t> first;
    /// With two receivers: `first` lies along an axis and `second` on a diagonal, unless one takes all the
    /// water, when both name it.
    Grid<std::uint8_t> second;
    /// With two receivers: the tangent of the flow's angle from the axis, which is the diagonal's part of
    /// the water, from 0 to `kWholeShare`.
    Grid<std::uint8_t> share;
};

/// Links row `y` by steepest descent: to one neighbour (D8), or to the two at the foot of the steepest
/// triangular facet (D-infinity; Tarboton 1997). A receiver is always strictly lower.
void route_row(Simd simd, const Domain& domain, const Grid<float>& height_m, int y, Links& links);

}  // namespace thalweg
