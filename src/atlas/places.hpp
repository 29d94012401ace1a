// Finding places on a globe, and reading what lies round them.
#pragma once

#include <string>
#include <vector>

#include "atlas/locality.hpp"
#include "globe/globe.hpp"

namespace thalweg {

struct GlobePlace {
    std::string name;
    /// To a thousandth, so that they print as they are.
    double latitude_deg = 0;
    double longitude_deg = 0;
    double height_m = 0;
    /// The side of a flat world that shows it well.
    double extent_km = 0;
};

/// Those that the globe has of a mountain coast, the highest range, a plateau, a rift, a low coast, an island
/// and a plain, in that order.
std::vector<GlobePlace> find_places(const Context& ctx, const Globe& globe);

/// The shore on the way from `from`, which is at sea, to the nearest region of land. None without land.
std::optional<GlobePlace> nearest_shore(const Globe& globe, Vec3 from);

/// For a flat `world` whose centre lies at this place, with north up there. The projection is azimuthal and
/// equidistant, so a pole is a place like any other: up is then the way that its meridian runs on.
Surroundings surroundings_of(const Context& ctx, const Globe& globe, double latitude_deg,
                             double longitude_deg, const Frame& world);

}  // namespace thalweg
