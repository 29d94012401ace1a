#pragma once

#include <filesystem>
#include <string>

namespace thalweg {

/// The file that a manifest in `folder` means by `written`. If none has that very name, it is looked for as
/// Windows and macOS would: with backslashes, in any case, and with accents composed or not.
std::string resolve_path(const std::filesystem::path& folder, const std::string& written);

}  // namespace thalweg
