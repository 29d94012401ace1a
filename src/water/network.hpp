#pragma once

#include <functional>

#include "core/context.hpp"
#include "core/grid.hpp"
#include "erosion/drainage.hpp"
#include "water/water_params.hpp"
#include "water/waters.hpp"

namespace thalweg {

/// The mm a year that a sample gives its river. Empty, it is `WaterParams::runoff_mm_yr` everywhere.
using Runoff = std::function<float(std::uint32_t cell)>;

/// The rivers of finished ground, which may have pits and flats, joined to its `lakes`. Heights are absolute.
/// `drainage_m2`, if given, receives the area that drains through each sample, by the same routing; it is
/// 0 at sea. `paths`, if given, receives the rest of that drainage.
Waters trace_rivers(const Context& ctx, const Frame& frame, const WaterParams& params, double sea_level_m,
                    const Mask& land, const Grid<float>& height_m, std::vector<Lake> lakes,
                    Grid<float>* drainage_m2 = nullptr, Drainage* paths = nullptr, const Runoff& runoff = {});

/// The drainage that `trace_rivers` gives, without the rivers.
Drainage drain_through_lakes(const Context& ctx, const Frame& frame, double sea_level_m, const Mask& land,
                             const Grid<float>& height_m, const std::vector<Lake>& lakes);

}  // namespace thalweg
