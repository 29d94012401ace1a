// Outlines and unpainted gaps give way to the classes round them.
#pragma once

#include <cstdint>

#include "core/context.hpp"
#include "core/grid.hpp"
#include "paint/legend.hpp"

namespace thalweg {

/// Gives the derived class to the caps that stroke classes form at the poles of a wrapping `frame`, but not
/// to outlines that run into a cap. Returns the pixels changed.
std::uint64_t derive_polar_caps(const Context& ctx, const Frame& frame, const Legend& legend,
                                Grid<std::uint8_t>& classes);

/// Gives each pixel of a stroke class, or of none, the nearest other class. Returns the pixels changed.
std::uint64_t dissolve_strokes(const Context& ctx, const Frame& frame, const Legend& legend,
                               Grid<std::uint8_t>& classes);

}  // namespace thalweg
