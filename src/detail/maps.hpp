#pragma once

#include "detail/detailer.hpp"
#include "detail/sheet.hpp"

namespace thalweg {

/// How many samples beyond the window `derive_shape` reads of the heights.
constexpr int kShapeReach = 2;
/// Likewise `measure_sea_distance`, of `dry`.
int sea_distance_reach(const Frame& frame);

/// Sets the window of `maps` and gives each map that size.
void size_maps(const SampleWindow& window, DetailMaps& maps);

/// Heights, slope and curvature.
void derive_shape(Sheet& sheet, DetailMaps& maps);

/// Flow, wear, deposit and bare rock. A sample that drains 1 m2 has had `visits_per_m2` droplets; 0 if none
/// ran.
void derive_surface(const Sheet& sheet, float visits_per_m2, DetailMaps& maps);

void measure_sea_distance(Sheet& sheet, DetailMaps& maps);

}  // namespace thalweg
