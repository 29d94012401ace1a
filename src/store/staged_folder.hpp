// Output that appears whole or not at all. docs/stored-world.md describes the protocol.
#pragma once

#include <filesystem>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace thalweg {

/// What a command writes. A folder is replaced only by one of the same kind.
struct FolderKind {
    /// One word, as in "not a Thalweg world".
    std::string_view name;
    /// The file that readers open first, if there is one. It is never present beside a mixture of two runs.
    std::string_view index_file;
    /// Recognises a folder that lost its hidden list of files in being copied. May be null.
    bool (*recognise)(const std::filesystem::path& folder) = nullptr;
    /// Names the files of ours in a kind of folder that keeps no such list. May be null.
    std::set<std::string> (*own_files)(const std::filesystem::path& folder) = nullptr;
};

/// A hidden folder in which a run collects its files, and which `commit` puts in the destination's place.
/// Until then the destination is as it was; without a commit the files are discarded.
class StagedFolder {
public:
    /// Open it before the work starts. It throws InputError if `destination` cannot be written, or holds
    /// something other than a folder of this kind. It also clears up after runs that were killed.
    StagedFolder(const std::filesystem::path& destination, const FolderKind& kind);
    StagedFolder(const StagedFolder&) = delete;
    StagedFolder& operator=(const StagedFolder&) = delete;
    ~StagedFolder();

    /// Where to write the file `name`, such as "maps/slope.png"; its subfolder is made. Thread-safe.
    std::filesystem::path file(std::string_view name) const;
    /// Writes the whole file `name`. Thread-safe.
    void write(std::string_view name, std::string_view bytes) const;

    /// Replaces the previous run's files and keeps everything else. The new are on the disk before the old
    /// go. Returns notes for the user, usually none.
    std::vector<std::string> commit();

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// Makes `folder` one of this kind, with no files yet, unless it is one already. Whatever is then put in it
/// counts as the user's. It throws as `StagedFolder` does.
void claim_folder(const std::filesystem::path& folder, const FolderKind& kind);

/// Completes a commit that was killed while it moved files into `folder` one by one, or waits for one that
/// is under way. Readers call it when the index file is missing.
void finish_interrupted_commit(const std::filesystem::path& folder);

}  // namespace thalweg
