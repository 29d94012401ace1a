#include "pipeline/bake_folders.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <cerrno>
#include <charconv>
#include <map>

#include "store/folder_tools.hpp"
#include "store/output_file.hpp"
#include "store/staged_folder.hpp"

namespace thalweg {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kPrefix = "Bake_";

std::map<std::uint32_t, fs::path, std::greater<>> bakes_by_number(const fs::path& parent) {
    std::map<std::uint32_t, fs::path, std::greater<>> bakes;
    std::error_code unlisted;
    for (const fs::directory_entry& entry : fs::directory_iterator(parent / ".", unlisted)) {
        const std::string name = entry.path().filename().string();
        if (!name.starts_with(kPrefix)) continue;
        std::uint32_t number = 0;
        const char* last = name.data() + name.size();
        const auto [end, error] = std::from_chars(name.data() + kPrefix.size(), last, number);
        if (error == std::errc() && end == last) bakes[number] = parent / name;
    }
    return bakes;
}

/// No later run may ever write to the folder of a bake that was killed, and so clear up after it.
void clear_killed_bakes(const fs::path& parent) {
    std::error_code unlisted;
    for (const fs::directory_entry& entry : fs::directory_iterator(parent / ".", unlisted)) {
        const fs::path name = entry.path().filename();
        if (detail::is_staging_name(name) && detail::unstaged(name).string().starts_with(kPrefix))
            finish_interrupted_commit(parent / detail::unstaged(name));
    }
}

}  // namespace

std::vector<fs::path> numbered_bakes(const fs::path& parent) {
    std::vector<fs::path> folders;
    for (const auto& [number, folder] : bakes_by_number(parent)) folders.push_back(folder);
    return folders;
}

fs::path make_next_bake(const fs::path& parent) {
    clear_killed_bakes(parent);
    const auto bakes = bakes_by_number(parent);
    for (std::uint64_t number = bakes.empty() ? 0 : bakes.begin()->first;;) {
        std::string name = parent / fmt::format("{}{:03}", kPrefix, ++number);
        if (::mkdir(name.c_str(), 0777) == 0) return name;
        if (errno != EEXIST) throw_folder_error(name, errno);
    }
}

}  // namespace thalweg
