#pragma once

#include <filesystem>
#include <vector>

#include "scatter/paths.hpp"

namespace thalweg {

/// The roads of a world's overlay.json, or none if it has no overlay. Throws `WorldError` if it is damaged.
std::vector<scatter::Path> painted_paths(const std::filesystem::path& world);

}  // namespace thalweg
