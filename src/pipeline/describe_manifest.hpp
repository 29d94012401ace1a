// The manifest's declarations, for editors, for a new user and for the manual.
#pragma once

#include <string>
#include <string_view>

#include "pipeline/json.hpp"
#include "pipeline/load_manifest.hpp"

namespace thalweg {

/// JSON Schema, draft 2020-12.
Json manifest_schema();

/// A manifest with every key and its help. The seed and what `sources` set are live; the rest are comments,
/// so that they go on following the defaults.
std::string commented_manifest(const ManifestSources& sources);

/// The tables of docs/manifest.md.
std::string manifest_reference();

}  // namespace thalweg
