#pragma once

#include <memory>

#include "erosion/forcing.hpp"

namespace thalweg {

/// Forcing that erodes given ground further, under uniform uplift. `height_m` is above sea level, on
/// `frame`; solve it on that frame with `FluvialParams::levels` 1. The arguments must outlive the result.
std::unique_ptr<Forcing> make_existing_ground(const Frame& frame, const Grid<float>& height_m,
                                              const Mask& land, double uplift_mm_yr);

}  // namespace thalweg
