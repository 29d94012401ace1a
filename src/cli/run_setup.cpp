#include "cli/run_setup.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/interrupt.hpp"
#include "core/error.hpp"
#include "pipeline/lenient_json.hpp"
#include "pipeline/text.hpp"

namespace thalweg {
namespace {

namespace fs = std::filesystem;

Simd choose_simd(const std::string& name) {
    const std::vector<Simd> supported = supported_simd_levels();
    const std::optional<Simd> level = parse_simd(name);
    if (level && std::ranges::find(supported, *level) != supported.end()) return *level;

    std::string names;
    for (const Simd each : supported) names += fmt::format("{}, ", simd_name(each));
    throw InputError(fmt::format("--simd: {} \"{}\". Choose from {}or best.",
                                 level ? "this machine lacks" : "there is no level", abridge(name), names));
}

}  // namespace

Context make_context(const Arguments& arguments, Console& console) {
    const Simd simd = choose_simd(arguments.simd);
    return {make_thread_pool(arguments.threads), simd, [&console](double fraction) {
                throw_if_interrupted();
                console.progress(fraction);
            }};
}

RunLog make_run_log(Console& console) {
    RunLog log;
    log.on_stage = [&console](const std::string& name) {
        throw_if_interrupted();
        console.stage(name);
    };
    log.on_note = [&console](const std::string& sentence) { console.note(sentence); };
    return log;
}

Manifest read_settings(const Arguments& arguments, RunLog& log) {
    ManifestSources sources{.preset = arguments.preset, .assignments = arguments.assignments};
    std::error_code unreadable;
    if (!arguments.input.empty()) {
        sources.file = arguments.input;
        if (fs::is_directory(sources.file, unreadable)) sources.file /= "manifest.json";
        sources.document = read_lenient_json(sources.file);
    } else if (fs::exists("manifest.json", unreadable)) {
        log.note({"The manifest.json here is not read unless it is named: thalweg generate manifest.json"});
    }
    return load_manifest(sources);
}

Manifest read_bake_settings(const Arguments& arguments, RunLog& log) {
    Manifest manifest = read_settings(arguments, log);
    if (manifest.runs_detail_stage()) manifest.stage = "coast";
    return manifest;
}

}  // namespace thalweg
