#pragma once

#include <filesystem>

#include "store/world.hpp"
#include "water/waters.hpp"

namespace thalweg {

/// `read_waters` for those who need only the shapes: each reach's points, and each lake's level and shore.
/// It is many times as fast on files that are laid out as they were written, and hands any other to that.
Waters skim_waters(const std::filesystem::path& rivers_path, const std::filesystem::path& lakes_path,
                   const Frame& frame, const Georeference& place);

}  // namespace thalweg
