// A whole planet's solid surface from a seed: plates, continents, mountains, sea floor and river valleys.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "core/hash.hpp"
#include "globe/globe_params.hpp"
#include "globe/sphere_mesh.hpp"

namespace thalweg {

enum class Crust : std::uint8_t { oceanic, continental, arc, hotspot };
enum class PlateBoundary : std::uint8_t { none, ridge, rift, transform, subduction, collision };

struct GlobePlate {
    /// Points to the Euler pole, and its length is the rate in radians a million years: the ground at a
    /// direction moves at `spin.cross(direction) * radius_km`, in km a million years, which is mm a year.
    Vec3 spin;
    /// Of the planet's surface.
    double area_share = 0;
};

/// A point on a plate boundary. They lie about 100 km apart, in no order, whatever the mesh.
struct BoundaryPoint {
    Vec3 at;
    /// Along the surface, square to the boundary, into `upper`.
    Vec3 across;
    /// Where the plates close, `lower` goes under `upper`.
    std::uint8_t upper = 0, lower = 0;
    PlateBoundary kind = PlateBoundary::none;
    /// Negative where the plates part.
    float closing_mm_yr = 0;
    float sliding_mm_yr = 0;
    /// How continental the crust on each side is, 0 to 1.
    float upper_continent = 0, lower_continent = 0;
};

/// A volcano of a hotspot's chain. Each chain is listed from its active end.
struct HotspotVolcano {
    Vec3 at;
    int chain = 0;
    float age_myr = 0;
    float height_m = 0;
    float radius_km = 0;
};

/// A value for each region of a mesh.
template <class T>
using RegionField = Buffer<T>;

/// What each process adds to the height, in metres. They sum to the elevation.
struct GlobeContributions {
    /// Cratons, their basins and swells, and the shelf and slope down to the depth of old sea floor.
    RegionField<float> crust_m;
    /// Ridges over young sea floor, fracture zones and abyssal hills.
    RegionField<float> sea_floor_m;
    RegionField<float> ranges_m, plateaus_m, forelands_m, old_ranges_m, rifts_m;
    RegionField<float> trenches_m, arcs_m, back_arcs_m, hotspots_m;
    /// Valleys cut and basins filled.
    RegionField<float> rivers_m;
};

struct Globe {
    SphereMesh mesh;
    double radius_km = kEarthRadiusKm;
    std::vector<GlobePlate> plates;
    std::vector<BoundaryPoint> boundaries;
    std::vector<HotspotVolcano> volcanoes;

    /// Land is above 0.
    RegionField<float> elevation_m;
    RegionField<std::uint8_t> plate;
    /// A `Crust`.
    RegionField<std::uint8_t> crust;
    /// A `PlateBoundary`, in a band along each boundary.
    RegionField<std::uint8_t> boundary;
    /// From -1, pulled apart, to 1, squeezed.
    RegionField<float> stress;
    /// From 0, a quiet craton or abyssal plain, to 1.
    RegionField<float> activity;
    /// Of the rock: negative in rifts and basins.
    RegionField<float> uplift_mm_yr;
    /// Of the sea floor, up to 180, or since a continent's crust was last deformed, up to 3 000.
    RegionField<float> age_myr;
    /// The land that drains through a region, itself included; 0 at sea.
    RegionField<float> drainage_km2;
    /// The neighbour that a region drains to; itself at sea. A closed basin drains over its lowest sill.
    RegionField<int> receiver;
    GlobeContributions parts;

    double region_km2() const { return math::square(mesh.spacing() * radius_km); }
};

/// `params` must lie within their declared bounds.
Globe make_globe(const Context& ctx, Seed seed, const GlobeParams& params);

struct NamedField {
    /// Fit for a file's name.
    std::string_view name;
    std::string_view unit;
    std::span<const float> values;
};

/// Stress, activity, uplift, age and drainage, then each contribution: one debug map each.
std::vector<NamedField> named_fields(const Globe& globe);

}  // namespace thalweg
