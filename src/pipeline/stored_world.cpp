#include "pipeline/stored_world.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "detail/stored_limits.hpp"
#include "pipeline/detail_stage.hpp"
#include "pipeline/lenient_json.hpp"
#include "pipeline/tile_folder.hpp"
#include "store/geojson.hpp"
#include "store/skim_waters.hpp"
#include "water/near_waters.hpp"

namespace thalweg {
namespace {

namespace fs = std::filesystem;

/// A detailer and what it borrows.
struct Local {
    Geology geology;
    std::optional<Detailer> detailer;
};

void refuse_contradiction(Manifest stored, Manifest asked, const fs::path& folder) {
    const std::vector<Param> stored_params = declare(stored);
    for (const Param& param : declare(asked)) {
        const auto own = std::ranges::find(stored_params, param.key, &Param::key);
        const std::string value = own == stored_params.end() ? "unset" : to_line(value_of(*own));
        if (value == to_line(value_of(param))) continue;
        throw InputError(
            fmt::format("{} is {} in {}, not {}. Tiles follow the stored settings: leave the option out, or "
                        "make the world "
                        "again with it.",
                        param.key, value, folder.string(), to_line(value_of(param))));
    }
}

}  // namespace

Surface StoredWorld::surface() const {
    return {header.meta.frame, header.sea_level_m, manifest.layers, Seed(header.meta.seed),
            rules.layer_groups};
}

void StoredWorld::check_unchanged() const {
    if (world_fingerprint(folder) == fingerprint) return;
    throw RunError(
        fmt::format("{} changed while it was being read. Run the command again.", folder.string()));
}

StoredWorld open_world(const fs::path& folder, const std::vector<Assignment>& assignments) {
    StoredWorld world{folder};
    world.header = read_world_header(world.folder);
    world.fingerprint = world_fingerprint(world.folder);
    const fs::path manifest_file = world.folder / "manifest.json";
    ManifestSources sources{.document = read_lenient_json(manifest_file), .file = manifest_file};
    world.manifest = load_manifest(sources);
    if (const std::string& stage = world.header.meta.stage; stage != "coast" && stage != "detail") {
        // A stage that is already late enough must stay, since it decides which grid `size` counts.
        throw InputError(fmt::format(
            "{0} stopped before the coast stage, which tiles and exports need. Finish it with: thalweg "
            "generate {0}{1} --out {0}",
            world.folder.string(), world.manifest.runs_coast_stage() ? "" : " --stage coast"));
    }
    if (world.manifest.seed != world.header.meta.seed) {
        throw InputError(fmt::format(
            "{}: its seed is not that of the world beside it, {}. Restore it, or make the world again.",
            manifest_file.string(), world.header.meta.seed));
    }
    if (!fit_together(world.header.geology_frame, world.header.meta.frame)) {
        throw InputError(fmt::format(
            "{}: its two grids do not cover the same ground. Restore it, or make the world again.",
            (folder / "meta.json").string()));
    }
    sources.assignments = assignments;
    refuse_contradiction(world.manifest, load_manifest(sources), world.folder);

    std::erase_if(world.header.field_names,
                  [](const std::string& name) { return !detail_reads_field(name); });
    world.rules = detail_rules(world.manifest);
    world.header.has_classes = world.header.has_classes && world.rules.classes.any();
    return world;
}

Detailers::Detailers(const StoredWorld& world, DetailMode mode, std::optional<std::vector<SampleBox>> boxes)
    : world_(world),
      mode_(mode),
      boxes_(std::move(boxes)),
      waters_(skim_waters(world.folder / kRiversFile, world.folder / kLakesFile, world.header.geology_frame,
                          world.header.place)) {}

std::shared_ptr<const Detailer> Detailers::read(const Context& ctx, const SampleWindow& window) {
    const WorldHeader& header = world_.header;
    const SampleWindow needed = geology_window(header.geology_frame, header.meta.frame, world_.rules.params,
                                               mode_, window, header.has_classes);
    const auto local = std::make_shared<Local>();
    local->geology = read_geology(ctx, world_.folder, header, needed);
    world_.check_unchanged();
    DetailSource source = detail_source(world_.manifest, local->geology, waters_, header.meta.spawn_pad);
    source.first_x = needed.x;
    source.first_y = needed.y;
    return {local, &local->detailer.emplace(source, header.meta.frame, world_.rules.params,
                                            Seed(header.meta.seed), mode_, world_.rules.classes,
                                            [this]() -> const WaterIndex& { return waters(); })};
}

const WaterIndex& Detailers::waters() {
    std::call_once(indexed_, [&] {
        if (boxes_) keep_waters_near(world_.header.meta.frame, *boxes_, kWaterDistanceCapM, waters_);
        index_.emplace(waters_, world_.header.meta.frame);
        waters_ = {};
    });
    return *index_;
}

}  // namespace thalweg
