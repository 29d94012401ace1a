// Creates a landscape, or rewrites the `Generated` edit layer of one, and replaces the actors on it.
#pragma once

#include "Logic/editor.hpp"

namespace thalweg::unreal {

constexpr const char* kGeneratedLayer = "Generated";
constexpr const char* kSculptLayer = "Sculpt";

struct Outcome {
    enum class Kind { created, rewritten, refused };

    Kind kind = Kind::refused;
    /// For the user. A refusal names its cure, and has changed nothing.
    std::string message;
    /// The editor's number for it, unless refused.
    int landscape = -1;
};

/// Writes into the landscape `chosen`, or else the one that an import of the same `level` wrote, or else a
/// new one.
Outcome run_import(const ImportFile& file, Editor& editor, std::optional<int> chosen = std::nullopt);

}  // namespace thalweg::unreal
