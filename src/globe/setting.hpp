#pragma once

#include "globe/drift.hpp"

namespace thalweg {

/// Where a point lies among the plates' boundaries and continents. Every member is smooth enough to
/// interpolate from the skeleton; the sharp edges of landforms come from the profiles that read the
/// distances. Strengths run from 0 to about 1, and fade out wherever their distance jumps.
struct Setting {
    /// Inside the edge of continental crust; negative outside.
    float inland_km;
    /// Broad swells and sags that the mantle holds up, with a deviation near 1.
    float swell;
    float old_belt;

    /// From the nearest closing boundary, into the upper plate.
    float behind_km;
    float collision, cordillera, island_arc, trench;
    /// How far a plateau has grown behind the range.
    float plateau;
    /// 1 where the arc is a sliver of continent, like Japan.
    float continental_arc;

    /// Across the nearest rift.
    float rift_km;
    float rift;

    /// To the nearest ridge; across its line; and beyond its end.
    float ridge_km, across_ridge_km, beyond_ridge_km;
    /// From the Euler pole of the ridge's plates. Fracture zones follow its contours.
    float lane_km;
    /// The sine of the angle between the ridge's line and the square to the spreading.
    float obliquity;
    /// 0 where two ridges' sea floors meet.
    float one_ridge;
    float half_rate_mm_yr;
    float stress;
};

/// What the skeleton knows of a cell that cannot be interpolated.
struct CellPlates {
    std::uint8_t plate;
    /// The two sides of the nearest ridge; `across_ridge_km` is positive on the first.
    std::array<std::uint8_t, 2> ridge_sides;
    PlateBoundary nearest_kind;
    float boundary_km;
};

struct Settings {
    std::vector<Setting> smooth;
    std::vector<CellPlates> plates;
};

Settings survey_settings(const Skeleton& skeleton, Seed seed, const PlateMap& map,
                         std::span<const BoundaryPoint> boundaries);

}  // namespace thalweg
