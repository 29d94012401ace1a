#pragma once

#include <vector>

#include "core/context.hpp"
#include "core/grid.hpp"
#include "core/hash.hpp"
#include "core/vec2.hpp"

namespace thalweg {

/// A stretch of valley where a basin may open.
struct LakeSite {
    /// The valley's course, from the basin's foot upstream.
    std::vector<Vec2> axis_m;
    /// About how far to each side the basin lies.
    double radius_m = 0;
    double depth_m = 0;
    /// It lies behind another river's sediment, and so has less of its own. Otherwise the rock has sunk.
    bool dammed = false;
    double score = 0;
};

/// The likeliest first. Either of `uplift_mm_yr` and `sediment_m` may be empty.
std::vector<LakeSite> find_lake_sites(const Context& ctx, const Frame& frame, Seed seed, double sea_level_m,
                                      const Mask& land, const Grid<float>& height_m,
                                      const Grid<float>& uplift_mm_yr, const Grid<float>& sediment_m);

}  // namespace thalweg
