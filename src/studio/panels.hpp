// What the page's panels are made from, in the shapes that web/src/studio/api.ts declares.
#pragma once

#include "studio/project.hpp"

namespace thalweg::studio {

/// `Declarations`.
Json declarations_json(const Manifest& manifest);

/// `Project`.
Json project_json(const Project& project, int epoch);

/// The pixels in which the page counts: the painting's, or else the geology grid's cells.
Frame canvas_of(const Project& project);

/// From a list of `Change`. Throws InputError.
std::vector<Change> read_changes(std::string_view body);

/// "manifest", "legend" or "marks". Throws InputError.
Part text_called(std::string_view name);

}  // namespace thalweg::studio
