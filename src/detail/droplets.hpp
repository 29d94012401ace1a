#pragma once

#include "core/hash.hpp"
#include "detail/detail_params.hpp"
#include "detail/sheet.hpp"
#include "detail/wave.hpp"

namespace thalweg {

/// Droplets a sample, over all rounds.
double droplet_density(const ParticleParams& params);

/// How many samples beyond a rectangle the droplets read.
int droplet_reach(const ParticleParams& params);

/// Passes that cut gullies and lay their sediment down. They change `height_m`, and set `visits`, `wear_m`
/// and `deposit_m`.
void add_droplets(const ParticleParams& params, Seed seed, const SampleWindow& part, Sheet& sheet,
                  Wave& wave);

/// Only sets those three to 0.
void add_no_droplets(const SampleWindow& part, Sheet& sheet, Wave& wave);

}  // namespace thalweg
