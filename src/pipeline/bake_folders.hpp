// Bake_001, Bake_002... in a folder, or else in the working directory.
#pragma once

#include <filesystem>
#include <vector>

namespace thalweg {

/// Those that exist, latest first.
std::vector<std::filesystem::path> numbered_bakes(const std::filesystem::path& parent = {});

/// Makes the one after the latest, empty. Two runs at once get different ones.
std::filesystem::path make_next_bake(const std::filesystem::path& parent = {});

}  // namespace thalweg
