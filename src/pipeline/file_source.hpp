// An elevation file as a manifest's source.
#pragma once

#include <string>

#include "pipeline/manifest.hpp"
#include "pipeline/run_log.hpp"
#include "store/staged_folder.hpp"
#include "store/world.hpp"

namespace thalweg {

struct FileHeader {
    bool georeferenced = false;
    /// Its own grid if it is georeferenced, else the canvas.
    Frame frame;
    /// Of a bare image's centre square, in pixels.
    int square_side = 0;
    /// To read it.
    double peak_bytes = 0.0;
};

/// `canvas` is the grid over which a bare image is stretched.
FileHeader inspect_source_file(const Manifest& manifest, const Frame& canvas);

/// Heights and land, with no fields. The sea is what lies at or below sea level and is open to the edge.
Geology read_source_file(const Context& ctx, const Manifest& manifest, const Frame& canvas, RunLog& log);

/// Copies the file and those that describe it into a world, so that its manifest.json runs wherever the world
/// goes. Returns the copy's path inside the world.
std::string keep_source_file(const Manifest& manifest, const StagedFolder& folder);

}  // namespace thalweg
