// What `plan` shows of a painted world before it is baked.
#pragma once

#include <string>
#include <vector>

#include "paint/planet.hpp"
#include "render/pictures.hpp"

namespace thalweg {

/// Borrows its parts.
struct PlanSubject {
    const PlanetSettings& settings;
    /// On `settings.frame`.
    const Grid<std::uint8_t>& classes;
    /// Numbered on their map in this order, from `first_number`.
    const std::vector<Landmass>& landmasses;
    const Survey& survey;
    /// An overlay's raster of any size, or empty.
    const Grid<std::uint8_t>& marks;
    int first_number = 1;
    double sea_level_m = 0.0;
};

/// Makes a small `preview.png` from the survey's heights, and `maps/` class, uplift, erodibility, landmasses
/// and, where there are marks, overlay. Returns the sentence that says what the preview's colours mean.
std::string draw_plan(const Context& ctx, const PlanSubject& subject, const std::string& title,
                      const Palette& palette, const FileSink& sink);

}  // namespace thalweg
