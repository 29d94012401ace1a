// What the coast stage found, for meta.json, the report and the terminal. Empty for a world that stopped
// earlier.
#pragma once

#include <string>
#include <vector>

#include "pipeline/world.hpp"
#include "stats/figures.hpp"

namespace thalweg {

Json stage_figures_json(const World& world);
std::vector<FigureSection> stage_sections(const World& world);
/// Lines for the summary of `generate`.
std::string stage_summary(const World& world);

}  // namespace thalweg
