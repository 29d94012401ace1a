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

/// Flow, wear, deposit and bare rock. `density` is the droplets a sample, before the classes; 0 if none ran.
void derive_surface(const Sheet& sheet, double density, DetailMaps& maps);

/// Sets `spare_a` to the rows from each sample north to the sea. It is given each strip of `ground`, which is
/// the window and its `sea_distance_reach`.
void count_rows_from_sea(const SampleWindow& ground, const SampleWindow& strip, Sheet& sheet);
/// Once that has been done as far south as its reach.
void measure_sea_distance(Sheet& sheet, DetailMaps& maps);

}  // namespace thalweg
