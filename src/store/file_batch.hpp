// A few files of one folder, replaced all together or not at all.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

#include "store/staging.hpp"

namespace thalweg {

/// While it lives, no other batch changes the folder. Every failure is a RunError.
class FileBatch {
public:
    explicit FileBatch(std::filesystem::path folder);

    /// `place` lies in the folder, or below it. A file that is there passes on its owner and permissions.
    void add(const std::filesystem::path& place, std::string_view bytes);
    /// Puts the files on the disk, and then in their places. The last that was added goes last.
    void commit();

private:
    std::filesystem::path folder_;
    std::optional<detail::FileLock> lock_;
    std::optional<Staging> staging_;
    std::vector<std::filesystem::path> drafts_;
};

/// Completes a batch that was killed in the folder of `file`, and clears what others left. Readers call it
/// first.
void finish_interrupted_batch(const std::filesystem::path& file);

}  // namespace thalweg
