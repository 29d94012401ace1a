#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/new_file.hpp"
#include "cli/run_setup.hpp"
#include "pipeline/describe_manifest.hpp"
#include "pipeline/draft_files.hpp"
#include "pipeline/draft_painting.hpp"
#include "pipeline/text.hpp"

namespace thalweg {
namespace {

namespace fs = std::filesystem;

/// A path on the command line starts here, and one in the manifest starts at the manifest.
void rebase(std::string& path, const fs::path& manifest_path) {
    if (path.empty()) return;
    const fs::path file = fs::absolute(path);
    const fs::path from = fs::weakly_canonical(fs::absolute(manifest_path).parent_path());
    const fs::path rebased =
        (fs::weakly_canonical(file.parent_path()) / file.filename()).lexically_relative(from);
    // An absolute path stays so, unless the file would move with the manifest's folder.
    if (fs::path(path).is_relative() || *rebased.begin() != "..") path = rebased.string();
}

void write_manifest(const fs::path& path, Manifest manifest) {
    rebase(manifest.source.path, path);
    for (const PlanetFile& file : planet_files(manifest.planet)) rebase(file.path, path);
    write_new_file(path, commented_manifest(std::move(manifest)));
}

/// Writes both files or neither, and returns the planet block.
PlanetParams write_draft(const Arguments& arguments, const Draft& draft, const fs::path& manifest_path,
                         const fs::path& legend_path) {
    Json planet = draft_planet_block(draft);
    planet.set("template", arguments.from);
    planet.set("legend", legend_path.string());
    write_new_file(legend_path, draft_legend(draft));
    try {
        const Manifest manifest = load_manifest({.preset = arguments.preset,
                                                 .document = Json::object({{"planet", planet}}),
                                                 .assignments = arguments.assignments});
        write_manifest(manifest_path, manifest);
        return manifest.planet;
    } catch (...) {
        std::error_code ignored;
        fs::remove(legend_path, ignored);
        throw;
    }
}

void init_from_painting(const Arguments& arguments, const fs::path& path, Console& console) {
    RunLog log = make_run_log(console);
    const Draft draft = draft_painting(make_context(arguments, console), arguments.from, log);
    const fs::path legend_path = path.parent_path() / "legend.json";
    const PlanetParams planet = write_draft(arguments, draft, path, legend_path);

    const bool wraps = planet.width_km == 0;
    const double width_km = wraps ? planet.circumference_km : planet.width_km;
    std::string text = draft_table(draft) + '\n';
    for (const std::string& reason : draft.reasons) text += reason + '\n';
    text += wraps ? fmt::format("The world wraps east to west, and is {} km round.\n", width_km)
                  : fmt::format("The world is flat, and {} km wide.\n", width_km);
    text += fmt::format(
        "Wrote {} and {}. Correct any guess, then pass the manifest to `thalweg plan` or `bake`.\n",
        legend_path.string(), path.string());
    console.result(arguments.quiet ? "" : text, Json::object({{"ok", true},
                                                              {"manifest", path.string()},
                                                              {"legend", legend_path.string()},
                                                              {"wraps", wraps},
                                                              {"width_km", width_km},
                                                              {"classes", draft_classes_json(draft)},
                                                              {"reasons", draft.reasons}}));
}

}  // namespace

void run_init(const Arguments& arguments, Console& console) {
    const fs::path given = arguments.input;
    const std::string extension = lower_case(given.extension().string());
    const bool names_file = extension == ".json" || extension == ".jsonc";
    const fs::path path = names_file ? given : given / "manifest.json";
    if (!arguments.from.empty()) return init_from_painting(arguments, path, console);

    write_manifest(path, load_manifest({.preset = arguments.preset, .assignments = arguments.assignments}));
    console.say(fmt::format("Wrote {}. Edit it, then pass it to `thalweg generate`.\n", path.string()));
    console.result({}, Json::object({{"ok", true}, {"manifest", path.string()}}));
}

}  // namespace thalweg
