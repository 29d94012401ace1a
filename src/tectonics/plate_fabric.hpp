#pragma once

#include "tectonics/positions.hpp"

namespace thalweg {

/// Belts where plates about `plate_m` across collide, up to about 1, and shallow troughs where they part. It
/// depends on position alone, and goes on for ever. `period_m` is that of the whole world.
Grid<float> plate_fabric(const Context& ctx, const Positions& positions, double plate_m, double period_m,
                         Seed seed);

}  // namespace thalweg
