#pragma once

#include "core/context.hpp"
#include "core/grid.hpp"
#include "core/hash.hpp"
#include "tectonics/plate_params.hpp"

namespace thalweg {

/// The "varied" plateau. Ground that stands above its own surroundings keeps the caprock, so that canyons
/// reach far inland and mesas stand by the sea. Each bed's cliff rises, sinks and fades along its length.
void cut_canyons(const Context& ctx, const Frame& frame, const PlateauParams& params, Seed seed,
                 Grid<float>& height_m);

}  // namespace thalweg
