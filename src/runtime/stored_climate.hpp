// The climate that a world was made with. See docs/weather.md.
#pragma once

#include <cstdint>
#include <vector>

#include "runtime/stored_footing.hpp"
#include "sky/climate.hpp"

namespace thalweg {

/// The record of `kRecipeFile` that holds it. A world with no climate has no such record.
constexpr std::size_t kClimateRecord = 2;

std::vector<std::uint8_t> pack_climate(sky::BakedClimate climate);

/// The world's own, or else the preset that it looks most like. Throws `WorldError` if it is damaged.
sky::WorldClimate stored_climate(const StoredFooting& footing);

}  // namespace thalweg
