#include "store/world.hpp"

#include <fmt/core.h>

#include "store/geotiff.hpp"

namespace thalweg {

std::string crs_name(const Georeference& place) {
    if (place.epsg != 0) return fmt::format("urn:ogc:def:crs:EPSG::{}", place.epsg);
    if (!place.wkt.empty()) return place.wkt;
    return fmt::format(
        R"(LOCAL_CS["{}",UNIT["metre",1,AUTHORITY["EPSG","9001"]],AXIS["Easting",EAST],AXIS["Northing",NORTH]])",
        kLocalGridName);
}

}  // namespace thalweg
