#include "pipeline/written_path.hpp"

#include <utf8proc.h>

#include <cstdlib>
#include <memory>
#include <vector>

#include "pipeline/text.hpp"

namespace thalweg {
namespace {

namespace fs = std::filesystem;

/// A path as Windows writes it. JSON reads the "\t" of "maps\terrain.tif" as a tab, so that is undone too.
std::string with_forward_slashes(std::string_view path) {
    constexpr std::string_view kEscaped = "\b\f\n\r\t";
    std::string result;
    for (const char letter : path) {
        const std::size_t escape = kEscaped.find(letter);
        result += letter == '\\' || escape != std::string_view::npos ? '/' : letter;
        if (escape != std::string_view::npos) result += "bfnrt"[escape];
    }
    return result;
}

/// The same for names that differ only in case, in how accents are composed, or in being Windows-1252.
std::string folded(const fs::path& name) {
    const std::string text = repair_utf8(name.string());
    const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> plain(
        utf8proc_NFKC_Casefold(reinterpret_cast<const utf8proc_uint8_t*>(text.c_str())), std::free);
    return plain ? reinterpret_cast<const char*>(plain.get()) : text;
}

/// `folder / name`, unless that is missing and just one entry is a variant of it.
fs::path find_entry(const fs::path& folder, const fs::path& name) {
    std::error_code unreadable;
    if (fs::exists(folder / name, unreadable)) return folder / name;
    const std::string wanted = folded(name);
    std::vector<fs::path> variants;
    for (const auto& entry : fs::directory_iterator(folder.empty() ? "." : folder, unreadable)) {
        if (folded(entry.path().filename()) == wanted) variants.push_back(entry.path().filename());
    }
    return folder / (variants.size() == 1 ? variants.front() : name);
}

}  // namespace

std::string resolve_path(const fs::path& folder, const std::string& written) {
    std::error_code unreadable;
    if (fs::exists(folder / written, unreadable)) return (folder / written).string();
    const fs::path path = with_forward_slashes(written);
    fs::path found = folder;
    for (const fs::path& name : path) found = find_entry(found, name);
    return (fs::exists(found, unreadable) ? found : folder / path).string();
}

}  // namespace thalweg
