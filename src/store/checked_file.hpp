// Raw arrays in a file that appears whole or not at all, and that shows any damage. They are in the machine's
// byte order, and a machine of the other order finds the wrong stamp.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <vector>

namespace thalweg {

/// Any number of runs may write the same `path` at once. A kill leaves a draft whose name starts with the
/// file's.
void write_checked_file(const std::filesystem::path& path, std::uint64_t stamp,
                        const std::vector<std::span<const std::byte>>& parts);

/// Removes the drafts in `folder` of the files whose names start with `prefix` and that are there by now. A
/// run that is still writing one goes on unharmed.
void remove_spent_drafts(const std::filesystem::path& folder, std::string_view prefix);

/// Fills `parts`. False if the file is missing, damaged, of another size or of another stamp.
bool read_checked_file(const std::filesystem::path& path, std::uint64_t stamp,
                       const std::vector<std::span<std::byte>>& parts);

/// Whether the file has this stamp and size. Its content is not read.
bool has_checked_file(const std::filesystem::path& path, std::uint64_t stamp, std::size_t bytes);

}  // namespace thalweg
