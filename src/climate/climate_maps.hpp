// A planet's climate brought down to a relief that is finer than it was solved on.
#pragma once

#include "climate/classes.hpp"
#include "climate/planet_climate.hpp"

namespace thalweg {

/// Each the size of the relief.
struct ClimateMaps {
    /// Indices of `koppen_classes()` and `biomes()`: 0 for sea.
    Grid<std::uint8_t> koppen;
    Grid<std::uint8_t> biome;
    /// Of the year, at the ground's own height; over the sea too.
    Grid<float> temperature_c;
    Grid<float> rain_mm_yr;
};

/// `relief_m` shows the same planet as `climate` was made from, at any size.
ClimateMaps map_climate(const Context& ctx, const PlanetClimate& climate, const Grid<float>& relief_m);

}  // namespace thalweg
