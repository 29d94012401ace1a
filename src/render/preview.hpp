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

/// The heights at which the land's ramp begins and ends, with round ones between them.
std::vector<double> land_ticks_m(const Statistics& statistics, double sea_level_m, const Palette& palette);

/// A sentence on what the land's colours mean in metres, since a picture scaled to its world misleads without
/// one.
std::string describe_tints(const Statistics& statistics, double sea_level_m, const Palette& palette);

}  // namespace thalweg
