#pragma once

#include "core/context.hpp"
#include "core/grid.hpp"
#include "core/hash.hpp"
#include "tectonics/plate_params.hpp"

namespace thalweg {

/// Reads eroded ground as cut into flat-lying beds. What stands above the caprock is planed to a rolling
/// top, and the valleys below it become canyons: a cliff at each hard bed, and a bench at each soft one.
void cap_plateau(const Context& ctx, const Frame& frame, const PlateauParams& params, Seed seed,
                 Grid<float>& height_m);

}  // namespace thalweg
