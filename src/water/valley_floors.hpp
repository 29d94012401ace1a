#pragma once

#include "core/context.hpp"
#include "core/grid.hpp"
#include "water/alluvium.hpp"

namespace thalweg {

/// Both fields are smooth and carry on under the valley sides, so that they can be found on a coarse grid and
/// met with rock on a fine one.
struct ValleyFloors {
    /// The top of the sediment: flat floors that deepen and so widen downstream, and fans where valleys open.
    Grid<float> top_m;
    /// How far streams have since cut into it.
    Grid<float> cut_m;
};

/// `land` is where rivers ran; some of it may now lie below sea level.
ValleyFloors valley_floors(const Context& ctx, const Frame& frame, const Grid<float>& rock_m,
                           const Mask& land, const AlluviumParams& params, Seed seed);

/// A river cuts down in stages, and each leaves a terrace: the depth of a cut with its steps in it.
float terraced(float cut_m);

}  // namespace thalweg
