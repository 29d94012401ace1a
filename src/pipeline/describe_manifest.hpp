// The manifest's declarations, for editors, for a new user and for the manual.
#pragma once

#include <string>
#include <string_view>

#include "pipeline/json.hpp"
#include "pipeline/load_manifest.hpp"

namespace thalweg {

/// JSON Schema, draft 2020-12.
Json manifest_schema();

/// A manifest with every key and its help. The seed and what has been changed are live; the rest are
/// comments, so that they go on following the defaults. A painted world's has only the keys that a painter
/// needs.
std::string commented_manifest(Manifest manifest);

/// The tables of docs/manifest.md.
std::string manifest_tables();
/// Those, and the tables of the legends that a manifest names, each under a heading.
std::string manifest_reference();

}  // namespace thalweg
