// What the statistics of a painted world take from its survey.
#pragma once

#include "paint/planet.hpp"
#include "stats/statistics.hpp"
#include "store/world.hpp"

namespace thalweg {

/// For `Geology::raised`.
Mask raised_ground(const Context& ctx, const Legend& legend, const Survey& survey, const Geology& geology);

/// Sets what is expected of each land class.
void note_plan(const Survey& survey, PaintingFigures& painting);

}  // namespace thalweg
