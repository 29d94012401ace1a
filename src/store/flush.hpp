// Putting files on the disk, so that they outlast a cut in the power.
#pragma once

#include <filesystem>
#include <vector>

namespace thalweg {

/// Lets the disk begin on what has been written, so that a later `flush` has less to wait for.
void start_flush(int descriptor);

/// Returns once the bytes of a file, or the names in a folder, are on the disk. Throws filesystem_error.
void flush(const std::filesystem::path& path);
/// The same for many, all on one file system, and much sooner than one by one.
void flush_all(const std::vector<std::filesystem::path>& paths);

}  // namespace thalweg
