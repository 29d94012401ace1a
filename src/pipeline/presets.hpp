#pragma once

#include <span>
#include <string_view>

namespace thalweg {

/// A manifest that lies under the user's own.
struct Preset {
    std::string_view name;
    std::string_view summary;
    std::string_view manifest;
    /// What that edition lays over it.
    std::string_view second_edition = "{}";
};

std::span<const Preset> presets();

/// Throws InputError, with the names that there are, for any other name.
const Preset& find_preset(std::string_view name);

}  // namespace thalweg
