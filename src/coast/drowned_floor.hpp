#pragma once

#include "coast/coast.hpp"

namespace thalweg {

/// Lets land that has sunk by `drowned_m` show through the finished shelf: its valleys as channels, and its
/// ridges as shoals. The waterline and the shelf's edge, at `break_m`, stay as they are.
void show_drowned_ground(const Context& ctx, const CoastGround& ground, double break_m,
                         const Grid<float>& drowned_m);

}  // namespace thalweg
