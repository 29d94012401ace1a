#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/grid.hpp"

namespace thalweg {

/// Where a world's geology grid lies on a map.
struct Georeference {
    /// A projected or local system in metres. `epsg` is 0 where it has no code; then `wkt` (version 1)
    /// describes it, and with neither the world is on a local grid of its own.
    int epsg = 0;
    std::string wkt;
    /// Of sample (0, 0).
    double easting_m = 0.0;
    double northing_m = 0.0;

    bool operator==(const Georeference&) const = default;
};

/// The system's name for a GeoJSON file's `crs` member, such that a GIS lines it up with geology.tif.
std::string crs_name(const Georeference& place);

/// A field as the coded tiles of its file. It can be written, and nothing else.
struct PackedField {
    std::vector<std::vector<std::uint8_t>> tiles;
};

/// Everything on the geology grid.
struct Geology {
    Frame frame;
    Georeference place;
    double sea_level_m = 0.0;
    /// Not sea. For a made world that is `height_m > sea_level_m`, but for a block's edge.
    Mask land;
    /// Absolute metres, with the sea floor.
    Grid<float> height_m;
    /// By the name of the file in `fields/`: "uplift" (mm/yr), "erodibility" (K itself), "drainage_area"
    /// (m2), "sediment" (m), "rainfall" (mm/yr), and from 0 to 1 "exposure", "moisture", "aridity" and
    /// "glaciation". A world has those that its source and stage produce.
    std::map<std::string, Grid<float>> fields;
    /// Of a painted world, else empty: the legend's class at each sample, stored as the field "class". It is
    /// as painted and roughened, so beside the shore it may disagree with `land`.
    Grid<std::uint8_t> classes;
    /// The field "raised": 1 on the ground that a class's peak and slope describe, 0 on the floors between
    /// massifs and on coastal plains. Empty where no class has either.
    Mask raised;
    /// Fields that no later stage reads, moved out of `fields` to save memory.
    std::map<std::string, PackedField> packed_fields;

    /// Null if the world has none of that name.
    const Grid<float>* field(const std::string& name) const {
        const auto found = fields.find(name);
        return found == fields.end() ? nullptr : &found->second;
    }
};

}  // namespace thalweg
