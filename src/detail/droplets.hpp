#pragma once

#include "core/hash.hpp"
#include "detail/detail_params.hpp"
#include "detail/sheet.hpp"

namespace thalweg {

/// Droplets a sample, over all rounds.
double droplet_density(const ParticleParams& params);

/// How many samples beyond a rectangle `run_droplets` reads.
int droplet_reach(const ParticleParams& params);

/// Cuts gullies and lays their sediment down. Changes `height_m`, and sets `visits`, `wear_m` and
/// `deposit_m`.
void run_droplets(const ParticleParams& params, Seed seed, const SampleWindow& part, Sheet& sheet);

}  // namespace thalweg
