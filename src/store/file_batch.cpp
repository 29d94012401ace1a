#include "store/file_batch.hpp"

#include "store/flush.hpp"
#include "store/output_file.hpp"
#include "store/staged_folder.hpp"

namespace thalweg {

namespace fs = std::filesystem;

FileBatch::FileBatch(fs::path folder) : folder_(std::move(folder)) {
    try {
        lock_ = detail::FileLock::wait_for_folder(folder_);
        settle_dead_runs(folder_);
    } catch (const fs::filesystem_error& error) {
        throw_write_error(folder_, error.code().value());
    }
}

void FileBatch::add(const fs::path& place, std::string_view bytes) {
    try {
        if (!staging_) staging_.emplace(folder_, Staging::Place::inside);
        const fs::path& draft = drafts_.emplace_back(staging_->output() / place.lexically_relative(folder_));
        fs::create_directories(draft.parent_path());
        write_file(draft, bytes);
        std::error_code absent;
        if (fs::is_regular_file(place, absent)) detail::copy_access(place, draft);
    } catch (const fs::filesystem_error& error) {
        throw_write_error(place, error.code().value());
    }
}

void FileBatch::commit() {
    if (!staging_) return;
    try {
        flush_all(drafts_);
        staging_->begin_replace(drafts_.back().lexically_relative(staging_->output()).string());
        staging_->settle();
    } catch (const fs::filesystem_error& error) {
        throw_write_error(error.path1(), error.code().value());
    }
}

void finish_interrupted_batch(const fs::path& file) {
    const fs::path folder = file.parent_path() / ".";
    std::error_code error;
    for (fs::directory_iterator each(folder, error), end; !error && each != end; each.increment(error)) {
        if (each->path().filename().string().starts_with(detail::kStagingMark))
            return finish_interrupted_commit(folder);
    }
}

}  // namespace thalweg
