#pragma once

#include "coast/coast.hpp"
#include "coast/rivers.hpp"
#include "coast/shore.hpp"

namespace thalweg::coast {

/// How far `Shore::sea_width_m` must see for `lay_sea_floor`.
double margin_sight_m(const CoastParams& params);

/// Replaces the sea floor with a shelf, a break and a slope. It also rounds the steps off `shore.inland_m`,
/// and makes the heights cross sea level evenly where that is 0. Returns the land that this takes away.
Ticks lay_sea_floor(const Context& ctx, const Terrain& terrain, const CoastGround& ground,
                    const CoastParams& params, const std::vector<Mouth>& mouths, Shore& shore);

}  // namespace thalweg::coast
