#include <fmt/core.h>

#include <fstream>

#include "cli/commands.hpp"
#include "cli/new_file.hpp"
#include "pipeline/load_palette.hpp"

namespace thalweg {
namespace {

namespace fs = std::filesystem;

bool holds(const fs::path& path, const std::string& text) {
    std::error_code unreadable;
    if (fs::file_size(path, unreadable) != text.size()) return false;
    std::string found(text.size(), '\0');
    std::ifstream(path, std::ios::binary).read(found.data(), std::ssize(found));
    return found == text;
}

}  // namespace

void run_palette(const Arguments& arguments, Console& console) {
    const fs::path path = arguments.input.empty() ? "palette.json" : arguments.input;
    const std::string text = palette_text({});
    if (!holds(path, text)) write_new_file(path, text);
    console.say(
        fmt::format("{} holds the default palette. Edit it, and name it as planet.palette in a manifest.\n",
                    path.string()));
    console.result({}, Json::object({{"ok", true}, {"palette", path.string()}}));
}

}  // namespace thalweg
