#include "cli/new_file.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "core/error.hpp"

namespace thalweg {

namespace fs = std::filesystem;

void write_new_file(const fs::path& path, std::string_view text) {
    std::error_code reported_by_fopen;
    fs::create_directories(path.parent_path(), reported_by_fopen);
    std::FILE* file = std::fopen(path.c_str(), "wx");
    if (!file && errno == EEXIST) {
        throw InputError(fmt::format(
            "{} exists, and is never overwritten. Choose another place, or move it away.", path.string()));
    }
    if (!file) {
        throw InputError(fmt::format("{} cannot be written: {}. Choose another place.", path.string(),
                                     std::strerror(errno)));
    }
    const bool whole = std::fwrite(text.data(), 1, text.size(), file) == text.size();
    if (std::fclose(file) != 0 || !whole) {
        const std::string reason = std::strerror(errno);
        fs::remove(path);
        throw RunError(fmt::format("{} cannot be written: {}.", path.string(), reason));
    }
}

}  // namespace thalweg
