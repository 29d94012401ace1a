// Heights are absolute. Hand the lakes on to `trace_rivers`, which gives them their outlets.
#pragma once

#include <span>

#include "core/context.hpp"
#include "core/grid.hpp"
#include "core/hash.hpp"
#include "core/regions.hpp"
#include "water/water_params.hpp"
#include "water/waters.hpp"

namespace thalweg {

/// For made ground: opens basins where the land subsides, and in valleys that another river's fill or fan
/// has dammed. Changes `height_m` and `sediment_m`. Either of `uplift_mm_yr` and `sediment_m` may be empty.
std::vector<Lake> make_lakes(const Context& ctx, const Frame& frame, const WaterParams& params, Seed seed,
                             double sea_level_m, const Mask& land, const Grid<float>& uplift_mm_yr,
                             Grid<float>& sediment_m, Grid<float>& height_m);

/// A small lake without an outlet, on the floor of `basin`, whose cells all drain to one pit. The ground
/// under it is deepened where it would be a puddle.
Lake make_closed_lake(const Frame& frame, double sea_level_m, std::span<const Regions::Run> basin,
                      Grid<float>& height_m);

/// For an elevation file: its large closed hollows and dead-flat water surfaces.
std::vector<Lake> find_lakes(const Context& ctx, const Frame& frame, const WaterParams& params,
                             const Mask& land, const Grid<float>& height_m);

}  // namespace thalweg
