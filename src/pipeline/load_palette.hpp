// The colours of a preview, as a file. See docs/palette.md.
#pragma once

#include <filesystem>
#include <string>

#include "pipeline/manifest.hpp"
#include "render/palette.hpp"

namespace thalweg {

/// What the file leaves out keeps its default. A mistake is an InputError with the line and the cure.
Palette load_palette(const std::filesystem::path& path);
/// The same from a document, which messages call `name`.
Palette read_palette(const Json& document, const std::string& name);
/// The one that `planet.palette` names, or the default.
Palette palette_of(const Manifest& manifest);

/// Commented, with one stop to a line.
std::string palette_text(Palette palette);

}  // namespace thalweg
