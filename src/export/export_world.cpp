#include "export/export_world.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "export/vox.hpp"
#include "export/world_source.hpp"
#include "pipeline/text.hpp"
#include "pipeline/version.hpp"
#include "runtime/recipe.hpp"

namespace thalweg {
namespace {

namespace fs = std::filesystem;

constexpr const char* kIndexFile = "export.json";

struct Target {
    std::string_view name;
    ExportTarget write = nullptr;
    /// Whether its heights are held to `elevation_m`.
    bool has_16_bit_heights = false;
    bool has_mesh = false;
    ScatterLevel usual_scatter = ScatterLevel::trees;
    /// Then it has no `write`, as it is made from chunks and not from the final grid.
    bool has_voxels = false;
};

constexpr Target kTargets[] = {
    {.name = "unreal", .write = export_unreal, .has_16_bit_heights = true},
    {.name = "unity", .write = export_unity, .has_16_bit_heights = true},
    {.name = "godot", .write = export_godot},
    {.name = "gltf", .write = export_gltf, .has_mesh = true},
    {.name = "geotiff", .write = export_geotiff, .usual_scatter = ScatterLevel::none},
    {.name = "vox", .usual_scatter = ScatterLevel::none, .has_voxels = true},
};

const Target& find_target(const std::string& name) {
    const auto* found = std::ranges::find(kTargets, lower_case(name), &Target::name);
    if (found != std::end(kTargets)) return *found;
    throw InputError(fmt::format("--to: there is no target \"{}\". Choose from {}.", abridge(name),
                                 export_target_names()));
}

/// Adds a note where it gives less than the target usually gets.
ScatterLevel choose_scatter(const Target& target, const ExportRequest& request, const Frame& frame,
                            std::vector<std::string>& notes) {
    // Wooded land has about 10 000 instances to the square kilometre.
    constexpr double kMostUsualKm2 = 300;
    constexpr double kMostKm2 = 2500;
    const ScatterLevel level = request.scatter.value_or(target.usual_scatter);
    if (level == ScatterLevel::none) return level;
    const double area_km2 = frame.extent_x_m() * frame.extent_y_m() / 1e6;
    if (target.has_voxels) {
        notes.emplace_back("--scatter is ignored, as vox has no instances.");
    } else if (request.scatter && area_km2 > kMostKm2) {
        throw InputError(
            fmt::format("--scatter takes {} km² at most, and this is {:.0f} km². Export a smaller --window.",
                        kMostKm2, area_km2));
    } else if (!request.scatter && area_km2 > kMostUsualKm2) {
        notes.push_back(
            fmt::format("Rocks and plants are left out, as this is over {} km². Export a smaller --window, "
                        "or give --scatter trees.",
                        kMostUsualKm2));
    } else if (!request.scatter && !fs::exists(request.world / kRecipeFile)) {
        notes.emplace_back(
            "Rocks and plants are left out, as this world has no runtime folder. Make it again.");
    } else {
        return level;
    }
    return ScatterLevel::none;
}

Json index_of(const Target& target, const StoredWorld& world, const WorldSource& source,
              const ExportResult& result) {
    const ExportFacts& facts = source.facts();
    const SampleWindow& window = source.window();
    return Json::object({{"target", target.name},
                         {"world", world.fingerprint},
                         {"version", version()},
                         {"seed", facts.seed},
                         {"level", facts.level},
                         {"window", std::vector{window.x, window.y, window.width, window.height}},
                         {"cell_m", facts.frame.cell_m},
                         {"elevation_m", facts.elevation_m},
                         {"sea_level_m", facts.sea_level_m},
                         {"layers", facts.layers},
                         {"figures", result.figures},
                         {"notes", result.notes}});
}

}  // namespace

std::string export_target_names() {
    std::string names;
    for (const Target& target : kTargets) names.append(names.empty() ? "" : ", ").append(target.name);
    return names;
}

FinishedExport export_world(const Context& ctx, const ExportRequest& request, RunLog& log) {
    const Target& target = find_target(request.target);
    log.begin("source");
    const StoredWorld world = open_world(request.world);
    WorldSource source(world, target.has_voxels && !request.window
                                  ? usual_vox_window(ctx, request.world, world.header.meta.frame)
                                  : request.window);
    if (request.size && target.has_voxels) log.note({"--size is ignored, as a voxel is always 1 m."});
    if (request.max_error_m && !target.has_mesh)
        log.note({fmt::format("--max-error is ignored, as {} has no mesh.", target.name)});

    std::vector<std::string> scatter_notes;
    source.choose_scatter(choose_scatter(target, request, source.facts().frame, scatter_notes));

    // Each target is a kind of its own, so that none replaces another.
    const std::string kind = fmt::format("{} export", target.name);
    const fs::path out = request.out.empty() ? request.world / "export" / target.name : request.out;
    StagedFolder folder(out, {kind, kIndexFile});

    log.begin("export");
    ExportOptions options{.size = request.size};
    if (request.max_error_m) options.max_error_m = *request.max_error_m;
    ExportResult result = target.has_voxels
                              ? export_vox(ctx, request.world, source.window(), source.facts(), folder)
                              : target.write(ctx, source, options, folder);
    const Range<double>& elevation_m = source.facts().elevation_m;
    const Range<float> heights_m = source.heights_m();
    if (target.has_16_bit_heights && (heights_m.lo < static_cast<float>(elevation_m.lo) ||
                                      heights_m.hi > static_cast<float>(elevation_m.hi))) {
        result.notes.push_back(fmt::format(
            "The world's elevation_m {} clips the 16-bit files, as the ground runs from {:.1f} to {:.1f} m.",
            to_line(elevation_m), heights_m.lo, heights_m.hi));
    }
    result.notes.insert(result.notes.end(), scatter_notes.begin(), scatter_notes.end());
    log.note(result.notes);

    const Json index = index_of(target, world, source, result);
    folder.write(kIndexFile, to_document(index));
    ctx.progress(1.0);  // The last chance to cancel.
    log.note(folder.commit());
    log.end();
    return {out, index};
}

}  // namespace thalweg
