// A volcano is raised like a range, so that rivers cut radial valleys into it. Afterwards its lavas are laid
// back over the ridges as a smooth cone.
#pragma once

#include "tectonics/belts.hpp"

namespace thalweg {

struct Volcano {
    Vec2 centre_m;
    double radius_m = 0;
    /// The side on which its crater has fallen open.
    Vec2 breach;
};

std::vector<Volcano> place_volcanoes(double side_m, const VolcanoParams& params, Seed seed);

/// Adds them to an island's structures, rising at `rate_mm_yr` at their summits.
void add_volcanoes(const Context& ctx, const Frame& frame, const std::vector<Volcano>& volcanoes,
                   double rate_mm_yr, BeltFields& fields);

/// Lays each one's cone, crater and cinder cones over eroded ground.
void build_cones(const Context& ctx, const Frame& frame, const std::vector<Volcano>& volcanoes, Seed seed,
                 Grid<float>& height_m);

}  // namespace thalweg
