// A painting as a manifest's source.
#pragma once

#include <vector>

#include "paint/classify.hpp"
#include "paint/overlay.hpp"
#include "paint/planet.hpp"
#include "pipeline/checkpoints.hpp"
#include "pipeline/world.hpp"
#include "store/staged_folder.hpp"

namespace thalweg {

/// A painting on the geology grid.
struct LaidPlanet {
    PlanetSettings settings;
    Grid<std::uint8_t> classes;
    ClassifyReport report;
    /// Empty without an overlay.
    MarkSheet overlay;
    /// Numbered from 0 in this order.
    std::vector<Landmass> landmasses;
};

/// Whether any mark changes the ground.
bool marks_move_shores(const MarkLegend& legend);

/// Reads the painting and the overlay, and notes what is odd about them. `frame` is from `lay_out`.
LaidPlanet lay_planet(const Context& ctx, const Manifest& manifest, const Frame& frame, RunLog& log);

/// Throws RunError if solving these landmasses will not fit in memory. See `solving_bytes`.
void check_solving_memory(const LaidPlanet& planet, const std::vector<int>& numbers, int threads, bool keeps);

/// Runs the stages from the survey up to the manifest's. It saves each landmass to `checkpoints`, if given.
World make_painted_world(const Context& ctx, const Manifest& manifest, LaidPlanet planet,
                         const Frame& final_grid, RunLog& log, const Checkpoints* checkpoints = nullptr);

/// Copies the planet block's files into a world, so that its manifest.json runs wherever the world goes, and
/// writes overlay.json. Returns the block with the copies' paths inside the world.
PlanetParams keep_painted_sources(const Context& ctx, const Manifest& manifest, const Frame& frame,
                                  const StagedFolder& folder);

}  // namespace thalweg
