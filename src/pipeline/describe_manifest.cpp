#include "pipeline/describe_manifest.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "pipeline/describe_legend.hpp"

namespace thalweg {
namespace {

/// Stands for a layer of any name.
constexpr std::string_view kAnyName = "NAME";

constexpr std::string_view kClimateHelp =
    "Wind, rain and warmth, which shape rivers and plants. Remove the // from this block's first and last "
    "lines to turn them on.";

Manifest with_any_layer() {
    Manifest manifest;
    manifest.layers.try_emplace(std::string(kAnyName));
    return manifest;
}

std::string help_with_unit(const ParamInfo& info) {
    return info.unit.empty() ? info.help : fmt::format("{} [{}]", info.help, info.unit);
}

Json object_schema() {
    return Json::object({{"type", "object"},
                         {"properties", Json::object()},
                         {"patternProperties", Json::object({{R"(^(_|\$schema$))", true}})},
                         {"additionalProperties", false}});
}

Json number_schema(const char* type, const ParamInfo& info) {
    Json schema = Json::object({{"type", type}});
    if (std::isfinite(info.min)) schema.set("minimum", info.min);
    if (std::isfinite(info.max)) schema.set("maximum", info.max);
    return schema;
}

Json schema_of(const bool& /*type*/, const ParamInfo& /*info*/) {
    return Json::object({{"type", "boolean"}});
}
Json schema_of(const int& /*type*/, const ParamInfo& info) {
    return number_schema("integer", info);
}
Json schema_of(const std::int64_t& /*type*/, const ParamInfo& info) {
    return number_schema("integer", info);
}
Json schema_of(const double& /*type*/, const ParamInfo& info) {
    return number_schema("number", info);
}
Json schema_of(const std::string& /*type*/, const ParamInfo& info) {
    Json schema = Json::object({{"type", "string"}});
    if (!info.choices.empty()) schema.set("enum", info.choices);
    return schema;
}
Json schema_of(const std::vector<double>& /*type*/, const ParamInfo& info) {
    return Json::object({{"type", "array"}, {"items", number_schema("number", info)}, {"minItems", 1}});
}
template <class T>
Json schema_of(const Range<T>& /*type*/, const ParamInfo& info) {
    const Json end = schema_of(T{}, info);
    const Json pair = Json::object({{"type", "array"}, {"items", end}, {"minItems", 2}, {"maxItems", 2}});
    Json named = object_schema();
    named.set("properties", Json::object({{"min", end}, {"max", end}}));
    named.set("required", Json::array({"min", "max"}));
    return Json::object({{"anyOf", Json::array({pair, named})}});
}
template <class T>
Json schema_of(const std::optional<T>& /*type*/, const ParamInfo& info) {
    const Json automatic = Json::object({{"const", "auto"}});
    return Json::object({{"anyOf", Json::array({schema_of(T{}, info), automatic})}});
}

/// The schema of the group whose values are `values`, at the key `prefix`.
Json group_schema(const Json& values, const std::string& prefix, std::span<const Param> params) {
    Json schema = object_schema();
    for (const Json& member : values.items) {
        const std::string key = prefix + member.key;
        Json inner;
        if (const auto param = std::ranges::find(params, key, &Param::key); param != params.end()) {
            inner =
                std::visit([&](const auto* type) { return schema_of(*type, param->info); }, param->target);
            inner.set("description", help_with_unit(param->info));
            inner.set("default", member);
        } else {
            inner = group_schema(member, key + '.', params);
        }
        schema.set_path(member.key == kAnyName ? "additionalProperties" : "properties." + member.key, inner);
    }
    return schema;
}

/// `text` as comment lines that fit a page.
std::string comment(std::string_view text, const std::string& indent) {
    constexpr std::size_t kColumns = 100;
    std::string out;
    while (!text.empty()) {
        const std::size_t room = kColumns - indent.size();
        const std::string_view line = text.substr(0, text.size() <= room ? room : text.rfind(' ', room));
        out += fmt::format("{}// {}\n", indent, line);
        text.remove_prefix(std::min(text.size(), line.size() + 1));
    }
    return out;
}

std::string layers_help() {
    LayerRules any{{std::string(kAnyName), {}}};
    std::vector<Param> params;
    declare(ParamGroup(params), any);
    std::string text = "Weight layers by name. Change one, add your own, or remove one with \"weight\": 0.";
    for (const Param& param : params) {
        text += fmt::format(" {}: {}", param.key.substr(kAnyName.size() + 1), help_with_unit(param.info));
    }
    return text;
}

struct Commenter {
    std::span<const Param> params;
    std::span<const Param> defaults;
    bool painted = false;
    bool has_climate = false;

    bool is_live(const Param& param) const {
        const auto standard = std::ranges::find(defaults, param.key, &Param::key);
        const bool always = painted ? param.key == "elevation_m" || param.key == "planet.circumference_km"
                                    : param.key == "source.kind";
        return always || param.key == "seed" || (has_climate && param.key == "climate.latitude_deg") ||
               standard == defaults.end() || to_line(value_of(param)) != to_line(value_of(*standard));
    }

    /// One line with the keys that shape the layer.
    std::string layer(Json rule, const std::string& prefix, const std::string& indent) const {
        Manifest blank = with_any_layer();
        const Json unset = *values_of(declare(blank)).find("layers")->find(kAnyName);
        bool live = false;
        std::erase_if(rule.items, [&](const Json& member) {
            const bool changed = is_live(*std::ranges::find(params, prefix + member.key, &Param::key));
            const bool plain = to_line(member) == to_line(*unset.find(member.key));
            live = live || changed;
            return plain && (!changed ||
                             std::ranges::find(defaults, prefix + member.key, &Param::key) == defaults.end());
        });
        return fmt::format("{}{}{}: {},\n", indent, live ? "" : "// ", to_line(rule.key), to_line(rule));
    }

    std::string group(const Json& values, const std::string& prefix, const std::string& indent) const {
        std::string out;
        for (const Json& member : values.items) {
            if (!out.empty() && prefix != "layers.") out += '\n';
            const std::string key = prefix + member.key;
            const auto param = std::ranges::find(params, key, &Param::key);
            if (prefix == "layers.") {
                out += layer(member, key + '.', indent);
                continue;
            }
            if (key == "layers") out += comment(layers_help(), indent);
            if (param == params.end()) {
                // Even an empty block turns the climate on, so its braces are behind // too.
                const bool off = key == "climate" && !has_climate;
                if (off) out += comment(kClimateHelp, indent);
                out += fmt::format("{0}{1}\"{2}\": {{\n{3}{0}{1}}},\n", indent, off ? "// " : "", member.key,
                                   group(member, key + '.', indent + "  "));
                continue;
            }
            out += comment(fmt::format("{} Takes {}.", help_with_unit(param->info), describe_values(*param)),
                           indent);
            out += fmt::format("{}{}\"{}\": {},\n", indent, is_live(*param) ? "" : "// ", member.key,
                               to_line(member));
        }
        return out;
    }
};

/// The planet block, the few keys that every painter needs, and whatever else has been set.
Json painter_settings(const Commenter& commenter, const Json& resolved) {
    Json settings = Json::object();
    for (const char* key : {"seed", "planet", "quad_cm", "elevation_m", "sea_level_m", "climate"}) {
        settings.set(key, *resolved.find(key));
    }
    for (const Param& param : commenter.params) {
        if (!param.key.starts_with("planet.") && commenter.is_live(param))
            settings.set_path(param.key, value_of(param));
    }
    return settings;
}

std::string_view group_of(std::string_view key) {
    const std::size_t dot = key.rfind('.');
    return key.substr(0, dot == std::string_view::npos ? 0 : dot);
}

/// "`4`; file: `1`"
std::string defaults_text(const Param& param) {
    const std::string usual = to_line(value_of(param));
    std::string text = fmt::format("`{}`", usual);
    for (const char* kind : {"painting", "file", "globe", "block"}) {
        Manifest manifest = default_manifest(kind);
        for (const Param& other : declare(manifest)) {
            if (other.key != param.key || other.key == "source.kind") continue;
            const std::string value = to_line(value_of(other));
            if (value != usual) text += fmt::format("; {}: `{}`", kind, value);
        }
    }
    return text;
}

}  // namespace

Json manifest_schema() {
    Manifest manifest = with_any_layer();
    const std::vector<Param> params = declare(manifest);
    Json schema = Json::object(
        {{"$schema", "https://json-schema.org/draft/2020-12/schema"}, {"title", "Thalweg manifest"}});
    for (const Json& member : group_schema(values_of(params), {}, params).items)
        schema.set(member.key, member);
    return schema;
}

std::string commented_manifest(Manifest manifest) {
    Manifest defaults = default_manifest(manifest.source.kind, manifest.edition);
    defaults.edition = kLatestEdition;
    if (manifest.has_climate) set_climate(defaults, manifest.climate);
    defaults.climate = {};
    const std::vector<Param> params = declare(manifest);
    const std::vector<Param> default_params = declare(defaults);
    const Commenter commenter{params, default_params, manifest.painted(), manifest.has_climate};
    Manifest shown = manifest;
    shown.has_climate = true;
    const Json settings = resolved_settings(std::move(shown));
    if (manifest.painted()) {
        return "// A painted world. Check it with `thalweg plan THIS_FILE`; make it with `thalweg bake "
               "THIS_FILE`.\n"
               "// A key behind // shows its default: remove the // to change it. docs/manifest.md has more "
               "keys.\n{\n" +
               commenter.group(painter_settings(commenter, settings), {}, "  ") + "}\n";
    }
    return "// A Thalweg manifest. Run it with: thalweg generate THIS_FILE\n"
           "// Every key has a default, shown behind //. Remove the // from a key to change it.\n{\n" +
           commenter.group(settings, {}, "  ") + "}\n";
}

std::string manifest_tables() {
    Manifest manifest;
    manifest.layers = {{std::string(kAnyName), {}}};
    const std::vector<Param> params = declare(manifest);
    std::vector<std::string_view> groups;
    for (const Param& param : params) {
        if (std::ranges::find(groups, group_of(param.key)) == groups.end())
            groups.push_back(group_of(param.key));
    }
    std::string out;
    for (const std::string_view group : groups) {
        if (!out.empty()) out += '\n';
        out += group.empty() ? "### Top level" : fmt::format("### `{}`", group);
        out += "\n\n| Key | Default | Unit | Takes | Meaning |\n|---|---|---|---|---|\n";
        for (const Param& param : params) {
            if (group_of(param.key) != group) continue;
            out +=
                fmt::format("| `{}` | {} | {} | {} | {} |\n", param.key.substr(param.key.rfind('.') + 1),
                            defaults_text(param), param.info.unit, describe_values(param), param.info.help);
        }
    }
    return out;
}

std::string manifest_reference() {
    return fmt::format("## Legends\n\n{}\n## The manifest\n\n{}", legend_reference(), manifest_tables());
}

}  // namespace thalweg
