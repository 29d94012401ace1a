// Elevation files as a source. See docs/elevation-files.md.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/context.hpp"
#include "core/grid.hpp"
#include "core/params.hpp"
#include "store/world.hpp"

namespace thalweg {

struct ElevationOptions {
    /// What black and white stand for in a bare image. Integer samples need it.
    std::optional<Range<double>> elevation_m;
    /// Mirrors the heights north to south, and west to east.
    bool flip_y = false;
    bool flip_x = false;
    /// Standard deviation of a Gaussian blur, in the file's own pixels.
    double smoothing_px = 0.0;
    /// Of a georeferenced file's heights: "auto", "m", "ft", "us-ft", "dm" or "cm".
    std::string height_unit = "auto";
    /// "fill" bridges every void, "sea" floods those that reach the edge, "auto" those with a low shore.
    std::string voids = "auto";
    /// The height that flooded voids get.
    double sea_level_m = 0.0;
    /// Samples on the longer side of a georeferenced file's grid; 0 keeps its resolution.
    int size = 0;
    /// The square grid over which a bare image is stretched.
    Frame canvas;
};

/// What the header alone tells.
struct ElevationProbe {
    /// False for a bare image.
    bool georeferenced = false;
    int file_width = 0;
    int file_height = 0;
    /// The grid that `read_elevation` will return.
    Frame frame;
    /// The most memory that it will need, its result included.
    std::uint64_t peak_bytes = 0;
};

struct Elevation {
    bool georeferenced = false;
    Frame frame;
    Georeference place;
    /// Every sample is finite.
    Grid<float> height_m;
    /// Whole sentences for the user: what was projected, converted, filled, cropped or assumed.
    std::vector<std::string> notes;
};

// Both throw InputError for a file that is missing, unreadable or past a limit, naming it and the cure.
ElevationProbe probe_elevation(const std::filesystem::path& path, const ElevationOptions& options);
Elevation read_elevation(const Context& ctx, const std::filesystem::path& path,
                         const ElevationOptions& options);

// The same for an equirectangular map of a whole planet, which keeps its own pixels. Its left edge comes out
// at 180 degrees west and its sea at 0, and voids are sea. It has no frame or place.
ElevationProbe probe_planet_relief(const std::filesystem::path& path, const ElevationOptions& options);
Elevation read_planet_relief(const Context& ctx, const std::filesystem::path& path,
                             const ElevationOptions& options);

}  // namespace thalweg
