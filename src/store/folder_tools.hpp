// The file-system steps from which `StagedFolder` is built. They throw std::filesystem::filesystem_error.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace thalweg::detail {

/// An exclusive advisory lock, which the system lifts when its holder dies.
class FileLock {
public:
    /// Waits for the folder that is at `path` when the wait ends. Empty if there is none.
    static std::optional<FileLock> wait_for_folder(const std::filesystem::path& path);
    /// Makes the file if need be. Empty if another run holds it, or it cannot be opened.
    static std::optional<FileLock> try_file(const std::filesystem::path& path);

    FileLock(FileLock&& other) noexcept;
    FileLock& operator=(FileLock&& other) noexcept;
    ~FileLock();

private:
    explicit FileLock(int descriptor) : descriptor_(descriptor) {}
    bool is_at(const std::filesystem::path& path) const;

    int descriptor_;
};

/// Runs `work` while no other run changes `folder`. It alone turns a filesystem_error into a RunError.
void with_lock(const std::filesystem::path& folder, const std::function<void()>& work);

struct FolderEntry {
    /// Relative to the folder that was listed.
    std::string name;
    std::filesystem::file_type type;

    bool is_folder() const { return type == std::filesystem::file_type::directory; }
    bool is_file() const { return type == std::filesystem::file_type::regular; }
};

/// Everything below `folder`, each subfolder before what it holds. It follows no link, and does not enter
/// a folder that is unreadable or is some run's staging folder.
std::vector<FolderEntry> list_tree(const std::filesystem::path& folder);

/// A staging folder is called `.DESTINATION.thalweg-XXXXXX`, or `.thalweg-XXXXXX` inside its destination.
constexpr std::string_view kStagingMark = ".thalweg-";
constexpr std::string_view kStagingSuffix = "XXXXXX";
/// The folder within it that holds the output.
constexpr const char* kStagedOutput = "new";
bool is_staging_name(const std::filesystem::path& path);
/// Where a staging folder, or a file in one, is bound for. Any other path stays as it is.
std::filesystem::path unstaged(const std::filesystem::path& path);

/// Whether `name` is something that systems leave in a folder that people call empty.
bool is_litter(std::string_view name);

using NameSet = std::set<std::string>;

struct NameList {
    std::string heading;
    NameSet names;

    /// One name a line, after a line of heading.
    std::string text() const;
};
/// The file appears whole or not at all, and is on the disk when this returns.
void write_names(const std::filesystem::path& path, const NameList& list);
std::optional<NameList> read_names(const std::filesystem::path& path);

/// Whether anything is at `path`, a dangling link included.
bool occupied(const std::filesystem::path& path);
/// Throws unless the folder can be listed and changed.
void require_writable(const std::filesystem::path& folder);
void remove_if_empty(const std::filesystem::path& folder);
/// Device and inode as text, or empty if nothing is there. It follows no link.
std::string identity(const std::filesystem::path& path);
/// The first of `name.kept.ext`, `name.kept2.ext`... that is free.
std::filesystem::path spare_name(const std::filesystem::path& path);
/// Gives `to` the owner and permissions of `from`. False if that is not allowed.
bool copy_access(const std::filesystem::path& from, const std::filesystem::path& to);
/// Swaps two folders in one step. False where the system or the file system cannot.
bool exchange_folders(const std::filesystem::path& a, const std::filesystem::path& b);
bool is_mount_point(const std::filesystem::path& folder);

}  // namespace thalweg::detail
