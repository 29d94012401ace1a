#pragma once

#include <algorithm>

#include "core/vec2.hpp"

namespace thalweg::scatter {

/// A rectangle in world metres. It holds its west and north edges but not the others, so areas tile.
struct Area {
    double west_m = 0;
    double north_m = 0;
    double east_m = 0;
    double south_m = 0;

    bool holds(Vec2 place) const {
        return place.x >= west_m && place.x < east_m && place.y >= north_m && place.y < south_m;
    }
    Area grown(double margin_m) const {
        return {west_m - margin_m, north_m - margin_m, east_m + margin_m, south_m + margin_m};
    }
    Area moved_east(double by_m) const { return {west_m + by_m, north_m, east_m + by_m, south_m}; }
    Area joined(const Area& other) const {
        return {std::min(west_m, other.west_m), std::min(north_m, other.north_m),
                std::max(east_m, other.east_m), std::max(south_m, other.south_m)};
    }
    bool meets(const Area& other) const {
        return west_m <= other.east_m && other.west_m <= east_m && north_m <= other.south_m &&
               other.north_m <= south_m;
    }
};

}  // namespace thalweg::scatter
