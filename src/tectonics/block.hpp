#pragma once

#include <memory>

#include "core/hash.hpp"
#include "erosion/forcing.hpp"

namespace thalweg {

/// The problem that solvers are compared on: land from edge to edge, of one rock, under uniform uplift,
/// starting from up to 1 m of white noise. Every edge is an outlet at height 0.
std::unique_ptr<Forcing> make_block(double uplift_mm_yr, Seed seed);

}  // namespace thalweg
