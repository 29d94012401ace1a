#pragma once

#include "pipeline/json.hpp"
#include "stats/statistics.hpp"

namespace thalweg {

/// The figures and the verdict, as meta.json and `stats --json` give them.
Json statistics_json(const Statistics& statistics);

}  // namespace thalweg
