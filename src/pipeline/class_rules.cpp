#include "pipeline/class_rules.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.hpp"
#include "detail/droplets.hpp"
#include "pipeline/text.hpp"

namespace thalweg {
namespace {

using ByClass = ClassRules::ByClass;

/// Empty where all are 0.
template <class Value>
ByClass by_class(const Legend& legend, const Value& value) {
    ByClass values;
    for (const LegendClass& each : legend.classes) values.push_back(each.land() ? value(each) : 0.0);
    return std::ranges::all_of(values, [](double one) { return one == 0; }) ? ByClass() : values;
}

std::string_view trimmed(std::string_view text) {
    while (text.starts_with(' ')) text.remove_prefix(1);
    while (text.ends_with(' ')) text.remove_suffix(1);
    return text;
}

[[noreturn]] void refuse_class(const Manifest& manifest, const std::string& key, std::string_view name) {
    std::vector<std::string> known;
    for (const LegendClass& each : manifest.legend.classes) {
        if (each.land()) known.push_back(each.name);
    }
    const auto place = manifest.places.find(key);
    throw InputError(fmt::format("{}{} names \"{}\", which is not a land class. {}",
                                 place == manifest.places.end() ? "" : place->second + ": ", key,
                                 abridge(name),
                                 known.empty() ? "Only a painted world has classes: leave the key out."
                                               : fmt::format("The legend has: {}.", fmt::join(known, ", "))));
}

/// The land classes in a list that commas divide. A name may hold commas of its own, so the longest is taken.
std::vector<std::string_view> named_classes(const Manifest& manifest, const std::string& key,
                                            std::string_view list) {
    const auto is_class = [&](std::string_view name) {
        return std::ranges::any_of(manifest.legend.classes,
                                   [&](const LegendClass& each) { return each.land() && each.name == name; });
    };
    std::vector<std::string_view> names;
    while (!trimmed(list).empty()) {
        std::size_t end = list.size();
        while (!is_class(trimmed(list.substr(0, end)))) {
            const std::size_t comma = list.substr(0, end).rfind(',');
            if (comma == std::string_view::npos) refuse_class(manifest, key, trimmed(list.substr(0, end)));
            end = comma;
        }
        names.push_back(trimmed(list.substr(0, end)));
        list.remove_prefix(std::min(end + 1, list.size()));
    }
    return names;
}

/// Its place among `groups`, to which it is added if it is new.
int group_of(const ByClass& members, std::vector<ByClass>& groups) {
    if (members.empty()) return kNoGroup;
    const auto place = static_cast<int>(std::ranges::find(groups, members) - groups.begin());
    if (place == std::ssize(groups)) groups.push_back(members);
    return place;
}

LayerGroups layer_groups(const Manifest& manifest, std::vector<ByClass>& groups) {
    LayerGroups layers;
    for (const std::string& layer : stacked_layers(manifest.layers)) {
        const auto group = [&](const char* key, const std::string& list, bool with_snow) {
            const auto names = named_classes(manifest, fmt::format("layers.{}.{}", layer, key), list);
            const auto is_member = [&](const LegendClass& each) {
                return (with_snow && each.snow) || std::ranges::find(names, each.name) != names.end() ? 1.0
                                                                                                      : 0.0;
            };
            return group_of(by_class(manifest.legend, is_member), groups);
        };
        const LayerRule& rule = manifest.layers.at(layer);
        layers[layer] = {group("only_on", rule.only_on, false),
                         group("also_on", rule.also_on, layer == "snow")};
    }
    return layers;
}

}  // namespace

DetailRules detail_rules(const Manifest& manifest) {
    const Legend& legend = manifest.legend;
    DetailRules rules{manifest.detail};
    ClassRules& classes = rules.classes;
    for (const LegendClass& each : legend.classes) {
        classes.land.push_back(each.land());
        if (rules.params.particle.droplets == 0 && each.detail.droplets_per_cell.value_or(0) > 0)
            rules.params.particle.droplets = ParticleParams().droplets;
    }

    const double stated = droplet_density(manifest.detail.particle);
    const double usual = droplet_density(rules.params.particle);
    const double contrast = manifest.detail.strata.contrast;
    const Range<double> amplitude_m = manifest.detail.roughness.amplitude_m;
    classes.more_droplets = by_class(legend, [&](const LegendClass& each) {
        return each.detail.droplets_per_cell.value_or(stated) - usual;
    });
    classes.more_contrast = by_class(legend, [&](const LegendClass& each) {
        return each.detail.strata_contrast.value_or(contrast) - contrast;
    });
    classes.more_soil_m = by_class(legend, [&](const LegendClass& each) {
        return each.detail.amplitude_m.value_or(amplitude_m).lo - amplitude_m.lo;
    });
    classes.more_rock_m = by_class(legend, [&](const LegendClass& each) {
        return each.detail.amplitude_m.value_or(amplitude_m).hi - amplitude_m.hi;
    });
    rules.layer_groups = layer_groups(manifest, classes.groups);
    return rules;
}

}  // namespace thalweg
