// A folder for Unreal Engine 5. See docs/export-unreal.md.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "Logic/import_file.hpp"
#include "core/embedded.hpp"
#include "core/error.hpp"
#include "core/height_steps.hpp"
#include "core/parallel.hpp"
#include "export/names.hpp"
#include "export/targets.hpp"
#include "export/unreal_size.hpp"
#include "io/png.hpp"

namespace thalweg {

/// integrations/unreal. The build supplies it.
std::span<const EmbeddedFile> unreal_plugin_files();

namespace {

constexpr const char* kHeightmap = "height.png";

struct Landscape {
    const ExportFacts& facts;
    UnrealSize size;
    unreal::Placement placement;
    /// One for each of `facts.layers`.
    std::vector<std::string> weightmaps;

    /// To a hundredth of a centimetre, which keeps the file short.
    double cm(double metres, double origin_cm = 0) const { return quantised(origin_cm + 100 * metres, 100); }
    double x_cm(double east_m) const { return cm(east_m, placement.location[0]); }
    double y_cm(double south_m) const { return cm(south_m, placement.location[1]); }

    /// What the New Landscape panel calls Location: the middle of the landscape, not its corner.
    unreal::Vector panel_location() const {
        return {x_cm((size.layout.width() - 1) * size.cell_m / 2),
                y_cm((size.layout.height() - 1) * size.cell_m / 2), placement.location[2]};
    }
    int proxies(int components) const {
        return (components + facts.streaming_grid_components - 1) / facts.streaming_grid_components;
    }
};

Json to_json(const unreal::Vector& vector) {
    return Json::array({vector[0], vector[1], vector[2]});
}

void write_maps(const Context& ctx, const ExportSource& source, const Landscape& landscape,
                const StagedFolder& folder) {
    const ExportGrid grid = landscape.size.grid();
    PngWriter heightmap(folder.file(kHeightmap), {grid.width, grid.height, PngFormat::grey16});
    std::vector<PngWriter> weightmaps;
    weightmaps.reserve(landscape.weightmaps.size());
    for (const std::string& name : landscape.weightmaps)
        weightmaps.emplace_back(folder.file(name), PngShape{grid.width, grid.height, PngFormat::grey8});

    const HeightSteps steps(landscape.facts.elevation_m);
    const Context quiet{ctx.executor, ctx.simd};
    std::vector<std::uint16_t> samples;
    source.stream(ctx, grid, !weightmaps.empty(), [&](const GroundBand& band) {
        parallel_for(quiet, 1 + static_cast<int>(weightmaps.size()), [&](int map) {
            if (map > 0) {
                weightmaps[map - 1].write_rows(quiet, std::as_bytes(band.layers[map - 1]));
                return;
            }
            samples.resize(band.height_m.size());
            steps(band.height_m, samples.data());
            heightmap.write_rows(quiet, std::as_bytes(std::span(samples)));
        });
    });
    heightmap.finish();
    for (PngWriter& weightmap : weightmaps) weightmap.finish();
}

/// What import.json and `--json` share.
Json figures(const Landscape& landscape) {
    const unreal::Layout& layout = landscape.size.layout;
    return Json::object({
        {"width", layout.width()},
        {"height", layout.height()},
        {"scale", to_json(landscape.placement.scale)},
        {"location", to_json(landscape.placement.location)},
        {"panel_location", to_json(landscape.panel_location())},
        {"layout", Json::object({{"quads_per_section", layout.quads_per_section},
                                 {"sections_per_component", layout.sections_per_component},
                                 {"components_x", layout.components_x},
                                 {"components_y", layout.components_y},
                                 {"components", layout.components()}})},
        {"streaming_grid_components", landscape.facts.streaming_grid_components},
        {"streaming_proxies",
         Json::array({landscape.proxies(layout.components_x), landscape.proxies(layout.components_y)})},
    });
}

/// `write(item)` for each of `items`, with `between` between them.
template <class Items, class Write>
std::string joined(const Items& items, std::string_view between, const Write& write) {
    std::string text;
    bool first = true;
    for (const auto& item : items) {
        if (!first) text += between;
        first = false;
        text += write(item);
    }
    return text;
}

std::string river_json(const Landscape& landscape, const Reach& reach) {
    const auto place = [&](const RiverPoint& point) {
        return fmt::format("[{},{},{}]", landscape.x_cm(point.at_m.x), landscape.y_cm(point.at_m.y),
                           landscape.cm(point.bed_m + point.depth_m));
    };
    const auto each = [&](double RiverPoint::*member) {
        return joined(reach.points, ",", [&](const RiverPoint& point) {
            return fmt::format("{}", landscape.cm(point.*member));
        });
    };
    return fmt::format(
        R"({{"id": {}, "downstream": {}, "order": {}, "points": [{}], "widths": [{}], "depths": [{}]}})",
        reach.id, reach.downstream == kNoId ? "null" : std::to_string(reach.downstream), reach.order,
        joined(reach.points, ",", place), each(&RiverPoint::width_m), each(&RiverPoint::depth_m));
}

std::string rings_json(const Landscape& landscape, const Polygon& polygon) {
    const auto place = [&](Vec2 at_m) {
        return fmt::format("[{},{}]", landscape.x_cm(at_m.x), landscape.y_cm(at_m.y));
    };
    const auto ring_json = [&](const Ring& ring) { return fmt::format("[{}]", joined(ring, ",", place)); };
    return fmt::format("[{}]", joined(polygon.rings, ",", ring_json));
}

std::string import_json(const Landscape& landscape, const ExportVectors& vectors,
                        std::span<const Instance> instances) {
    const ExportFacts& facts = landscape.facts;
    Json head = Json::object({{"format", unreal::kFormat},
                              {"format_version", unreal::kFormatVersion},
                              {"level", facts.level},
                              {"heightmap", kHeightmap}});
    for (const Json& figure : figures(landscape).items) head.set(figure.key, figure);
    head.set("elevation_m", facts.elevation_m);
    head.set("sea_level", landscape.cm(facts.sea_level_m));
    Json& layers = head.set("layers", Json::array());
    for (std::size_t i = 0; i < facts.layers.size(); ++i)
        layers.items.push_back(Json::object({{"name", facts.layers[i]}, {"file", landscape.weightmaps[i]}}));
    Json spawn;
    if (const std::optional<SpawnPad>& pad = facts.spawn_pad) {
        const unreal::Vector place{landscape.x_cm(pad->x_m), landscape.y_cm(pad->y_m),
                                   landscape.cm(pad->level_m)};
        spawn = Json::object({{"location", to_json(place)}, {"radius", landscape.cm(pad->radius_m)}});
    }
    head.set("spawn", spawn);
    if (!instances.empty()) head.set("scatter", instance_list_json(instances));

    // The features go one to a line, straight to text: as `Json`, a planet's would take gigabytes.
    std::string text = to_document(head);
    text.erase(text.rfind("\n}"));
    const auto add = [&](std::string_view key, const auto& features, const auto& write) {
        text += fmt::format(",\n  \"{}\": [", key);
        text += joined(features, ",",
                       [&](const auto& feature) { return fmt::format("\n    {}", write(feature)); });
        text += features.empty() ? "]" : "\n  ]";
    };
    add("rivers", vectors.waters.reaches, [&](const Reach& reach) { return river_json(landscape, reach); });
    add("lakes", vectors.waters.lakes, [&](const Lake& lake) {
        return fmt::format(R"({{"id": {}, "level": {}, "rings": {}}})", lake.id, landscape.cm(lake.level_m),
                           rings_json(landscape, lake.shore));
    });
    add("build_zones", vectors.build_zones, [&](const BuildZone& zone) {
        return fmt::format(R"({{"area_m2": {}, "mean_slope_deg": {}, "rings": {}}})", zone.area_m2,
                           zone.mean_slope_deg, rings_json(landscape, zone.outline));
    });
    return text + "\n}\n";
}

std::vector<std::string> notes(const Landscape& landscape) {
    const Frame& frame = landscape.facts.frame;
    const ExportGrid grid = landscape.size.grid();
    std::vector<std::string> notes;
    if (grid.cell_x_m != frame.cell_m) {
        notes.push_back(
            fmt::format("Resampled from {} x {} to {} x {} samples, {:.4g} m apart, which Unreal imports "
                        "without padding.",
                        frame.width, frame.height, grid.width, grid.height, grid.cell_x_m));
    }
    const double east_m = (grid.width - 1) * grid.cell_x_m - frame.extent_x_m();
    const double south_m = (grid.height - 1) * grid.cell_y_m - frame.extent_y_m();
    if (std::max(east_m, south_m) >= grid.cell_x_m / 2) {
        notes.push_back(fmt::format("The {} edge is carried on for {:.0f} m, to fill whole components.",
                                    east_m > south_m ? "east" : "south",
                                    std::ceil(std::max(east_m, south_m))));
    }
    const unreal::Layout& layout = landscape.size.layout;
    if (const int along = std::max(layout.components_x, layout.components_y);
        along > unreal::kPanelComponents) {
        notes.push_back(
            fmt::format("Unreal's New Landscape panel may stop at {} components a side, and this has {}: use "
                        "the plug-in.",
                        unreal::kPanelComponents, along));
    }
    return notes;
}

constexpr std::string_view kGuide = R"(# Import into Unreal Engine 5

This is {level}: {width} x {height} samples, {cell_m:.6g} m apart. X is east, Y is south, and the sea is at Z = {sea_cm} cm.
{notes}
## With the plug-in

1. Copy the folder `Plugins` into your project's folder. Open the project, and let Unreal build the plug-in.
2. Open a level, choose **Tools > Import Thalweg World**, and pick `import.json`.
3. Sculpt and paint in the edit layer `Sculpt`. The next import rewrites only `Generated`.

The plug-in is written for 5.3 to 5.7, but has not been compiled against Unreal. The way below does not need it.

## By hand

In Landscape mode, choose **Manage > New > Import from File**, and enter:

| Field | Value |
|---|---|
| Heightmap File | `height.png` |
| Enable Edit Layers | on |
| Flip Y Axis | off |
| Location | X `{middle_x}`, Y `{middle_y}`, Z `{z:.3f}` |
| Scale | X `{scale_x:.9g}`, Y `{scale_x:.9g}`, Z `{scale_z:.9g}` |
| Section Size | {quads} x {quads} Quads |
| Sections Per Component | {sections} x {sections} |
| Number of Components | {components_x} x {components_y} |
| Overall Resolution | {width} x {height} |
| World Partition Grid Size | {grid} |

The panel's Location is the landscape's middle. The actor's own should then read X `{corner_x}`, Y `{corner_y}`, Z `{z:.3f}`.
Black is {lowest_m:.6g} m and white {highest_m:.6g} m, in steps of {step_cm:.3g} cm.
{layers}
Rename the first edit layer to `Generated`, add one called `Sculpt`, and work in that.
)";

std::string import_guide(const Landscape& landscape, const std::vector<std::string>& notes) {
    const ExportFacts& facts = landscape.facts;
    std::string layers;
    for (std::size_t i = 0; i < facts.layers.size(); ++i)
        layers += fmt::format("| {} | {} |\n", markdown_cell(facts.layers[i]),
                              markdown_cell(landscape.weightmaps[i]));
    if (!layers.empty()) {
        layers.insert(
            0,
            "\nBefore you press Import, choose a material that has these layers. Give each a weight-blended "
            "Layer\n"
            "Info and its file, with the Layer Alphamap Type Additive.\n\n| Layer | File |\n|---|---|\n");
    }
    const unreal::Layout& layout = landscape.size.layout;
    const unreal::Placement& place = landscape.placement;
    using fmt::arg;
    return fmt::format(
        fmt::runtime(kGuide), arg("level", markdown_code(facts.level)), arg("width", layout.width()),
        arg("height", layout.height()), arg("cell_m", landscape.size.cell_m),
        arg("sea_cm", landscape.cm(facts.sea_level_m)),
        arg("notes", joined(notes, "", [](const std::string& note) { return note + '\n'; })),
        arg("middle_x", landscape.panel_location()[0] + 0.0),
        arg("middle_y", landscape.panel_location()[1] + 0.0), arg("corner_x", landscape.x_cm(0)),
        arg("corner_y", landscape.y_cm(0)), arg("z", place.location[2]), arg("scale_x", place.scale[0]),
        arg("scale_z", place.scale[2]), arg("quads", layout.quads_per_section),
        arg("sections", layout.sections_per_component), arg("components_x", layout.components_x),
        arg("components_y", layout.components_y), arg("grid", facts.streaming_grid_components),
        arg("lowest_m", facts.elevation_m.lo), arg("highest_m", facts.elevation_m.hi),
        arg("step_cm", place.scale[2] / unreal::kSamplesPerUnit), arg("layers", layers));
}

}  // namespace

ExportResult export_unreal(const Context& ctx, const ExportSource& source, const ExportOptions& options,
                           const StagedFolder& folder) {
    const ExportFacts& facts = source.facts();
    if (const std::string problem = unreal::layer_names_problem(facts.layers); !problem.empty())
        throw InputError(problem);
    Landscape landscape{facts, choose_unreal_size(facts.frame, options.size)};
    landscape.placement =
        unreal::centred_placement(landscape.size.cell_m, facts.frame.extent_x_m(), facts.frame.extent_y_m(),
                                  facts.elevation_m.lo, facts.elevation_m.hi);
    for (const std::string& stem : layer_stems(facts.layers))
        landscape.weightmaps.push_back("layers/" + stem + ".png");

    ExportResult result{notes(landscape), figures(landscape)};
    const std::vector<Instance> instances = source.instances(ctx);
    if (!instances.empty()) write_instance_list(folder.file(kInstanceFile), instances);
    folder.write("import.json", import_json(landscape, source.vectors(), instances));
    write_maps(ctx, source, landscape, folder);
    for (const EmbeddedFile& file : unreal_plugin_files())
        folder.write("Plugins/Thalweg/" + std::string(file.path), file.bytes);
    folder.write(
        "IMPORT.md",
        import_guide(landscape, result.notes) +
            describe_instances(
                instances,
                "The plug-in places those of `scatter.bin`, with an actor for each kind. It takes the static "
                "mesh\n`/Game/Thalweg/Scatter/SM_KIND` where there is one, and otherwise a plain shape.",
                result));
    return result;
}

}  // namespace thalweg
