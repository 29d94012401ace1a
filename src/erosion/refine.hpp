#pragma once

#include "core/hash.hpp"
#include "erosion/domain.hpp"
#include "erosion/ladder.hpp"

namespace thalweg {

/// The ground of a coarser level on the next one, bent and roughened; it may have pits. Without the bend, the
/// coarse grid's straight valleys would stay for ever.
Grid<float> refine_ground(const Context& ctx, const Frame& coarse, const Grid<float>& coarse_m,
                          const Level& level, const Domain& domain, const Mask& land, Seed seed);

/// Varies erodibility at the scale of a coarse level's cells, which makes its rivers wander and branch. A
/// fine level is left alone: there the noise would print a weave on the hillslopes.
void vary_erodibility(const Context& ctx, const Level& level, Seed seed, Grid<float>& erodibility);

}  // namespace thalweg
