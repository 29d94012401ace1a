#pragma once

#include <filesystem>
#include <string_view>

namespace thalweg {

/// Writes a file for the user to edit, making its folder. Throws InputError if anything is already there.
void write_new_file(const std::filesystem::path& path, std::string_view text);

}  // namespace thalweg
