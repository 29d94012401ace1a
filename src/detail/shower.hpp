#pragma once

#include "core/hash.hpp"
#include "detail/detail_params.hpp"
#include "detail/sheet.hpp"

namespace thalweg {

/// Starts one round's droplets over `ground`, spread evenly, and lets them run. `density` is the droplets a
/// sample over all rounds, before the classes.
void shower(const ParticleParams& params, double density, Seed seed, const SampleWindow& ground,
            Sheet& sheet);

}  // namespace thalweg
