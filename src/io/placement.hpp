// Chooses the grid of square, north-up metres for an elevation file, from its header alone.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "io/raster.hpp"
#include "io/regrid.hpp"
#include "store/world.hpp"

namespace thalweg {

struct Placement {
    Frame frame;
    Georeference place;
    Sampling sampling;
    /// The ground that one of the file's pixels covers.
    double pixel_m = 0.0;
    /// Metres in the file's unit of distance; 1 for degrees.
    double map_unit_m = 1.0;
    /// Metres in its unit of height, if its coordinate system says.
    std::optional<double> height_unit_m;
    /// Whether its vertical axis points down.
    bool depths = false;
    std::vector<std::string> notes;
};

/// For a georeferenced file. `size` is the number of samples on the longer side; 0 keeps the resolution.
Placement place_on_map(const std::filesystem::path& path, const RasterHeader& header, int size);

/// Stretches a bare image's centre square over `canvas`.
Placement place_on_canvas(const RasterHeader& header, const Frame& canvas);

}  // namespace thalweg
