#include <fmt/core.h>

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "cli/commands.hpp"
#include "core/error.hpp"
#include "pipeline/describe_manifest.hpp"

namespace thalweg {
namespace {

namespace fs = std::filesystem;

void write_new_file(const fs::path& path, std::string_view text) {
    std::error_code reported_by_fopen;
    fs::create_directories(path.parent_path(), reported_by_fopen);
    std::FILE* file = std::fopen(path.c_str(), "wx");
    if (!file && errno == EEXIST) {
        throw InputError(
            fmt::format("{} exists, and init never overwrites. Choose another folder.", path.string()));
    }
    if (!file) {
        throw InputError(fmt::format("{} cannot be written: {}. Choose another folder.", path.string(),
                                     std::strerror(errno)));
    }
    const bool whole = std::fwrite(text.data(), 1, text.size(), file) == text.size();
    if (std::fclose(file) != 0 || !whole) {
        const std::string reason = std::strerror(errno);
        fs::remove(path);
        throw RunError(fmt::format("{} cannot be written: {}.", path.string(), reason));
    }
}

}  // namespace

void run_init(const Arguments& arguments, Console& console) {
    const fs::path given = arguments.input;
    const bool names_file = given.extension() == ".json" || given.extension() == ".jsonc";
    const fs::path path = names_file ? given : given / "manifest.json";

    ManifestSources sources{.preset = arguments.preset, .assignments = arguments.assignments};
    // A path on the command line starts here, and one in the manifest starts at the manifest.
    if (const fs::path source = load_manifest(sources).source.path; !source.empty() && source.is_relative()) {
        const fs::path rebased = fs::relative(fs::absolute(source), fs::absolute(path).parent_path());
        sources.assignments.push_back({"source.path", rebased.string()});
    }
    write_new_file(path, commented_manifest(sources));

    console.say(fmt::format("Wrote {}. Edit it, then pass it to `thalweg generate`.\n", path.string()));
    console.result({}, Json::object({{"ok", true}, {"manifest", path.string()}}));
}

}  // namespace thalweg
