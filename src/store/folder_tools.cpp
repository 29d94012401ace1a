#include "store/folder_tools.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <fstream>
#include <utility>

#include "store/flush.hpp"
#include "store/output_file.hpp"

namespace thalweg::detail {

namespace fs = std::filesystem;

std::optional<FileLock> FileLock::wait_for_folder(const fs::path& path) {
    while (true) {
        FileLock lock(::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
        if (lock.descriptor_ < 0) {
            if (errno == ENOENT) return std::nullopt;
            throw fs::filesystem_error("open", path, {errno, std::generic_category()});
        }
        // A file system without locks still serves one run at a time.
        if (::flock(lock.descriptor_, LOCK_EX) != 0 && errno == EINTR) continue;
        if (lock.is_at(path)) return lock;  // Otherwise the last holder swapped it away.
    }
}

std::optional<FileLock> FileLock::try_file(const fs::path& path) {
    FileLock lock(::open(path.c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600));
    if (lock.descriptor_ < 0) return std::nullopt;
    if (::flock(lock.descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) return std::nullopt;
    if (!lock.is_at(path)) return std::nullopt;
    return lock;
}

FileLock::FileLock(FileLock&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}

FileLock& FileLock::operator=(FileLock&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
}

FileLock::~FileLock() {
    if (descriptor_ >= 0) ::close(descriptor_);
}

bool FileLock::is_at(const fs::path& path) const {
    struct stat held {};
    struct stat named {};
    return ::fstat(descriptor_, &held) == 0 && ::stat(path.c_str(), &named) == 0 &&
           held.st_dev == named.st_dev && held.st_ino == named.st_ino;
}

void with_lock(const fs::path& folder, const std::function<void()>& work) {
    try {
        const auto lock = FileLock::wait_for_folder(folder);
        work();
    } catch (const fs::filesystem_error& error) {
        throw_write_error(folder, error.code().value());
    }
}

std::vector<FolderEntry> list_tree(const fs::path& folder) {
    std::vector<FolderEntry> entries;
    fs::recursive_directory_iterator walk(folder, fs::directory_options::skip_permission_denied);
    for (const fs::directory_entry& entry : walk) {
        entries.push_back({entry.path().lexically_relative(folder).string(), entry.symlink_status().type()});
        if (is_staging_name(entry.path())) walk.disable_recursion_pending();
    }
    std::ranges::sort(entries, {}, &FolderEntry::name);
    return entries;
}

bool is_staging_name(const fs::path& path) {
    const std::string name = path.filename().string();
    const std::size_t mark = name.rfind(kStagingMark);
    return name.starts_with('.') && mark != std::string::npos &&
           name.size() == mark + kStagingMark.size() + kStagingSuffix.size();
}

fs::path unstaged(const fs::path& path) {
    fs::path result;
    bool after_staging = false;
    for (const fs::path& part : path) {
        const bool is_output = after_staging && part == kStagedOutput;
        after_staging = is_staging_name(part);
        if (after_staging) {
            const std::string name = part.string();
            if (const std::size_t mark = name.rfind(kStagingMark); mark > 0)
                result /= name.substr(1, mark - 1);
        } else if (!is_output) {
            result /= part;
        }
    }
    return result;
}

bool is_litter(std::string_view name) {
    return name == ".DS_Store" || name == "Thumbs.db" || name == "desktop.ini" || name == "lost+found";
}

std::string NameList::text() const {
    std::string lines = heading + "\n";
    for (const std::string& name : names) lines.append(name).append("\n");
    return lines;
}

void write_names(const fs::path& path, const NameList& list) {
    const fs::path draft = path.string() + ".part";
    try {
        write_file(draft, list.text());
        flush(draft);
        fs::rename(draft, path);
    } catch (...) {
        ::unlink(draft.c_str());
        throw;
    }
    flush(path.parent_path());
}

std::optional<NameList> read_names(const fs::path& path) {
    std::error_code error;
    if (!fs::is_regular_file(path, error)) return std::nullopt;
    std::ifstream file(path, std::ios::binary);
    if (!file) throw fs::filesystem_error("open", path, {errno, std::generic_category()});
    const auto next_line = [&](std::string& line) {
        if (!std::getline(file, line)) return false;
        if (line.ends_with('\r')) line.pop_back();  // It has been through version control on Windows.
        return true;
    };
    NameList list;
    next_line(list.heading);
    for (std::string name; next_line(name);) list.names.insert(name);
    return list;
}

bool occupied(const fs::path& path) {
    return fs::exists(fs::symlink_status(path));
}

void require_writable(const fs::path& folder) {
    if (::access(folder.c_str(), R_OK | W_OK | X_OK) != 0) {
        throw fs::filesystem_error("access", folder, {errno, std::generic_category()});
    }
}

void remove_if_empty(const fs::path& folder) {
    ::rmdir(folder.c_str());
}

std::string identity(const fs::path& path) {
    struct stat status {};
    return ::lstat(path.c_str(), &status) == 0 ? fmt::format("{}:{}", status.st_dev, status.st_ino) : "";
}

fs::path spare_name(const fs::path& path) {
    for (int n = 1;; ++n) {
        fs::path spare = path;
        spare.replace_filename(fmt::format("{}.kept{}{}", path.stem().string(),
                                           n > 1 ? std::to_string(n) : "", path.extension().string()));
        if (!occupied(spare)) return spare;
    }
}

bool copy_access(const fs::path& from, const fs::path& to) {
    struct stat status {};
    return ::stat(from.c_str(), &status) == 0 && ::chown(to.c_str(), status.st_uid, status.st_gid) == 0 &&
           ::chmod(to.c_str(), status.st_mode & 07777) == 0;
}

bool exchange_folders([[maybe_unused]] const fs::path& a, [[maybe_unused]] const fs::path& b) {
#if defined(RENAME_EXCHANGE)
    return ::renameat2(AT_FDCWD, a.c_str(), AT_FDCWD, b.c_str(), RENAME_EXCHANGE) == 0;
#elif defined(RENAME_SWAP)
    return ::renamex_np(a.c_str(), b.c_str(), RENAME_SWAP) == 0;
#else
    return false;
#endif
}

bool is_mount_point(const fs::path& folder) {
#if defined(STATX_ATTR_MOUNT_ROOT)
    // A bind mount, such as a container's volume, can be on the same device as its parent.
    struct statx extended {};
    if (::statx(AT_FDCWD, folder.c_str(), 0, 0, &extended) == 0 &&
        (extended.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0) {
        return true;
    }
#endif
    struct stat inner {};
    struct stat outer {};
    return ::stat(folder.c_str(), &inner) == 0 && ::stat(folder.parent_path().c_str(), &outer) == 0 &&
           inner.st_dev != outer.st_dev;
}

}  // namespace thalweg::detail
