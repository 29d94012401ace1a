#include "studio/panels.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "paint/legend_keys.hpp"
#include "pipeline/binding.hpp"
#include "pipeline/colour_json.hpp"
#include "pipeline/lenient_json.hpp"
#include "pipeline/load_manifest.hpp"

namespace thalweg::studio {
namespace {

template <class... Types>
bool holds(const Param& param) {
    return (std::holds_alternative<Types*>(param.target) || ...);
}

const char* kind_of(const Param& param) {
    if (param.key == "seed") return "seed";
    if (param.key == "color") return "colour";
    if (holds<bool>(param)) return "boolean";
    if (holds<int, std::int64_t>(param)) return "integer";
    if (holds<double, std::optional<double>>(param)) return "number";
    if (holds<std::vector<double>>(param)) return "list";
    if (holds<std::string>(param)) return param.info.choices.empty() ? "text" : "choice";
    return "range";
}

/// JavaScript's numbers cannot hold a seed.
Json shown_value(const Param& param) {
    const Json value = value_of(param);
    return param.key == "seed" ? Json(to_line(value)) : value;
}

Json fields_json(const std::vector<Param>& params) {
    Json fields = Json::array();
    for (const Param& param : params) {
        Json& field = fields.items.emplace_back(
            Json::object({{"key", param.key},
                          {"kind", kind_of(param)},
                          {"auto", holds<std::optional<double>, std::optional<Range<double>>>(param)},
                          {"unit", param.info.unit},
                          {"help", param.info.help},
                          {"default", shown_value(param)}}));
        if (std::isfinite(param.info.min)) field.set("min", param.info.min);
        if (std::isfinite(param.info.max)) field.set("max", param.info.max);
        if (!param.info.choices.empty()) field.set("choices", param.info.choices);
    }
    return fields;
}

/// The parameters of `values` that bear on a world like `subject`, and that the page may set.
std::vector<Param> offered(Manifest& values, const Manifest& subject) {
    std::vector<std::string> hidden{"stage", "size", "source.kind", "source.path"};
    for (const std::string_view key : idle_keys(subject)) hidden.emplace_back(key);
    for (const PlanetFile& file : planet_files(values.planet)) hidden.push_back("planet." + file.key);
    std::vector<Param> params = declare(values);
    std::erase_if(params, [&](const Param& param) {
        return std::ranges::any_of(
            hidden, [&](const std::string& key) { return (param.key + '.').starts_with(key + '.'); });
    });
    return params;
}

/// A class or a mark as its file states it, by dotted key.
void flatten(const Json& entry, const std::string& prefix, Json& given) {
    for (const Json& member : entry.items) {
        const Json* low = member.find("min");
        const Json* high = member.find("max");
        if (low && high) {
            given.set(prefix + member.key, Json::array({*low, *high}));
        } else if (member.kind == Json::Kind::object) {
            flatten(member, prefix + member.key + '.', given);
        } else if (member.key == "amplitude_m" && member.is_number()) {
            given.set(prefix + member.key, Json::array({member, member}));
        } else {
            given.set(prefix + member.key, member);
        }
    }
}

Json swatch_json(const Json& entry, Colour colour, std::size_t byte, std::string_view kind) {
    Json given = Json::object();
    flatten(entry, "", given);
    given.set("color", colour_text(colour));
    std::vector<std::string> groups;
    for (const char* group : {"massif", "faults", "crater"}) {
        if (entry.find(group)) groups.emplace_back(group);
    }
    return Json::object({{"name", *entry.find("name")},
                         {"color", colour_text(colour)},
                         {"byte", byte},
                         {"kind", kind},
                         {"given", given},
                         {"groups", groups}});
}

Json classes_json(const Project& project) {
    const Legend& legend = project.manifest().legend;
    const Json document = project.document(kLegend);
    const std::vector<Colour> colours = class_colours(legend);
    Json list = Json::array();
    for (std::size_t i = 0; i < colours.size(); ++i) {
        const LegendClass& kind = legend.classes[i];
        list.items.push_back(swatch_json(document.find("classes")->items[i], colours[i], i,
                                         kind.stroke ? "stroke"
                                         : kind.sea  ? "sea"
                                                     : "land"));
    }
    return list;
}

Json marks_json(const Project& project) {
    const std::vector<Mark>& marks = project.manifest().marks.marks;
    const Json document = project.document(kMarks);
    Json list = Json::array();
    for (std::size_t i = 0; i < marks.size(); ++i)
        list.items.push_back(
            swatch_json(document.find("marks")->items[i], marks[i].colour, i + 1, marks[i].kind));
    return list;
}

Json seed_from(const std::string& text) {
    std::int64_t seed = 0;
    const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), seed);
    // As text, the declaration refuses it in its own words.
    return fault == std::errc() && end == text.data() + text.size() ? Json(seed) : Json(text);
}

}  // namespace

Json declarations_json(const Manifest& manifest) {
    Manifest defaults = default_manifest(manifest.source.kind);
    if (manifest.has_climate) set_climate(defaults, manifest.climate);
    defaults.climate = {};
    for (const auto& layer : manifest.layers) defaults.layers.try_emplace(layer.first);
    ClassKeys class_keys;
    MarkKeys mark_keys;
    return Json::object({{"manifest", fields_json(offered(defaults, manifest))},
                         {"class", fields_json(declare(class_keys))},
                         {"mark", fields_json(declare(mark_keys))}});
}

Frame canvas_of(const Project& project) {
    const Frame& frame = project.frame();
    const Sheet& sheet = project.work().classes;
    const int width = sheet ? sheet->width() : frame.cells_across();
    return {width, sheet ? sheet->height() : frame.height - 1, frame.extent_x_m() / width, frame.wraps};
}

Json project_json(const Project& project, int epoch) {
    Manifest manifest = project.manifest();
    Json settings = Json::object();
    std::vector<std::string> given;
    for (const Param& param : offered(manifest, project.manifest())) {
        settings.set(param.key, shown_value(param));
        if (manifest.places.contains(param.key)) given.push_back(param.key);
    }
    const Frame canvas = canvas_of(project);
    return Json::object({{"name", project.folder().filename().string()},
                         {"folder", project.folder().string()},
                         {"source", manifest.source.kind},
                         {"width", canvas.width},
                         {"height", canvas.height},
                         {"metresPerPixel", canvas.cell_m},
                         {"wraps", canvas.wraps},
                         {"hasOverlay", project.work().overlay != nullptr},
                         {"hasGlobe", has_globe(project.folder())},
                         {"epoch", epoch},
                         {"classes", classes_json(project)},
                         {"marks", marks_json(project)},
                         {"settings", settings},
                         {"given", given},
                         {"recovered", project.recovered()},
                         {"notes", project.notes()}});
}

Part text_called(std::string_view name) {
    if (name == "manifest") return kManifest;
    if (name == "legend") return kLegend;
    if (name == "marks") return kMarks;
    throw InputError("there is no such file. Choose manifest, legend or marks.");
}

std::vector<Change> read_changes(std::string_view body) {
    constexpr std::size_t kMostChanges = 1000;
    constexpr std::size_t kMostSteps = 8;
    const auto require = [](bool sound) {
        if (!sound) throw InputError(R"(an edit is a list of {"file": ..., "path": [...], "value": ...}.)");
    };
    const Json list = parse_lenient_json(body, "the edit");
    require(list.kind == Json::Kind::array && list.items.size() <= kMostChanges);
    std::vector<Change> changes;
    for (const Json& item : list.items) {
        const Json* file = item.find("file");
        const Json* path = item.find("path");
        require(file && path && path->kind == Json::Kind::array && path->items.size() <= kMostSteps);
        Change& change = changes.emplace_back(Change{text_called(file->text)});
        for (const Json& step : path->items) {
            const bool named = step.kind == Json::Kind::text;
            require(named || (step.kind == Json::Kind::integer && step.integer >= 0));
            change.path.push_back(named ? Step(step.text) : Step(static_cast<std::size_t>(step.integer)));
        }
        if (const Json* value = item.find("value"))
            change.value = change.path == JsonPath{"seed"} && value->kind == Json::Kind::text
                               ? seed_from(value->text)
                               : *value;
    }
    return changes;
}

}  // namespace thalweg::studio
