#pragma once

#include <memory>

#include "core/hash.hpp"
#include "erosion/fluvial_params.hpp"
#include "erosion/forcing.hpp"
#include "tectonics/plate_params.hpp"

namespace thalweg {

/// An island raised by moving plates, in the flat square that `world` covers; its cell size is ignored.
std::unique_ptr<Forcing> make_plate_world(const Context& ctx, const Frame& world,
                                          const TectonicParams& params, Seed seed);

/// Rounds the eroded island's crests, gives it its plateau and volcanoes, and drowns its coast. The ground
/// may be left with pits. Returns how deep the drowned ground lies, or an empty grid.
Grid<float> finish_island(const Context& ctx, const Frame& frame, const TectonicParams& params, Seed seed,
                          Mask& land, Grid<float>& height_m);

/// The summit that such an island's ranges sustain against erosion: `FluvialParams::peak_m` when "auto".
double sustained_peak_m(const Frame& world, const TectonicParams& params, const FluvialParams& fluvial,
                        Seed seed);

}  // namespace thalweg
