#pragma once

#include <string>

#include "render/canvas.hpp"
#include "stats/statistics.hpp"
#include "water/waters.hpp"

namespace thalweg {

/// Shaded relief with tints for height and depth, rivers, a key and a scale bar. Without `waters`, the rivers
/// are traced from the drainage.
Canvas draw_preview(const Context& ctx, const Ground& ground, const Statistics& statistics,
                    const std::string& title, const Palette& palette, const Waters* waters = nullptr);

/// The palette's ramp over `heights_m`, with its ice laid on.
Ramp land_ramp(const Palette& palette, Range<double> heights_m, double sea_level_m);

/// `moisture` may be empty.
Canvas paint_land(const Context& ctx, const Frame& pixels, const Grid<float>& surface_m,
                  const Grid<float>& moisture, const Grid<float>& shade, const Ramp& ramp,
                  Range<double> heights_m);

/// Rivers and tints show through it faintly.
void paint_ice(const Context& ctx, const Frame& pixels, const Grid<float>& cover, const Grid<float>& shade,
               Colour ice, Canvas& canvas);

/// The heights at which the land's ramp begins and ends, with round ones between them.
std::vector<double> land_ticks_m(const Statistics& statistics, double sea_level_m, const Palette& palette);

/// A sentence on what the land's colours mean in metres, since a picture scaled to its world misleads without
/// one.
std::string describe_tints(const Statistics& statistics, double sea_level_m, const Palette& palette);

}  // namespace thalweg
