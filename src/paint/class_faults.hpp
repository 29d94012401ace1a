#pragma once

#include "paint/planet.hpp"

namespace thalweg {

/// Draws the faults of class `id`, whose samples on `frame` are `cells`, for the whole planet. Each rises on
/// the side that has more of the class, so that its front faces the lower country. Returns how many there
/// are.
int place_class_faults(const PlanetSettings& settings, const Frame& frame, const Grid<std::uint8_t>& classes,
                       int id, const std::vector<std::uint32_t>& cells, std::vector<FaultTrace>& traces);

}  // namespace thalweg
