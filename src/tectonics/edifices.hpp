// The "varied" volcanoes. Each is a surface of lava, into which are cut the valleys that the solver found
// beneath it: few where it is young, and all where it is old.
#pragma once

#include "tectonics/volcanoes.hpp"

namespace thalweg {

struct Edifice {
    Volcano volcano;
    /// From 0, still erupting, to 1, worn to ridges.
    double age = 0;
    /// How hollow its flanks are: near 0 a shield, near 2 a cone of ash.
    double concavity = 0;
    /// Its crater's radius, as a share of its own. A wide one is a caldera, with a new cone inside.
    double crater = 0;
};

/// Along a rift, the largest first.
std::vector<Edifice> place_edifices(double side_m, const VolcanoParams& params, Seed seed);

/// Builds them on eroded ground that was raised under them, with their cinder cones.
void build_edifices(const Context& ctx, const Frame& frame, const std::vector<Edifice>& edifices, Seed seed,
                    Grid<float>& height_m);

}  // namespace thalweg
