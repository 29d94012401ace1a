#pragma once

#include "erosion/solver.hpp"
#include "pipeline/manifest.hpp"
#include "pipeline/run_log.hpp"
#include "store/world.hpp"

namespace thalweg {

/// Runs the stages from the manifest's source to absolute heights on `frame`, which `lay_out` gave. For a
/// painting, see painted_source.hpp.
Geology make_geology(const Context& ctx, const Manifest& manifest, const Frame& frame, RunLog& log);

/// The same for a place on a globe. What the manifest left to the globe is written into it.
Geology make_place(const Context& ctx, Manifest& manifest, const Frame& frame, RunLog& log);

/// Lays the manifest's alluvium, and adds its thickness to `landscape.fill_m`.
void add_alluvium(const Context& ctx, const Manifest& manifest, const Frame& frame, Landscape& landscape);

}  // namespace thalweg
