// Köppen classes and biomes, from a year's temperature and rain.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "core/colour.hpp"

namespace thalweg {

struct ClimateClass {
    /// "Cfb", or "temperate_forest".
    std::string_view code;
    std::string_view name;
    Colour colour;
};

/// By index, with the sea at 0: the numbers and colours of Beck et al. (2018). A code's first letter is its
/// main group, A to E.
std::span<const ClimateClass> koppen_classes();

enum class Biome : std::uint8_t {
    sea,
    ice,
    tundra,
    boreal_forest,
    temperate_forest,
    temperate_rainforest,
    grassland,
    shrubland,
    cold_desert,
    hot_desert,
    savanna,
    seasonal_forest,
    rainforest,
};

/// By `Biome`. The colours are those of the ground seen from orbit.
std::span<const ClimateClass> biomes();

/// Twelve months from January, at one place on land.
struct Year {
    std::array<float, 12> temperature_c{};
    std::array<float, 12> rain_mm{};
};

/// An index of `koppen_classes()`, by the rules of Peel et al. (2007) as Beck et al. (2018) apply them.
std::uint8_t koppen_of(const Year& year);
Biome biome_of(const Year& year);

}  // namespace thalweg
