#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/error.hpp"
#include "pipeline/lenient_json.hpp"
#include "pipeline/load_manifest.hpp"

namespace thalweg::test {

/// Loads `text` as the file "maps/m.json".
inline Manifest load(std::string_view text, std::vector<Assignment> assignments = {}) {
    return load_manifest({.document = parse_lenient_json(text, "maps/m.json"),
                          .file = "maps/m.json",
                          .assignments = std::move(assignments)});
}

/// The message with which `load` refuses.
inline std::string refusal(std::string_view text, std::vector<Assignment> assignments = {}) {
    try {
        load(text, std::move(assignments));
    } catch (const InputError& error) {
        return error.what();
    }
    return "(accepted)";
}

inline std::string settings(const Manifest& manifest) {
    return to_document(resolved_settings(manifest));
}

}  // namespace thalweg::test
