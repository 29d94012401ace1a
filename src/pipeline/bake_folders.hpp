// Bake_001, Bake_002... in the working directory.
#pragma once

#include <filesystem>
#include <vector>

namespace thalweg {

/// Those that exist, latest first.
std::vector<std::filesystem::path> numbered_bakes();

/// Makes the one after the latest, empty. Two runs at once get different ones.
std::filesystem::path make_next_bake();

}  // namespace thalweg
