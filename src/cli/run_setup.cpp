#include "cli/run_setup.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/interrupt.hpp"
#include "core/error.hpp"
#include "pipeline/lenient_json.hpp"
#include "pipeline/presets.hpp"
#include "pipeline/text.hpp"
#include "store/file_batch.hpp"
#include "store/world_files.hpp"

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

/// The values of the `preset` at the key `prefix`, and those keys among them that `document` gives otherwise.
void list_preset(const Json& preset, const Json* document, const std::string& prefix,
                 std::vector<Assignment>& values, std::vector<std::string>& overridden) {
    for (const Json& member : preset.items) {
        const Json* own = document ? document->find(member.key) : nullptr;
        if (member.kind == Json::Kind::object) {
            list_preset(member, own, prefix + member.key + '.', values, overridden);
            continue;
        }
        const auto is_this = [&](const Assignment& listed) { return listed.key == prefix + member.key; };
        if (std::ranges::any_of(values, is_this)) continue;
        values.push_back({prefix + member.key, to_line(member), "--preset"});
        if (own && to_line(*own) != to_line(member)) overridden.push_back(prefix + member.key);
    }
}

/// A manifest overrides a preset. But a stored world's gives every key, so there the preset comes second.
void weigh_preset(ManifestSources& sources, RunLog& log) {
    std::vector<Assignment> values;
    std::vector<std::string> overridden;
    const auto list = [&](std::string_view text) {
        list_preset(parse_lenient_json(text, sources.preset), &sources.document, {}, values, overridden);
    };
    const Preset& preset = find_preset(sources.preset);
    if (load_manifest(sources).edition > 1) list(preset.second_edition);
    list(preset.manifest);
    if (sources.file.filename() == "manifest.json" && is_world(sources.file.parent_path() / ".")) {
        sources.assignments.insert(sources.assignments.begin(), values.begin(), values.end());
        log.note(
            {fmt::format("--preset {} sets {} of the keys stored in {}, and the others stay. For the preset "
                         "alone, leave the world out.",
                         sources.preset, values.size(), sources.file.string())});
    } else if (!overridden.empty()) {
        log.note({fmt::format("{} overrides what --preset {} gives for {}.", sources.file.string(),
                              sources.preset, fmt::join(overridden, ", "))});
    }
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
        finish_interrupted_batch(sources.file);
        sources.document = read_lenient_json(sources.file);
        if (arguments.preset_given) weigh_preset(sources, log);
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
