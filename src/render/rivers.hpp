#pragma once

#include "erosion/drainage.hpp"
#include "render/canvas.hpp"
#include "render/view.hpp"

namespace thalweg {

/// The smallest catchment whose river a view has room for.
double least_river_area_m2(const View& view);

/// Draws the channels as smooth lines that widen with their drainage area, on a canvas of `view.pixels`.
void draw_rivers(const Context& ctx, const View& view, const Drainage& drainage, Colour colour,
                 Canvas& canvas);

}  // namespace thalweg
