#pragma once

#include "pipeline/json.hpp"
#include "stats/statistics.hpp"

namespace thalweg {

/// The figures and the verdict, as meta.json and `stats --json` give them.
Json statistics_json(const Statistics& statistics);

/// Takes what was planned for each class, which cannot be measured again, from an earlier `statistics_json`.
void recall_plan(const Json& stored, PaintingFigures& painting);

}  // namespace thalweg
