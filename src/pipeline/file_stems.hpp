// File names for things that users have named as they pleased.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace thalweg {

/// One for each of `names`, which are UTF-8: letters, digits, "_" and "-", with Latin letters stripped of
/// their accents. Each is a file's name on any system, and they differ even where case is ignored. A name
/// that is already such a one is kept.
std::vector<std::string> file_stems(std::span<const std::string> names);

}  // namespace thalweg
