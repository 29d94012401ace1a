// Limits that no world passes. The readers of a stored one refuse what lies beyond them, since the code that
// makes ground takes its numbers on trust.
#pragma once

#include <cmath>
#include <span>
#include <string_view>

#include "core/frame.hpp"
#include "detail/source.hpp"

namespace thalweg {

/// Of a world's side, and of its corner's distance from its map's origin.
constexpr double kMostExtentM = 2e10;
constexpr double kLeastCellM = 1e-6;

/// False for a NaN.
inline bool is_height(double height_m) {
    return std::abs(height_m) <= 1e6;
}

bool is_possible(const Frame& frame);
bool is_possible(const SpawnPad& pad);
/// Whether both are possible, and equally wide. Their rows are rounded apart, so their lengths may differ.
bool fit_together(const Frame& geology, const Frame& final_grid);
/// Of the grid that a world keeps in `file`, such as "geology.tif".
bool are_possible(std::span<const float> samples, std::string_view file);

}  // namespace thalweg
