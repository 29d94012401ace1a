// A hidden folder in which a run collects files for a destination. It holds `lock`, which its run keeps
// locked, and `new/`, the output. A commit first writes a journal there, from which `settle` finishes the
// job: in this run, or after a kill or a power cut in the next. All of these throw
// std::filesystem::filesystem_error.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "store/folder_tools.hpp"

namespace thalweg {

/// The caller of a commit has flushed the files of `output()`, and holds the destination's lock.
class Staging {
public:
    enum class Place { beside, inside };

    Staging(std::filesystem::path destination, Place place);
    Staging(const Staging&) = delete;
    Staging& operator=(const Staging&) = delete;
    /// Removes the folder, unless a commit has begun. That is left for the next run to finish.
    ~Staging();

    const std::filesystem::path& folder() const { return folder_; }
    std::filesystem::path output() const { return folder_ / detail::kStagedOutput; }
    bool is_inside() const { return folder_.parent_path() == destination_; }

    /// The output becomes the destination, which was missing. False if another run has just got there first.
    bool become_destination() const;
    /// The output changes places with the destination, whose files `retired` are to be deleted. False, with
    /// nothing changed, where the system cannot do that.
    bool begin_swap(const detail::NameSet& retired) const;
    /// The output's files are to move in one by one, and those in `stale` to be deleted. `index_file` is
    /// taken away first and put back last.
    void begin_install(const std::string& index_file, const detail::NameSet& stale);
    /// The output's files are to replace their namesakes one by one, and `last_file` last.
    void begin_replace(const std::string& last_file) const;
    /// Finishes what was begun, and removes the folder.
    void settle() const;

private:
    void prepare_moves() const;
    void write_journal(const char* name, const detail::NameList& list) const;

    std::filesystem::path destination_;
    std::filesystem::path folder_;
    std::optional<detail::FileLock> lock_;
};

/// Settles the staging folders that dead runs left for `destination`, whose lock the caller holds. One that
/// resists is left, and does not stop this run.
void settle_dead_runs(const std::filesystem::path& destination);

}  // namespace thalweg
