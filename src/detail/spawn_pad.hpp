#pragma once

#include <optional>

#include "core/context.hpp"
#include "detail/source.hpp"

namespace thalweg {

/// Gentle, dry ground clear of rivers and lakes, as near the centre as may be. `whole` holds the whole world.
/// There is none on a cylinder, for a radius of 0, or where no such disc fits.
std::optional<SpawnPad> find_spawn_pad(const Context& ctx, const DetailSource& whole, double radius_m);

/// How far from its centre a pad changes the ground.
double pad_reach_m(const SpawnPad& pad);
/// 1 on the pad, falling smoothly to 0 at its reach.
float pad_weight(const SpawnPad& pad, double x_m, double y_m);

}  // namespace thalweg
