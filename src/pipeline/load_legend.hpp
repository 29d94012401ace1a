// Reads what a painting's colours mean. Anything unsound is an InputError with the file, the line and the
// cure.
#pragma once

#include <filesystem>
#include <string>

#include "paint/legend.hpp"
#include "paint/marks.hpp"
#include "pipeline/json.hpp"

namespace thalweg {

Legend load_legend(const std::filesystem::path& path);
MarkLegend load_mark_legend(const std::filesystem::path& path);

// The same from a document, which messages call `name`.
Legend read_legend(const Json& document, const std::string& name);
MarkLegend read_mark_legend(const Json& document, const std::string& name);

}  // namespace thalweg
