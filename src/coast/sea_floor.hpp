#pragma once

#include "coast/coast.hpp"
#include "coast/rivers.hpp"
#include "coast/shore.hpp"

namespace thalweg::coast {

/// How far `Shore::sea_width_m` must see for `margin_depths_m`.
double margin_sight_m(const CoastParams& params);

/// The depth of a shelf, a break and a slope off `shore`, whose band must be whole.
Grid<float> margin_depths_m(const Context& ctx, const Terrain& terrain, const CoastGround& ground,
                            const CoastParams& params, const std::vector<Mouth>& mouths, const Shore& shore);

}  // namespace thalweg::coast
