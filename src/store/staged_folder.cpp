// A staging folder holds `lock`, which its run keeps locked, and `new/`, the output. There are two ways to
// commit. Each first writes a journal, from which `settle` finishes the job, in this run or after a kill.
//
//   swap     The user's files are hard-linked into `new/`, which then changes places with the destination.
//   install  Where that cannot be done, the staging folder goes inside the destination and its files move
//            into place one by one, the index file last. The user's files are never touched.
#include "store/staged_folder.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cassert>
#include <cerrno>
#include <cstdlib>
#include <optional>

#include "core/error.hpp"
#include "store/folder_tools.hpp"
#include "store/output_file.hpp"

namespace thalweg {
namespace {

namespace fs = std::filesystem;
using detail::FileLock;
using detail::FolderEntry;
using detail::identity;
using detail::list_tree;
using detail::NameSet;
using detail::occupied;

/// In a finished folder: its kind, and the files that are ours.
constexpr const char* kLedger = ".thalweg";
/// What a kill may leave of a claim.
constexpr const char* kLedgerDraft = ".thalweg.part";
constexpr const char* kLock = "lock";
constexpr const char* kNew = "new";
/// Headed by the identity of `new/` before the swap; lists the previous run's files.
constexpr const char* kSwapJournal = "swap";
/// Headed by the index file's name; lists the previous run's files that have no successor.
constexpr const char* kInstallJournal = "install";

struct Staging {
    fs::path folder;
    FileLock lock;
};

std::string ledger_heading(const FolderKind& kind) {
    return fmt::format("Thalweg {}: the next run replaces these files and keeps all others.", kind.name);
}

std::string prefix_beside(const fs::path& destination) {
    // Leaves room within the longest name that file systems take.
    return fmt::format(".{}{}", destination.filename().string().substr(0, 230), detail::kStagingMark);
}

void require_writable(const fs::path& folder) {
    if (::access(folder.c_str(), R_OK | W_OK | X_OK) != 0) {
        throw fs::filesystem_error("access", folder, {errno, std::generic_category()});
    }
}

void remove_if_empty(const fs::path& folder) {
    ::rmdir(folder.c_str());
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

/// Moves the files of `fresh` into the destination. It can start again from any point.
void install(const fs::path& fresh, const NameSet& stale, const std::string& index_file,
             const fs::path& destination) {
    const auto move = [&](const std::string& name) {
        fs::create_directories((destination / name).parent_path());
        fs::rename(fresh / name, destination / name);
    };
    const bool has_index = !index_file.empty() && occupied(fresh / index_file);
    if (has_index) fs::remove(destination / index_file);
    remove_files(destination, stale);
    for (const FolderEntry& entry : list_tree(fresh)) {
        if (!entry.is_folder() && entry.name != index_file) move(entry.name);
    }
    if (has_index) move(index_file);
}

/// Finishes the commit that a staging folder's journal records, if any, and removes the folder. The caller
/// holds its lock and the destination's.
void settle(const fs::path& staging, const fs::path& destination) {
    const fs::path fresh = staging / kNew;
    if (occupied(fresh)) {
        if (const auto swap = detail::read_names(staging / kSwapJournal)) {
            if (swap->heading != identity(fresh)) dismantle(fresh, swap->names, destination);
        } else if (const auto moves = detail::read_names(staging / kInstallJournal)) {
            install(fresh, moves->names, moves->heading, destination);
        }
    }
    for (const std::string journal : {kSwapJournal, kInstallJournal}) {
        fs::remove(staging / journal);
        fs::remove(staging / (journal + ".part"));
    }
    fs::remove_all(fresh);
    fs::remove(staging / kLock);
    remove_if_empty(staging);
}

bool has_journal(const fs::path& staging) {
    return occupied(staging / kSwapJournal) || occupied(staging / kInstallJournal);
}

/// Settles the staging folders of dead runs. One that resists is left, and does not stop this run.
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
                if (lock && (occupied(destination) || !has_journal(entry))) settle(entry, destination);
            } catch (const fs::filesystem_error&) {
                continue;
            }
        }
    };
    settle_in(destination.parent_path(), prefix_beside(destination));
    settle_in(destination, detail::kStagingMark);
}

Staging make_staging(const fs::path& folder, std::string_view prefix) {
    for (int attempt = 0;; ++attempt) {
        std::string name = (folder / prefix).string().append(detail::kStagingSuffix);
        if (::mkdtemp(name.data()) == nullptr) break;
        // Until it is locked, another run may take it for a dead one and remove it.
        if (auto lock = FileLock::try_file(fs::path(name) / kLock)) {
            fs::create_directory(fs::path(name) / kNew);
            return {name, std::move(*lock)};
        }
        const int error = errno;
        remove_if_empty(name);
        errno = error;
        if (attempt == 8) break;
    }
    throw fs::filesystem_error("mkdtemp", folder, {errno, std::generic_category()});
}

/// Swapping the working directory would leave the user's shell in a deleted folder.
bool holds_working_directory(const fs::path& folder) {
    std::error_code error;
    const fs::path here = fs::current_path(error);
    return !error && std::ranges::mismatch(folder, here).in1 == folder.end();
}

bool can_swap(const fs::path& destination) {
    return !holds_working_directory(destination) && !detail::is_mount_point(destination) &&
           ::access(destination.parent_path().c_str(), W_OK | X_OK) == 0;
}

/// Absolute, with links followed, even to a folder that does not exist yet.
fs::path resolve(const fs::path& given) {
    fs::path path = fs::absolute(given);
    for (int links = 0; links < 40; ++links) {
        path = fs::weakly_canonical(path);
        if (!path.has_filename()) path = path.parent_path();
        if (!fs::is_symlink(path)) break;
        path = path.parent_path() / fs::read_symlink(path);
    }
    return path;
}

/// Hard-links all that is not `ours` into `fresh`. False if something cannot be carried over like that.
bool link_users_files(const fs::path& destination, const NameSet& ours, const fs::path& fresh) {
    std::error_code error;
    for (const FolderEntry& entry : list_tree(destination)) {
        const fs::path from = destination / entry.name;
        const fs::path to = fresh / entry.name;
        if (entry.is_folder()) {
            if (detail::is_staging_name(from) || detail::is_mount_point(from) ||
                ::access(from.c_str(), R_OK | W_OK | X_OK) != 0) {
                return false;
            }
            const auto first_inside = ours.lower_bound(entry.name + "/");
            if (first_inside != ours.end() && first_inside->starts_with(entry.name + "/")) continue;
            fs::create_directories(to, error);
            if (error || !detail::copy_access(from, to)) return false;
        } else if (!ours.contains(entry.name)) {
            fs::create_directories(to.parent_path(), error);
            if (::linkat(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), 0) != 0) return false;
        }
    }
    return detail::copy_access(destination, fresh);
}

[[noreturn]] void throw_folder_error(const fs::path& shown, const fs::filesystem_error& error) {
    const int code = error.code().value();
    if (code == ENOSPC || code == EDQUOT || code == EIO) throw_write_error(shown, code);
    throw InputError(
        fmt::format("cannot write to {}: {} ({}). Choose a folder that you can write to with --out.",
                    shown.string(), error.code().message(), error.path1().string()));
}

}  // namespace

struct StagedFolder::State {
    fs::path shown;
    FolderKind kind;
    fs::path destination;
    /// The folders above the destination that this run made, innermost first.
    std::vector<fs::path> made_parents;
    std::optional<Staging> staging;

    fs::path fresh() const { return staging->folder / kNew; }
    bool staged_inside() const { return staging->folder.parent_path() == destination; }

    void open() {
        destination = resolve(shown);
        if (occupied(destination) && !fs::is_directory(destination)) {
            throw InputError(fmt::format("{} is a file. Name a folder with --out.", shown.string()));
        }
        const auto lock = FileLock::wait_for_folder(destination);
        settle_dead_runs(destination);
        if (lock) {
            require_writable(destination);
            previous_files({});
        }
        for (fs::path up = destination.parent_path(); !occupied(up); up = up.parent_path()) {
            made_parents.push_back(up);
        }
        fs::create_directories(destination.parent_path());
        staging = lock && !can_swap(destination)
                      ? make_staging(destination, detail::kStagingMark)
                      : make_staging(destination.parent_path(), prefix_beside(destination));
    }

    /// The files in the destination that a run of ours wrote. Throws if the folder is not ours to replace.
    NameSet previous_files(const NameSet& fresh_files) const {
        const auto ledger = detail::read_names(destination / kLedger);
        const bool listed = ledger && ledger->heading == ledger_heading(kind);
        if (!listed && (kind.recognise == nullptr || !kind.recognise(destination))) {
            for (const fs::directory_entry& entry : fs::directory_iterator(destination)) {
                const std::string name = entry.path().filename().string();
                if (detail::is_staging_name(name) || detail::is_litter(name) || name == kLedgerDraft)
                    continue;
                throw InputError(
                    fmt::format("{} is not a Thalweg {} and is not empty (it holds {}), so it was left "
                                "alone. Name a new or empty folder with --out.",
                                shown.string(), kind.name, name));
            }
            return {};
        }
        // Without a ledger, only the files that this run writes again are known to be ours.
        const NameSet& claimed = listed ? ledger->names : fresh_files;
        NameSet ours;
        for (const FolderEntry& entry : list_tree(destination)) {
            if (!entry.is_file() || (!claimed.contains(entry.name) && entry.name != kLedger)) continue;
            require_writable((destination / entry.name).parent_path());
            ours.insert(entry.name);
        }
        return ours;
    }

    /// Renames whatever of the user's has a name that this run needs.
    std::vector<std::string> set_aside_clashes(const NameSet& ours) const {
        std::vector<std::string> notes;
        for (const FolderEntry& entry : list_tree(fresh())) {
            const fs::path path = destination / entry.name;
            if (ours.contains(entry.name) || !occupied(path)) continue;
            if (entry.is_folder() && fs::is_directory(fs::symlink_status(path))) {
                require_writable(path);
                continue;
            }
            const fs::path spare = detail::spare_name(path);
            fs::rename(path, spare);
            notes.push_back(fmt::format("Your {} has a name that Thalweg needs, and is now {}.",
                                        (shown / entry.name).string(), spare.filename().string()));
        }
        return notes;
    }

    /// False, with nothing changed, where the folders cannot be swapped.
    bool swap(const NameSet& ours, const NameSet& fresh_files) const {
        if (staged_inside() || !can_swap(destination)) return false;
        if (link_users_files(destination, ours, fresh())) {
            detail::write_names(staging->folder / kSwapJournal, identity(fresh()), ours);
            if (detail::exchange_folders(fresh(), destination)) return true;
            fs::remove(staging->folder / kSwapJournal);
        }
        for (const FolderEntry& entry : list_tree(fresh())) {
            if (!entry.is_folder() && !fresh_files.contains(entry.name)) fs::remove(fresh() / entry.name);
        }
        return false;
    }

    void begin_install(const NameSet& ours, const NameSet& fresh_files) {
        if (!staged_inside()) {
            const std::string name = staging->folder.filename().string();
            const fs::path inside = destination / name.substr(name.rfind(detail::kStagingMark));
            fs::rename(staging->folder, inside);
            staging->folder = inside;
        }
        NameSet stale = ours;
        std::erase_if(stale, [&](const std::string& name) { return fresh_files.contains(name); });
        detail::write_names(staging->folder / kInstallJournal, std::string(kind.index_file), stale);
    }

    std::vector<std::string> commit() {
        NameSet fresh_files;
        for (const FolderEntry& entry : list_tree(fresh())) {
            if (!entry.is_folder()) fresh_files.insert(entry.name);
        }
        detail::write_names(fresh() / kLedger, ledger_heading(kind), fresh_files);
        fresh_files.insert(kLedger);

        // This lock goes with the folder, and holds the next run back until this one has cleared up.
        const auto next_lock = FileLock::wait_for_folder(fresh());
        std::optional<FileLock> lock;
        while (!(lock = FileLock::wait_for_folder(destination))) {
            std::error_code error;
            fs::rename(fresh(), destination, error);
            if (!error) return {};
            // Unless another run has just got there first.
            if (!fs::is_directory(destination)) throw fs::filesystem_error("rename", destination, error);
        }

        settle_dead_runs(destination);
        const NameSet ours = previous_files(fresh_files);
        std::vector<std::string> notes = set_aside_clashes(ours);
        const bool swapped = swap(ours, fresh_files);
        if (!swapped) begin_install(ours, fresh_files);
        try {
            settle(staging->folder, destination);
        } catch (const fs::filesystem_error& error) {
            if (!swapped) throw;
            notes.push_back(fmt::format("What remains of the previous {} in {} could not be removed: {}.",
                                        kind.name, staging->folder.string(), error.code().message()));
        }
        return notes;
    }

    /// Removes what an uncommitted run made. A commit that has begun is left for the next run to finish.
    void discard() noexcept {
        try {
            if (staging && !has_journal(staging->folder)) settle(staging->folder, destination);
        } catch (const std::exception&) {
            return;  // The next run tries again.
        }
        for (const fs::path& parent : made_parents) remove_if_empty(parent);
    }
};

StagedFolder::StagedFolder(const fs::path& destination, const FolderKind& kind)
    : state_(std::make_unique<State>(State{destination, kind})) {
    if (destination.empty()) throw InputError("the output folder's name is empty. Name a folder with --out.");
    try {
        state_->open();
    } catch (const fs::filesystem_error& error) {
        state_->discard();
        throw_folder_error(destination, error);
    }
}

StagedFolder::~StagedFolder() {
    state_->discard();
}

fs::path StagedFolder::file(std::string_view name) const {
    assert(state_->staging && fs::path(name).is_relative() && name.find('\n') == std::string_view::npos);
    fs::path path = state_->fresh() / name;
    std::error_code error;
    fs::create_directories(path.parent_path(), error);
    if (error) throw_write_error(state_->shown / name, error.value());
    return path;
}

void StagedFolder::write(std::string_view name, std::string_view bytes) const {
    write_file(file(name), bytes);
}

std::vector<std::string> StagedFolder::commit() {
    try {
        std::vector<std::string> notes = state_->commit();
        state_->discard();
        state_->staging.reset();
        return notes;
    } catch (const fs::filesystem_error& error) {
        throw_folder_error(state_->shown, error);
    }
}

void claim_folder(const fs::path& folder, const FolderKind& kind) {
    const StagedFolder trial(folder, kind);
    try {
        const fs::path destination = resolve(folder);
        fs::create_directory(destination);
        const auto lock = FileLock::wait_for_folder(destination);
        const auto ledger = detail::read_names(destination / kLedger);
        if (!ledger && !occupied(destination / kind.index_file)) {
            detail::write_names(destination / kLedger, ledger_heading(kind), {});
        }
    } catch (const fs::filesystem_error& error) {
        throw_folder_error(folder, error);
    }
}

void finish_interrupted_commit(const fs::path& folder) {
    try {
        const fs::path destination = resolve(folder);
        if (const auto lock = FileLock::wait_for_folder(destination)) settle_dead_runs(destination);
    } catch (const fs::filesystem_error&) {
        return;  // The reader goes on to say what is missing.
    }
}

}  // namespace thalweg
