// What a manifest's `climate` block does to a world. Without the block, none of it runs.
#pragma once

#include <memory>

#include "erosion/forcing.hpp"
#include "pipeline/manifest.hpp"
#include "store/world.hpp"
#include "water/network.hpp"

namespace thalweg {

/// `dry`, with the rain that falls on a quick, coarse solve of it.
std::unique_ptr<Forcing> with_rain(const Context& ctx, const Manifest& manifest, const Frame& frame,
                                   const FluvialParams& params, std::unique_ptr<Forcing> dry);

/// Adds the fields "rainfall" and "moisture", from the finished ground.
void add_climate_fields(const Context& ctx, const Manifest& manifest, Geology& geology);

/// From those fields, which it borrows; empty without them.
Runoff runoff_of(const Geology& geology);

}  // namespace thalweg
