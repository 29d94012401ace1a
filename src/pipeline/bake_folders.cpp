#include "pipeline/bake_folders.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <cerrno>
#include <charconv>
#include <map>

#include "core/error.hpp"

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

}  // namespace

std::vector<fs::path> numbered_bakes(const fs::path& parent) {
    std::vector<fs::path> folders;
    for (const auto& [number, folder] : bakes_by_number(parent)) folders.push_back(folder);
    return folders;
}

fs::path make_next_bake(const fs::path& parent) {
    const auto bakes = bakes_by_number(parent);
    for (std::uint64_t number = bakes.empty() ? 0 : bakes.begin()->first;;) {
        std::string name = parent / fmt::format("{}{:03}", kPrefix, ++number);
        if (::mkdir(name.c_str(), 0777) == 0) return name;
        if (errno == EEXIST) continue;
        throw InputError(
            fmt::format("cannot write to {}: {}. Choose a folder that you can write to with --out.", name,
                        std::generic_category().message(errno)));
    }
}

}  // namespace thalweg
