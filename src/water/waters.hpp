// Rivers and lakes as plain data. Lengths are whole centimetres, and other numbers are rounded as their
// comments say, so that all of it comes back from GeoJSON bit for bit.
#pragma once

#include <cstdint>
#include <vector>

#include "water/polygon.hpp"

namespace thalweg {

/// In place of the id of a reach or lake.
constexpr int kNoId = -1;

struct RiverPoint {
    /// World metres. On a cylinder a reach ends at the seam, half a cell west of column 0, and the next one
    /// goes on from the far side.
    Vec2 at_m;
    /// Absolute. It never rises downstream. The water's surface is `bed_m + depth_m`.
    double bed_m = 0;
    double width_m = 0;
    double depth_m = 0;

    bool operator==(const RiverPoint&) const = default;
};

enum class ReachEnd : std::uint8_t { river, lake, sea, edge };

/// A river from a source, lake or confluence down to the next confluence, the seam, or its end.
struct Reach {
    /// Its place in `Waters::reaches`.
    int id = 0;
    /// Where it ends in a river: the reach that starts at its last point, which has a smaller id.
    int downstream = kNoId;
    ReachEnd ends = ReachEnd::sea;
    /// The lake that it ends in.
    int lake = kNoId;
    /// Strahler's, counted on through lakes.
    int order = 1;
    /// At the lower end, like the three below. To four decimals.
    double drainage_km2 = 0;
    /// The mean flow, to four decimals.
    double discharge_m3_s = 0;
    double width_m = 0;
    double depth_m = 0;
    /// At least two, running downstream.
    std::vector<RiverPoint> points;

    bool operator==(const Reach&) const = default;
};

struct Lake {
    /// Its place in `Waters::lakes`.
    int id = 0;
    /// Absolute.
    double level_m = 0;
    /// Whole square metres.
    double area_m2 = 0;
    /// At the deepest; 0 where an elevation file shows only the surface.
    double depth_m = 0;
    /// The reach that drains it. It has none if it spills straight off the map or into the sea.
    int outlet = kNoId;
    /// Islands are its holes.
    Polygon shore;
    /// Its water never spills, as on a crater's floor, so it has no outlet.
    bool closed = false;

    bool operator==(const Lake&) const = default;
};

struct Waters {
    std::vector<Reach> reaches;
    std::vector<Lake> lakes;

    bool operator==(const Waters&) const = default;
};

}  // namespace thalweg
