#include "cli/new_file.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "core/error.hpp"
#include "store/output_file.hpp"

namespace thalweg {

namespace fs = std::filesystem;

void write_new_file(const fs::path& path, std::string_view text) {
    std::error_code no_folder;  // fopen reports any other cause.
    fs::create_directories(path.parent_path(), no_folder);
    if (is_disk_fault(no_folder.value())) throw_write_error(path, no_folder.value());
    std::FILE* file = std::fopen(path.c_str(), "wx");
    if (!file && errno == EEXIST) {
        throw InputError(fmt::format(
            "{} exists, and is never overwritten. Choose another place, or move it away.", path.string()));
    }
    if (!file && is_disk_fault(errno)) throw_write_error(path, errno);
    if (!file) {
        throw InputError(fmt::format("{} cannot be written: {}. Choose another place.", path.string(),
                                     std::strerror(errno)));
    }
    const bool whole = std::fwrite(text.data(), 1, text.size(), file) == text.size();
    if (std::fclose(file) != 0 || !whole) {
        const int error = errno;
        fs::remove(path);
        throw_write_error(path, error);
    }
}

}  // namespace thalweg
