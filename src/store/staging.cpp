#include "store/staging.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>

#include "core/hash.hpp"
#include "store/flush.hpp"

namespace thalweg {
namespace {

namespace fs = std::filesystem;
using detail::FileLock;
using detail::FolderEntry;
using detail::identity;
using detail::list_tree;
using detail::NameList;
using detail::NameSet;
using detail::occupied;
using detail::remove_if_empty;

constexpr const char* kLock = "lock";
/// Headed by the identity of the output before the swap; lists the previous run's files.
constexpr const char* kSwapJournal = "swap";
/// Headed by the index file's name; lists the previous run's files that have no successor.
constexpr const char* kInstallJournal = "install";
/// Headed by the last file's name; lists the `stamp` of each file that is to be replaced.
constexpr const char* kReplaceJournal = "replace";
constexpr std::array kJournals{kSwapJournal, kInstallJournal, kReplaceJournal};

std::string prefix_beside(const fs::path& destination) {
    // Leaves room within the longest name that file systems take.
    return fmt::format(".{}{}", destination.filename().string().substr(0, 230), detail::kStagingMark);
}

/// A device may have another number after a restart.
std::string_view inode_of(std::string_view identity) {
    return identity.substr(identity.find(':') + 1);
}

/// Changes when the file `name` is written.
std::string stamp(const fs::path& folder, const std::string& name) {
    std::error_code absent;
    const std::string facts =
        fmt::format("{} {} {}", name, fs::file_size(folder / name, absent),
                    fs::last_write_time(folder / name, absent).time_since_epoch().count());
    return fmt::format("{:016x}", fingerprint(facts));
}

/// Flushes `folder`, and those of its subfolders that `model` has too.
void flush_folders(const fs::path& folder, const fs::path& model) {
    for (const FolderEntry& entry : list_tree(model)) {
        if (entry.is_folder() && occupied(folder / entry.name)) flush(folder / entry.name);
    }
    flush(folder);
}

void move_file(const fs::path& from, const fs::path& to) {
    fs::create_directories(to.parent_path());
    std::error_code error;
    fs::rename(from, to, error);
    if (error == std::errc::cross_device_link) {  // Something is mounted on a subfolder.
        const fs::path draft = to.parent_path() / fmt::format(".{}.part", to.filename().string());
        fs::copy_file(from, draft, fs::copy_options::overwrite_existing);
        flush(draft);
        fs::rename(draft, to);
        fs::remove(from);
    } else if (error) {
        throw fs::filesystem_error("rename", to, error);
    }
}

/// Calls `move` with the name of each file in `output`, and with `last` once the others' moves are on the
/// disk.
template <class Move>
void move_files(const fs::path& output, const std::string& last, const fs::path& destination,
                const Move& move) {
    for (const FolderEntry& entry : list_tree(output)) {
        if (!entry.is_folder() && entry.name != last) move(entry.name);
    }
    flush_folders(destination, output);
    if (!last.empty() && occupied(output / last)) move(last);
    flush((destination / last).parent_path());
}

/// Deletes the files in `names`, and the subfolders that this empties. It walks the folder rather than the
/// list, so that no line of a list can reach outside it.
void remove_files(const fs::path& folder, const NameSet& names) {
    for (const FolderEntry& entry : list_tree(folder)) {
        if (!entry.is_file() || !names.contains(entry.name)) continue;
        fs::remove(folder / entry.name);
        for (fs::path up = fs::path(entry.name).parent_path(); !up.empty(); up = up.parent_path()) {
            remove_if_empty(folder / up);
        }
    }
}

/// Empties the folder that a swap retired. A file of the user's goes only if the destination has it too.
void dismantle(const fs::path& retired, const NameSet& ours, const fs::path& destination) {
    remove_files(retired, ours);
    for (const FolderEntry& entry : list_tree(retired)) {
        const fs::path from = retired / entry.name;
        const fs::path to = destination / entry.name;
        if (entry.is_folder() && !detail::is_staging_name(from)) continue;
        if (identity(from) == identity(to)) {
            fs::remove(from);
        } else {  // It was saved while the swap was being prepared.
            fs::create_directories(to.parent_path());
            fs::rename(from, occupied(to) ? detail::spare_name(to) : to);
        }
    }
    const std::vector<FolderEntry> folders = list_tree(retired);
    std::for_each(folders.rbegin(), folders.rend(),
                  [&](const auto& entry) { remove_if_empty(retired / entry.name); });
    fs::remove(retired);  // Throws if anything is left.
}

/// It can start again from any point, as can `replace`.
void install(const fs::path& output, const NameList& journal, const fs::path& destination) {
    const std::string& index_file = journal.heading;
    if (!index_file.empty() && occupied(output / index_file)) {
        fs::remove(destination / index_file);
        flush(destination);
    }
    remove_files(destination, journal.names);
    move_files(output, index_file, destination,
               [&](const std::string& name) { move_file(output / name, destination / name); });
}

/// A file that someone has written since the journal stays, and ours is kept beside it.
void replace(const fs::path& output, const NameList& journal, const fs::path& destination) {
    move_files(output, journal.heading, destination, [&](const std::string& name) {
        const fs::path place = destination / name;
        const bool theirs = occupied(place) && !journal.names.contains(stamp(destination, name));
        move_file(output / name, theirs ? detail::spare_name(place) : place);
    });
}

bool has_journal(const fs::path& staging) {
    return std::ranges::any_of(kJournals, [&](const char* journal) { return occupied(staging / journal); });
}

/// Finishes the commit that a staging folder's journal records, if any, and removes the folder.
void settle_folder(const fs::path& staging, const fs::path& destination) {
    const fs::path output = staging / detail::kStagedOutput;
    if (occupied(output)) {
        if (const auto swap = detail::read_names(staging / kSwapJournal)) {
            if (inode_of(swap->heading) != inode_of(identity(output))) {
                flush(destination.parent_path());  // The old files go only once the swap is on the disk.
                dismantle(output, swap->names, destination);
            }
        } else if (const auto moves = detail::read_names(staging / kInstallJournal)) {
            install(output, *moves, destination);
        } else if (const auto replacements = detail::read_names(staging / kReplaceJournal)) {
            replace(output, *replacements, destination);
        }
    }
    for (const std::string journal : kJournals) {
        fs::remove(staging / journal);
        fs::remove(staging / (journal + ".part"));
    }
    fs::remove_all(output);
    fs::remove(staging / kLock);
    remove_if_empty(staging);
}

}  // namespace

Staging::Staging(fs::path destination, Place place) : destination_(std::move(destination)) {
    constexpr int kAttempts = 8;
    const fs::path start = place == Place::inside ? destination_ / detail::kStagingMark
                                                  : destination_.parent_path() / prefix_beside(destination_);
    int error = 0;
    for (int attempt = 0; attempt < kAttempts; ++attempt) {
        std::string name = start.string().append(detail::kStagingSuffix);
        if (::mkdtemp(name.data()) == nullptr) {
            error = errno;
            break;
        }
        folder_ = name;
        // Until it is locked, another run may take it for a dead one and remove it.
        lock_ = FileLock::try_file(folder_ / kLock);
        std::error_code failure(errno, std::generic_category());
        if (lock_ && fs::create_directory(output(), failure)) return;
        error = failure.value();
        fs::remove_all(folder_, failure);
    }
    throw fs::filesystem_error("mkdtemp", start.parent_path(), {error, std::generic_category()});
}

Staging::~Staging() {
    try {
        if (!has_journal(folder_)) settle();
    } catch (const std::exception&) {
        return;  // The next run tries again.
    }
}

bool Staging::become_destination() const {
    flush_folders(output(), output());
    std::error_code error;
    fs::rename(output(), destination_, error);
    if (error && !fs::is_directory(destination_)) throw fs::filesystem_error("rename", destination_, error);
    if (!error) flush(destination_.parent_path());
    return !error;
}

bool Staging::begin_swap(const NameSet& retired) const {
    write_journal(kSwapJournal, {identity(output()), retired});
    if (detail::exchange_folders(output(), destination_)) return true;
    fs::remove(folder_ / kSwapJournal);
    return false;
}

void Staging::begin_install(const std::string& index_file, const NameSet& stale) {
    if (!is_inside()) {
        const std::string name = folder_.filename().string();
        const fs::path inside = destination_ / name.substr(name.rfind(detail::kStagingMark));
        fs::rename(folder_, inside);
        folder_ = inside;
    }
    prepare_moves();
    write_journal(kInstallJournal, {index_file, stale});
}

void Staging::begin_replace(const std::string& last_file) const {
    NameList journal{last_file};
    for (const FolderEntry& entry : list_tree(output())) {
        if (!entry.is_folder()) journal.names.insert(stamp(destination_, entry.name));
    }
    prepare_moves();
    write_journal(kReplaceJournal, journal);
}

void Staging::settle() const {
    settle_folder(folder_, destination_);
}

/// What a full disk or a permission could refuse comes before the journal, while all is still as it was.
void Staging::prepare_moves() const {
    for (const FolderEntry& entry : list_tree(output())) {
        if (!entry.is_folder() || fs::is_empty(output() / entry.name)) continue;
        fs::create_directory(destination_ / entry.name);
        detail::require_writable(destination_ / entry.name);
    }
}

void Staging::write_journal(const char* name, const NameList& list) const {
    flush_folders(output(), output());
    flush(folder_.parent_path());
    try {
        detail::write_names(folder_ / name, list);
    } catch (...) {
        fs::remove(folder_ / name);  // A run that says it failed must not be finished by the next.
        throw;
    }
}

void settle_dead_runs(const fs::path& destination) {
    const auto settle_in = [&](const fs::path& folder, std::string_view prefix) {
        std::error_code error;
        for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
            const std::string name = entry.path().filename().string();
            if (!name.starts_with(prefix) || name.size() != prefix.size() + detail::kStagingSuffix.size() ||
                !fs::is_directory(entry.symlink_status(error))) {
                continue;
            }
            const auto lock = FileLock::try_file(entry.path() / kLock);
            try {
                if (lock && (occupied(destination) || !has_journal(entry))) settle_folder(entry, destination);
            } catch (const fs::filesystem_error&) {
                continue;
            }
        }
    };
    settle_in(destination.parent_path(), prefix_beside(destination));
    settle_in(destination, detail::kStagingMark);
}

}  // namespace thalweg
