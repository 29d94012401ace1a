#include "pipeline/load_manifest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "pipeline/class_rules.hpp"
#include "pipeline/lenient_json.hpp"
#include "pipeline/load_legend.hpp"
#include "pipeline/presets.hpp"
#include "pipeline/text.hpp"
#include "pipeline/written_path.hpp"

namespace thalweg {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostLayers = 254;
constexpr std::size_t kLongestLayerName = 64;

/// Layers have the user's own names, so each must exist before its rule can be declared.
void add_layers(const Json& document, const std::string& name, Manifest& manifest) {
    const Json* layers = document.find("layers");
    if (!layers) return;
    const auto refuse = [&](const Json& value, const std::string& what) {
        throw InputError(fmt::format("{}: {}", place_of(value, name), what));
    };
    if (layers->kind != Json::Kind::object) refuse(*layers, "layers must be an object of rules by name.");
    for (const Json& layer : layers->items) {
        // A dot would part the name in a key such as layers.NAME.weight.
        const auto is_allowed = [](char32_t letter) { return letter >= ' ' && letter != '.'; };
        const std::u32string letters = code_points(layer.key);
        if (letters.empty() || letters.size() > kLongestLayerName ||
            !std::ranges::all_of(letters, is_allowed)) {
            refuse(layer,
                   fmt::format(
                       "\"{}\" cannot name a layer. Use 1 to {} characters, with no dot, tab or line break.",
                       abridge(layer.key), kLongestLayerName));
        }
        const std::string lowered = lower_case(layer.key);
        for (const auto& other : manifest.layers) {
            if (other.first == layer.key || lower_case(other.first) != lowered) continue;
            refuse(layer, fmt::format(R"(layer "{0}" differs from "{1}" in case alone. Did you mean "{1}"?)",
                                      layer.key, other.first));
        }
        manifest.layers.try_emplace(layer.key);
        if (manifest.layers.size() > kMostLayers) {
            refuse(layer, fmt::format("more layers than the limit of {}.", kMostLayers));
        }
    }
}

/// Follows up a planet block that has just been bound.
void settle_planet(const Json& block, const std::string& name, const fs::path& folder, Manifest& manifest) {
    if (!manifest.places.contains("source.kind")) manifest.source.kind = "painting";
    for (const PlanetFile& file : planet_files(manifest.planet)) {
        if (block.find(file.key) && !file.path.empty()) file.path = resolve_path(folder, file.path);
    }
    if (!block.find("circumference_km")) return;
    if (const Json* width = block.find("width_km"); width && width->real > 0) {
        throw InputError(fmt::format(
            "{}: planet has both circumference_km and width_km. Keep circumference_km for a world "
            "that wraps east to west, or width_km for a flat one.",
            place_of(*width, name)));
    }
    manifest.planet.width_km = 0;
}

void overlay(const Json& document, const std::string& name, const fs::path& folder, Manifest& manifest) {
    add_layers(document, name, manifest);
    bind_json(document, name, declare(manifest), manifest.places);

    if (document.find("climate")) manifest.has_climate = true;
    const Json* source = document.find("source");
    if (source && source->find("path") && !manifest.source.path.empty()) {
        manifest.source.path = resolve_path(folder, manifest.source.path);
        if (!manifest.places.contains("source.kind")) manifest.source.kind = "file";
    }
    const bool names_globe = document.find("globe") || (source && source->find("latitude_deg"));
    if (names_globe && manifest.source.kind == "plates" && !manifest.places.contains("source.kind"))
        manifest.source.kind = "globe";
    if (const Json* planet = document.find("planet")) settle_planet(*planet, name, folder, manifest);
}

Manifest overlay_all(const ManifestSources& sources, Manifest manifest) {
    const std::string preset = "preset " + sources.preset;
    const Preset& values = find_preset(sources.preset);
    overlay(parse_lenient_json(values.manifest, preset), preset, {}, manifest);
    if (manifest.edition > 1)
        overlay(parse_lenient_json(values.second_edition, preset), preset, {}, manifest);
    manifest.places.clear();  // The user is told only of settings that are their own.
    if (sources.document.kind != Json::Kind::null || !sources.file.empty()) {
        overlay(sources.document, sources.file.string(), sources.file.parent_path(), manifest);
    }
    for (const auto& [key, value, origin] : sources.assignments) {
        overlay(parse_assignment(key, value, declare(manifest)), origin, {}, manifest);
    }
    return manifest;
}

/// A world stored before there were editions names none, but has every key that the program writes.
int edition_of(const Json& document, const Manifest& read) {
    const auto is_given = [&](const char* key) { return document.find(key) != nullptr; };
    constexpr std::array kStoredKeys{
        "seed",  "vertices_per_side",         "quad_cm", "size",    "stage", "elevation_m", "sea_level_m",
        "level", "streaming_grid_components", "source",  "pipeline"};
    const bool stored = std::ranges::all_of(kStoredKeys, is_given);
    return stored && !read.places.contains("edition") ? 1 : read.edition;
}

[[noreturn]] void refuse_key(const Manifest& manifest, std::string_view key, const std::string& what) {
    const auto place = manifest.places.find(key);
    throw InputError(place == manifest.places.end() ? what : fmt::format("{}: {}", place->second, what));
}

/// The rules that a parameter's own declaration cannot state.
void check(const Manifest& manifest) {
    const auto refuse = [&](std::string_view key, const std::string& what) {
        refuse_key(manifest, key, what);
    };
    const auto need_span = [&](std::string_view key, const std::optional<Range<double>>& range) {
        if (range && range->lo == range->hi) refuse(key, fmt::format("{} needs a high above its low.", key));
    };
    need_span("elevation_m", manifest.elevation_m);
    need_span("source.elevation_m", manifest.source.elevation_m);
    if (manifest.size != 0 && manifest.size < kLeastSide) {
        refuse("size", fmt::format("size must be {} or more, not {}.", kLeastSide, manifest.size));
    }
    if (manifest.source.kind == "file" && manifest.source.path.empty()) {
        refuse("source.kind", "a file source needs its file. Set source.path, or pass --source-file.");
    }
    if (manifest.globe.map_width != 0 && manifest.globe.map_width < kLeastMapWidth) {
        refuse("globe.map_width", fmt::format("a globe's maps must be {} pixels wide or more, not {}.",
                                              kLeastMapWidth, manifest.globe.map_width));
    }
    if (stacked_layers(manifest.layers).empty()) {
        refuse("layers", "every layer has weight 0, but the layers must sum to 255. Give one a weight.");
    }
    constexpr double kMostSteps = 1e6;
    if (manifest.source.kind == "file" && manifest.source.erode_yr > kMostSteps * manifest.fluvial.dt_yr) {
        refuse("source.erode_yr",
               "source.erode_yr takes more than a million steps. Shorten it, or raise "
               "pipeline.fluvial.dt_yr.");
    }
}

/// Checks a place on a globe, and fits the canvas to its extent.
void settle_place(Manifest& manifest) {
    const SourceParams& source = manifest.source;
    if (!source.path.empty()) {
        refuse_key(
            manifest, "source.path",
            "a place lies on the globe of a seed, and not on a given relief. Leave out source.path, or cut "
            "the place from an elevation file and use that as the source.");
    }
    if (source.latitude_deg.has_value() != source.longitude_deg.has_value()) {
        refuse_key(manifest, source.latitude_deg ? "source.latitude_deg" : "source.longitude_deg",
                   "a place needs both source.latitude_deg and source.longitude_deg. Set the other, or pass "
                   "--at LAT LON.");
    }
    if (source.extent_km) {
        const double extent_cm = 1e5 * *source.extent_km;
        if (manifest.places.contains("quad_cm") && !manifest.places.contains("vertices_per_side")) {
            manifest.vertices_per_side =
                1 + static_cast<int>(
                        std::clamp(std::round(extent_cm / manifest.quad_cm), kLeastSide - 1.0, 0x1p20));
        }
        manifest.quad_cm = extent_cm / (manifest.vertices_per_side - 1);
        if (manifest.quad_cm < 1 || manifest.quad_cm > 1e6) {
            refuse_key(
                manifest, "source.extent_km",
                fmt::format(
                    "{} samples over {} km are not from 1 cm to 10 km apart. Change vertices_per_side.",
                    manifest.vertices_per_side, *source.extent_km));
        }
    }
    const double extent_km = (manifest.vertices_per_side - 1) * manifest.quad_cm / 1e5;
    if (const double most_km = manifest.globe.surface.radius_km / 2; extent_km > most_km + 1e-6) {
        refuse_key(
            manifest, "source.extent_km",
            fmt::format(
                "{:.5g} km of this globe is too curved to lie flat. Lower the extent to {} km, half its "
                "radius, or bake the planet.json of `thalweg globe`.",
                extent_km, most_km));
    }
}

/// Checks that the planet block names all the files that it needs, and reads its legends.
void load_planet(const fs::path& manifest_file, Manifest& manifest) {
    PlanetParams& planet = manifest.planet;
    if (planet.painting.empty()) {
        throw InputError(fmt::format(
            "{}a painted world needs its painting. Set planet.template, or leave the planet block out.",
            manifest_file.empty() ? "" : manifest_file.string() + ": "));
    }
    if (planet.legend.empty()) {
        refuse_key(
            manifest, "planet.template",
            "a painting needs its legend. Set planet.legend; `thalweg init --from PAINTING` drafts one.");
    }
    if (!planet.overlay.empty() && planet.overlay_legend.empty()) {
        refuse_key(manifest, "planet.overlay", "an overlay needs its legend. Set planet.overlay_legend.");
    }
    for (const PlanetFile& file : planet_files(planet)) {
        std::error_code error;
        if (file.path.empty() || fs::is_regular_file(file.path, error)) continue;
        const std::string key = "planet." + file.key;
        refuse_key(
            manifest, key,
            fmt::format("{} names {}, which {}. Paths in a manifest are relative to the manifest.", key,
                        file.path, fs::exists(file.path, error) ? "is not a file" : "does not exist"));
    }
    manifest.legend = load_legend(planet.legend);
    if (!planet.overlay.empty()) manifest.marks = load_mark_legend(planet.overlay_legend);
}

/// Keys, or whole groups, that a run ignores for one reason.
struct IdleGroup {
    std::vector<std::string_view> keys;
    std::string_view reason;
    /// Whether to speak even of a key that is given its default. A stored manifest.json gives every key.
    bool even_default = false;
};

std::vector<IdleGroup> idle_groups(const Manifest& manifest) {
    std::vector<IdleGroup> groups{
        {{"pipeline.fluvial.fill_every"}, "it is needless, as the solver makes no pits to fill", true}};
    const std::string& kind = manifest.source.kind;
    const std::vector<std::string_view> detail{"pipeline.thermal", "pipeline.strata", "pipeline.detail",
                                               "pipeline.particle", "spawn_pad_m"};
    if (!manifest.runs_coast_stage()) {
        groups.push_back({{"pipeline.coast", "pipeline.water", "pipeline.build_zones", "layers"},
                          "the run stops before the coast stage"});
        groups.back().keys.insert(groups.back().keys.end(), detail.begin(), detail.end());
    } else {
        if (!manifest.shapes_coast()) {
            groups.push_back({{"pipeline.coast"},
                              kind == "block" ? "a block has no coast"
                                              : "a file keeps its coast unless source.coast is true"});
        }
        if (!manifest.adds_detail())
            groups.push_back({detail, "a file gets no detail unless source.detail is true"});
    }
    if (manifest.painted()) {
        groups.push_back({{"vertices_per_side", "pipeline.geology_factor"},
                          "the planet block and quad_cm lay out a painted world's grids"});
        groups.push_back(
            {{"pipeline.plates", "pipeline.continent", "pipeline.faults", "pipeline.relief",
              "pipeline.volcanoes", "pipeline.plateau", "pipeline.hillslopes", "edition",
              "pipeline.fluvial.steps", "pipeline.fluvial.dt_yr", "pipeline.fluvial.levels",
              "pipeline.fluvial.peak_m", "pipeline.fluvial.hypsometry", "source.uplift_mm_yr"},
             "a painted world takes its land, heights and faults from the painting and its legend"});
        if (manifest.planet.overlay.empty()) {
            groups.push_back({{"planet.overlay_legend"}, "planet.overlay is not set"});
        }
    } else {
        groups.push_back({{"planet"}, "source.kind is not \"painting\""});
    }
    if (manifest.on_globe()) {
        groups.push_back({{"pipeline.plates", "pipeline.continent", "pipeline.faults", "pipeline.relief",
                           "pipeline.volcanoes", "pipeline.plateau", "pipeline.hillslopes", "edition",
                           "pipeline.fluvial.steps", "pipeline.fluvial.dt_yr", "pipeline.fluvial.levels",
                           "pipeline.fluvial.peak_m", "pipeline.fluvial.hypsometry", "source.uplift_mm_yr"},
                          "a place takes its land, heights and uplift from the globe"});
    } else {
        groups.push_back({{"globe", "source.latitude_deg", "source.longitude_deg", "source.extent_km"},
                          "source.kind is not \"globe\""});
    }
    if (kind == "file" || kind == "block") {
        groups.push_back(
            {{"pipeline.plates",
              manifest.shapes_coast() ? "pipeline.continent.land_fraction" : "pipeline.continent",
              "pipeline.faults", "pipeline.lithology", "pipeline.relief", "pipeline.volcanoes",
              "pipeline.plateau", "pipeline.hillslopes", "edition", "pipeline.alluvium",
              "pipeline.fluvial.grade", "pipeline.fluvial.hypsometry"},
             "source.kind is not \"plates\""});
    }
    if (manifest.has_climate)
        groups.push_back({{"pipeline.water.runoff_mm_yr"}, "the climate sets the runoff"});
    if (kind != "file") {
        groups.push_back(
            {{"source.path", "source.elevation_m", "source.flip", "source.flip_x", "source.smoothing",
              "source.height_unit", "source.voids", "source.erode_yr", "source.coast", "source.detail"},
             "source.kind is not \"file\""});
    }
    if (kind == "plates") {
        groups.push_back({{"source.uplift_mm_yr"}, "plates take their uplift from pipeline.plates"});
    } else if (kind == "block") {
        groups.push_back(
            {{"pipeline.fluvial.deposition", "pipeline.fluvial.max_slope_deg", "pipeline.fluvial.peak_m"},
             "a block has no deposition, slope cap or scaling of uplift"});
    } else if (kind == "file" && manifest.source.erode_yr > 0) {
        groups.push_back({{"pipeline.fluvial.steps", "pipeline.fluvial.levels"},
                          "a file erodes for source.erode_yr on its own grid"});
    } else if (kind == "file") {
        groups.push_back({{"pipeline.fluvial", "source.uplift_mm_yr"},
                          "a file keeps its heights unless source.erode_yr is set"});
    }
    return groups;
}

/// Those that wait for a key beside them, and that an editor should therefore still offer.
std::vector<IdleGroup> waiting_groups(const Manifest& manifest) {
    std::vector<IdleGroup> groups;
    if (manifest.glaciers.grade == 0) {
        groups.push_back({{"pipeline.glaciers.snow_line_m", "pipeline.glaciers.fjord_depth_m"},
                          "pipeline.glaciers.grade is 0"});
    }
    if (manifest.source.kind != "plates") return groups;
    if (manifest.tectonics.volcanoes.count == 0)
        groups.push_back({{"pipeline.volcanoes.radius_km"}, "pipeline.volcanoes.count is 0"});
    if (manifest.tectonics.plateau.height_m == 0)
        groups.push_back({{"pipeline.plateau.benches"}, "pipeline.plateau.height_m is 0"});
    return groups;
}

}  // namespace

Manifest load_manifest(const ManifestSources& sources) {
    // Defaults depend on the kind of source, the edition and the climate, which only a first reading can
    // tell.
    const Manifest first = overlay_all(sources, {});
    const SourceParams& source = first.source;
    Manifest defaults = default_manifest(source.kind, edition_of(sources.document, first));
    if (source.detail) defaults.geology_factor = Manifest().geology_factor;
    if (first.has_climate) set_climate(defaults, first.climate);
    Manifest manifest = overlay_all(sources, defaults);
    check(manifest);
    if (manifest.on_globe()) settle_place(manifest);
    if (sources.legend) {
        manifest.legend = *sources.legend;
    } else if (manifest.painted()) {
        load_planet(sources.file, manifest);
    }
    detail_rules(manifest);  // Refuses a layer's unknown class before any work is done.
    return manifest;
}

Manifest load_manifest_file(const fs::path& file) {
    return load_manifest({.document = read_lenient_json(file), .file = file});
}

std::vector<std::string_view> idle_keys(const Manifest& manifest) {
    std::vector<std::string_view> keys;
    for (const IdleGroup& group : idle_groups(manifest))
        keys.insert(keys.end(), group.keys.begin(), group.keys.end());
    return keys;
}

std::vector<std::string> idle_settings(Manifest manifest) {
    Manifest defaults = default_manifest(manifest.source.kind, manifest.edition);
    if (manifest.has_climate) set_climate(defaults, manifest.climate);
    for (const auto& layer : manifest.layers) defaults.layers.try_emplace(layer.first);
    const std::vector<Param> params = declare(manifest);
    const std::vector<Param> default_params = declare(defaults);

    std::vector<IdleGroup> groups = idle_groups(manifest);
    std::ranges::move(waiting_groups(manifest), std::back_inserter(groups));

    std::vector<std::string> notes;
    for (const IdleGroup& group : groups) {
        std::vector<std::string_view> idle;
        for (const std::string_view key : group.keys) {
            for (std::size_t i = 0; i < params.size(); ++i) {
                const bool inside = (params[i].key + '.').starts_with(std::string(key) + '.');
                if (!inside || !manifest.places.contains(params[i].key)) continue;
                if (group.even_default ||
                    to_line(value_of(params[i])) != to_line(value_of(default_params[i]))) {
                    idle.push_back(key);
                    break;
                }
            }
        }
        if (idle.empty()) continue;
        notes.push_back(fmt::format("{} {} no effect: {}.", fmt::join(idle, ", "),
                                    idle.size() == 1 ? "has" : "have", group.reason));
    }
    return notes;
}

}  // namespace thalweg
