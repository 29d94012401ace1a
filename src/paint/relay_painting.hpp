#pragma once

#include "paint/planet.hpp"

namespace thalweg {

/// What `lay_painting` gives, but it lays only the tiles that an edit can reach. `was_laid` is what it gave
/// for `was_painted`, which has the same size, with the same settings and marks.
Grid<std::uint8_t> relay_painting(const Context& ctx, const PlanetSettings& settings,
                                  const Grid<std::uint8_t>& painted, const Grid<std::uint8_t>& marks,
                                  const Grid<std::uint8_t>& was_painted, const Grid<std::uint8_t>& was_laid);

}  // namespace thalweg
