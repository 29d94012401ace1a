// GeoJSON in geology.tif's coordinates, to the centimetre, with its system named.
#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "store/world.hpp"
#include "surface/build_zones.hpp"
#include "water/waters.hpp"

namespace thalweg {

struct NumberProperty {
    /// Letters, digits and underscores.
    std::string name;
    /// NaN is written as null.
    double value = 0;
    /// With 0 a GIS reads an integer.
    int decimals = 0;
};

struct PolygonFeature {
    Polygon polygon;
    std::vector<NumberProperty> properties;
};

/// The layer takes the file's name.
void write_polygons(const std::filesystem::path& path, const Georeference& place,
                    std::span<const PolygonFeature> features);

constexpr const char* kRiversFile = "rivers.geojson";
constexpr const char* kLakesFile = "lakes.geojson";
constexpr const char* kBuildZonesFile = "build_zones.geojson";

void write_waters(const std::filesystem::path& rivers_path, const std::filesystem::path& lakes_path,
                  const Georeference& place, const Waters& waters);

/// Exactly what was written. `frame` is the geology's. Throws InputError if a file is missing or damaged.
Waters read_waters(const std::filesystem::path& rivers_path, const std::filesystem::path& lakes_path,
                   const Frame& frame, const Georeference& place);

void write_build_zones(const std::filesystem::path& path, const Georeference& place,
                       std::span<const BuildZone> zones);
/// Hands them to `take` one by one, as a planet has very many. It throws as `read_waters` does.
void read_build_zones(const std::filesystem::path& path, const Frame& frame, const Georeference& place,
                      const std::function<void(const BuildZone&)>& take);

}  // namespace thalweg
