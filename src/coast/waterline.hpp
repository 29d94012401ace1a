// What joins the sea floor to the land.
#pragma once

#include "coast/shore.hpp"

namespace thalweg::coast {

/// Rounds the steps off `shore.inland_m`. On a painted shore no cell changes sides by it.
void round_waterline(const Context& ctx, const Terrain& terrain, Shore& shore);

/// Lays a floor of `depth_m`, which is packed, under the shore's band. It rises to the waterline from
/// `shoreface_m` out, and the heights cross sea level evenly there. Returns the land that this takes away.
Ticks join_floor(const Context& ctx, const Terrain& terrain, const Shore& shore, Grid<float> depth_m,
                 float shoreface_m);

}  // namespace thalweg::coast
