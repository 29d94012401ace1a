#pragma once

#include "pipeline/world.hpp"
#include "store/staged_folder.hpp"

namespace thalweg {

/// Finishes the geology: rockfall, the coast, craters and lake basins, as far as the manifest lets its
/// heights change. Then finds its rivers, its build zones and the spawn pad. A painted world keeps the
/// rivers' routing as its drainage.
void run_coast_stage(const Context& ctx, World& world, RunLog& log);

/// Writes the GeoJSON files: rivers, lakes and build zones.
void write_outlines(const World& world, const StagedFolder& folder);

}  // namespace thalweg
