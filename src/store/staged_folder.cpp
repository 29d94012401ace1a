// There are two ways to commit.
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
#include <optional>

#include "core/error.hpp"
#include "store/flush.hpp"
#include "store/output_file.hpp"
#include "store/staging.hpp"

namespace thalweg {
namespace {

namespace fs = std::filesystem;
using detail::FileLock;
using detail::FolderEntry;
using detail::list_tree;
using detail::NameSet;
using detail::occupied;
using detail::require_writable;

/// In a finished folder: its kind, and the files that are ours.
constexpr const char* kLedger = ".thalweg";
/// What a kill may leave of a claim.
constexpr const char* kLedgerDraft = ".thalweg.part";

std::string ledger_heading(const FolderKind& kind) {
    return fmt::format("Thalweg {}: the next run replaces these files and keeps all others.", kind.name);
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

/// Names what was in the way, if that is not the folder itself.
[[noreturn]] void refuse_folder(const fs::path& shown, const fs::filesystem_error& error) {
    const int code = error.code().value();
    if (is_disk_fault(code)) throw_write_error(shown, code);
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

    fs::path fresh() const { return staging->output(); }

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
        staging.emplace(destination,
                        lock && !can_swap(destination) ? Staging::Place::inside : Staging::Place::beside);
    }

    /// The files in the destination that a run of ours wrote. Throws if the folder is not ours to replace.
    /// Without a ledger they are those in `unlisted`.
    NameSet previous_files(const NameSet& unlisted) const {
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
        const NameSet& claimed = listed ? ledger->names : unlisted;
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
        if (staging->is_inside() || !can_swap(destination)) return false;
        if (link_users_files(destination, ours, fresh()) && staging->begin_swap(ours)) return true;
        for (const FolderEntry& entry : list_tree(fresh())) {
            if (!entry.is_folder() && !fresh_files.contains(entry.name)) fs::remove(fresh() / entry.name);
        }
        return false;
    }

    /// Adds the ledger, and puts every file on the disk. Returns their names.
    NameSet finish_files() const {
        NameSet names;
        for (const FolderEntry& entry : list_tree(fresh())) {
            if (!entry.is_folder()) names.insert(entry.name);
        }
        if (kind.own_files == nullptr) {
            write_file(fresh() / kLedger, detail::NameList{ledger_heading(kind), names}.text());
            names.insert(kLedger);
        }
        std::vector<fs::path> files;
        for (const std::string& name : names) files.push_back(fresh() / name);
        flush_all(files);
        return names;
    }

    std::vector<std::string> commit() {
        const NameSet fresh_files = finish_files();
        // This lock goes with the folder, and holds the next run back until this one has cleared up.
        const auto next_lock = FileLock::wait_for_folder(fresh());
        std::optional<FileLock> lock;
        while (!(lock = FileLock::wait_for_folder(destination))) {
            if (staging->become_destination()) return {};
        }

        settle_dead_runs(destination);
        // In a folder that has lost its ledger, only the files that this run writes again are known to be
        // ours.
        NameSet ours = previous_files(kind.own_files ? kind.own_files(destination) : fresh_files);
        std::vector<std::string> notes = set_aside_clashes(ours);
        const bool swapped = swap(ours, fresh_files);
        if (!swapped) {
            std::erase_if(ours, [&](const std::string& name) { return fresh_files.contains(name); });
            staging->begin_install(std::string(kind.index_file), ours);
        }
        try {
            staging->settle();
        } catch (const fs::filesystem_error& error) {
            if (!swapped) throw;
            notes.push_back(fmt::format("What remains of the previous {} in {} could not be removed: {}.",
                                        kind.name, staging->folder().string(), error.code().message()));
        }
        return notes;
    }

    /// Removes what an uncommitted run made.
    void discard() noexcept {
        staging.reset();
        for (const fs::path& parent : made_parents) detail::remove_if_empty(parent);
    }
};

StagedFolder::StagedFolder(const fs::path& destination, const FolderKind& kind)
    : state_(std::make_unique<State>()) {
    state_->shown = destination;
    state_->kind = kind;
    if (destination.empty()) throw InputError("the output folder's name is empty. Name a folder with --out.");
    try {
        state_->open();
    } catch (const fs::filesystem_error& error) {
        state_->discard();
        refuse_folder(destination, error);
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
        return notes;
    } catch (const fs::filesystem_error& error) {
        refuse_folder(state_->shown, error);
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
            detail::write_names(destination / kLedger, {ledger_heading(kind)});
        }
    } catch (const fs::filesystem_error& error) {
        refuse_folder(folder, error);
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
