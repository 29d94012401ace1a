// What `init --from` writes and says of a painting.
#pragma once

#include <string>

#include "paint/draft.hpp"
#include "pipeline/json.hpp"

namespace thalweg {

/// A commented legend.
std::string draft_legend(const Draft& draft);

/// The manifest's planet block, but for its files.
Json draft_planet_block(const Draft& draft);

// The guesses, as a table and for scripts.
std::string draft_table(const Draft& draft);
Json draft_classes_json(const Draft& draft);

}  // namespace thalweg
