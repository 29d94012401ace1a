// What the calls of thalweg.h and live.h that take a place, a window or a ray share. It is defined in
// api.cpp.
#pragma once

#include "runtime/api_checks.hpp"

namespace thalweg {

/// Refuses a place outside the world, and moves any other to a cylinder's first turn.
Vec2 place_in(const thalweg_world* world, double x_m, double y_m);
/// Returns the stride, given room for `count` floats.
std::size_t check_window(const FineGround& world, const thalweg_window& window, std::size_t count);
/// Checks all of it but its margin, and returns its direction with a length of 1.
Triple check_ray(const thalweg_world* world, const thalweg_ray& ray);
thalweg_column to_c(const VoxelColumn& column);

}  // namespace thalweg
