#pragma once

#include <array>

#include "core/context.hpp"
#include "core/grid.hpp"
#include "paint/legend.hpp"

namespace thalweg {

/// 1 at the index of each land class.
std::array<std::uint8_t, 256> land_table(const Legend& legend);

Mask land_of(const Context& ctx, const Legend& legend, const Grid<std::uint8_t>& classes);

/// The land on a coarser frame with the same origin. Any sea makes a cell sea, so that a strait or fjord is
/// there from the first level on: land that was left out grows in a few steps, but a wall would not wear
/// away.
Mask coarsen_land(const Context& ctx, const Frame& fine, const Mask& land, const Frame& coarse);

}  // namespace thalweg
