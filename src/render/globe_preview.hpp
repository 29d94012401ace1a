// A planet in natural colours.
#pragma once

#include "atlas/atlas.hpp"
#include "render/canvas.hpp"

namespace thalweg {

/// How each pixel of an equirectangular relief is lit, as `shade_relief` has it. The sea floor is lit too.
Grid<float> shade_planet(const Context& ctx, const Grid<float>& elevation_m, double radius_km);

/// As large as the atlas's maps, and with no margin, so that it can be wrapped round a sphere. `seed` gives
/// mountains a grain that is finer than the regions.
Canvas draw_planet(const Context& ctx, const Atlas& atlas, Seed seed);

/// Both sides of the planet that `map` shows, from space: the one with most land first.
Canvas draw_hemispheres(const Context& ctx, const Canvas& map, const Grid<float>& elevation_m);

}  // namespace thalweg
