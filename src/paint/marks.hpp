// What each colour of an overlay means. See docs/overlay.md.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/colour.hpp"

namespace thalweg {

struct Mark {
    std::string name;
    Colour colour;
    /// "area" or "path".
    std::string kind = "area";
    /// Multiplies the roughening of a shore under the mark: 0 pins it. Without it the mark changes no height.
    std::optional<double> coast_jitter;
    /// Of a path, as the runtime lays it: "earth", "gravel", "stone", "snow" or "none".
    std::string surface = "earth";
    std::optional<double> road_width_m;
};

struct MarkLegend {
    /// In a raster 0 is blank and `i + 1` is `marks[i]`.
    std::vector<Mark> marks;
    /// An opaque pixel further than this from every mark, in RGB, is dropped.
    double match_distance = 40;
};

}  // namespace thalweg
