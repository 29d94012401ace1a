#pragma once

#include "erosion/drainage.hpp"
#include "render/canvas.hpp"
#include "render/view.hpp"
#include "water/waters.hpp"

namespace thalweg {

/// The smallest catchment whose river a view has room for.
double least_river_area_m2(const View& view);

/// Draws the channels as smooth lines that widen with their drainage area, on a canvas of `view.pixels`.
void draw_rivers(const Context& ctx, const View& view, const DrainageView& drainage, Colour colour,
                 Canvas& canvas);

/// Draws the reaches that the view has room for, never narrower than they are, and then every lake.
void draw_waters(const Context& ctx, const View& view, const Waters& waters, Colour river, Colour lake,
                 Canvas& canvas);

}  // namespace thalweg
