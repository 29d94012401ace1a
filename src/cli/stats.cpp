#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/run_setup.hpp"
#include "core/error.hpp"
#include "pipeline/statistics_json.hpp"
#include "pipeline/world.hpp"
#include "stats/figures.hpp"

namespace thalweg {
namespace {

World open_subject(const Context& ctx, const Arguments& arguments, RunLog& log) {
    std::error_code unreadable;
    if (!std::filesystem::is_directory(arguments.input, unreadable)) {
        ManifestSources sources{.assignments = arguments.assignments};
        sources.assignments.push_back({"stage", "fluvial"});
        sources.assignments.push_back({"source.kind", "file"});
        sources.assignments.push_back({"source.path", arguments.input});
        return make_world(ctx, load_manifest(sources), log);
    }
    if (!arguments.assignments.empty()) {
        throw InputError(
            fmt::format("{} is for elevation files: a world is measured as it is stored. Leave it out.",
                        arguments.assignments.front().origin));
    }
    return read_world(ctx, arguments.input, log);
}

}  // namespace

void run_stats(const Arguments& arguments, Console& console) {
    const Context ctx = make_context(arguments, console);
    RunLog log = make_run_log(console);
    const World world = open_subject(ctx, arguments, log);
    console.result(statistics_text(world.statistics), statistics_json(world.statistics));
}

}  // namespace thalweg
