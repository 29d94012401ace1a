// The grids that a run will make and the memory that they need, known before any of them exists.
#pragma once

#include "core/frame.hpp"
#include "pipeline/manifest.hpp"
#include "pipeline/memory.hpp"

namespace thalweg {

struct Layout {
    Frame geology;
    /// The heightmap's grid. It covers the same ground.
    Frame final_grid;
    /// An estimate for the whole run. Of a painted world it leaves out the landmasses, which are not yet
    /// known.
    double peak_bytes = 0.0;
};

/// Of a file or a painting it reads the header alone.
Layout lay_out(const Manifest& manifest, int threads = 1);

/// The layout, if the run fits in `limit`. Otherwise it throws, naming the largest size that would.
Layout lay_out_within(const Manifest& manifest, const MemoryLimit& limit, int threads = 1);

/// The same for a run that only solves landmasses, and never holds the finished planet.
Layout lay_out_for_landmasses(const Manifest& manifest, const MemoryLimit& limit);

/// The samples along the geology grid's longer side for a `size` that the manifest sets; else 0.
int requested_geology_side(const Manifest& manifest);

}  // namespace thalweg
