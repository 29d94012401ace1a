#pragma once

#include "core/context.hpp"
#include "core/grid.hpp"
#include "core/hash.hpp"

namespace thalweg {

/// The top of the sediment that rivers have left on `rock_m`: flat floors that deepen and so widen
/// downstream, and fans where valleys open. It is smooth and carries on under the valley sides, so that it
/// can be found on a coarse grid and met with rock on a fine one.
///
/// `land` is where rivers ran; some of it may now lie below sea level.
Grid<float> sediment_surface_m(const Context& ctx, const Frame& frame, const Grid<float>& rock_m,
                               const Mask& land, double depth_m, Seed seed);

}  // namespace thalweg
