#pragma once

#include "core/context.hpp"
#include "core/grid.hpp"
#include "water/water_params.hpp"
#include "water/waters.hpp"

namespace thalweg {

/// The rivers of finished ground, which may have pits and flats, joined to its `lakes`. Heights are absolute.
/// `drainage_m2`, if given, receives the area that drains through each sample, by the same routing.
Waters trace_rivers(const Context& ctx, const Frame& frame, const WaterParams& params, double sea_level_m,
                    const Mask& land, const Grid<float>& height_m, std::vector<Lake> lakes,
                    Grid<float>* drainage_m2 = nullptr);

}  // namespace thalweg
