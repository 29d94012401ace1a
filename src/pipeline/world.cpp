#include "pipeline/world.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "pipeline/file_source.hpp"
#include "pipeline/layout.hpp"
#include "pipeline/load_manifest.hpp"
#include "pipeline/make_geology.hpp"
#include "pipeline/statistics_json.hpp"
#include "pipeline/text.hpp"
#include "render/pictures.hpp"
#include "stats/figures.hpp"
#include "store/world_files.hpp"

namespace thalweg {
namespace {

namespace fs = std::filesystem;

void survey(const Context& ctx, World& world, RunLog& log) {
    const Manifest& manifest = world.manifest;
    log.begin("drainage");
    world.drainage = trace_drainage(ctx, world.geology.frame, world.geology.height_m, world.geology.land);
    world.geology.fields["drainage_area"] = world.drainage.area_m2.clone();
    log.begin("statistics");
    world.statistics = measure(ctx, world.ground(),
                               {.elevation_m = manifest.elevation_m,
                                .m = manifest.fluvial.m,
                                .n = manifest.fluvial.n,
                                .surveyed = manifest.source.kind == "file" && !manifest.erodes()});
    log.end();
}

void refuse_clipping(const ExtentFigures& extent) {
    if (extent.clipped_share <= kMostClippedShare) return;
    throw RunError(fmt::format(
        "elevation_m {} clips {} of the samples, and at most {} may be. The range that fits is {}: set "
        "elevation_m to that, or to \"auto\" (--set elevation_m=auto).",
        to_line(extent.elevation_m), percent_text(extent.clipped_share), percent_text(kMostClippedShare),
        to_line(extent.fitting_elevation_m)));
}

Caption caption_of(const Manifest& manifest) {
    const std::string file = repair_utf8(fs::path(manifest.source.path).filename().string());
    Caption caption{manifest.source.kind == "file" ? file : fmt::format("Seed {}", manifest.seed),
                    {{"Source", manifest.source.kind}}};
    if (manifest.source.kind != "file") {
        caption.facts.emplace_back("Stage", manifest.erodes() ? "fluvial" : "forcing");
    } else if (manifest.erodes()) {
        caption.facts.emplace_back("Eroded for", fmt::format("{} years", manifest.source.erode_yr));
    }
    return caption;
}

void write_descriptions(const World& world, const StagedFolder& folder) {
    Manifest manifest = world.manifest;
    manifest.source.path = manifest.source.kind == "file" ? keep_source_file(manifest, folder) : "";
    folder.write("manifest.json", to_document(resolved_settings(manifest)));
    write_meta(folder,
               {manifest.seed, world.final_grid, world.statistics.extent.elevation_m,
                to_line(statistics_json(world.statistics))},
               world.geology);
}

}  // namespace

Ground World::ground() const {
    const auto field = [&](const std::string& name) {
        const auto found = geology.fields.find(name);
        return found == geology.fields.end() ? nullptr : &found->second;
    };
    return {geology.frame,       geology.height_m, geology.land,        drainage,
            geology.sea_level_m, field("uplift"),  field("erodibility")};
}

World make_world(const Context& ctx, const Manifest& manifest, RunLog& log) {
    const Layout layout = lay_out_within(manifest, memory_limit());
    log.note(idle_settings(manifest));
    World world{manifest, make_geology(ctx, manifest, layout.geology, log), layout.final_grid};
    survey(ctx, world, log);
    return world;
}

void check_world_folder(const fs::path& folder) {
    const StagedFolder trial(folder, kWorldFolder);
}

void store_world(const Context& ctx, const World& world, const fs::path& folder, RunLog& log) {
    refuse_clipping(world.statistics.extent);
    log.begin("output");
    StagedFolder staged(folder, kWorldFolder);
    // Each job has serial stretches, which the other fills. The pictures alone report progress.
    const Context silent{ctx.executor, ctx.simd};
    parallel_for(ctx, 2, [&](int job) {
        if (job == 0) {
            draw_pictures(
                ctx, world.ground(), world.statistics, caption_of(world.manifest), {},
                [&](const std::string& name, std::string_view bytes) { staged.write(name, bytes); });
        } else {
            write_geology(silent, staged, world.geology);
            write_descriptions(world, staged);
        }
    });
    log.end();
    staged.write("run.json", to_document(run_record(ctx, log)));
    ctx.progress(1.0);  // The last chance to cancel.
    log.note(staged.commit());
}

World read_world(const Context& ctx, const fs::path& folder, RunLog& log) {
    log.begin("source");
    WorldHeader header = read_world_header(folder);
    std::erase_if(header.field_names, [](const std::string& name) { return name == "drainage_area"; });
    World world{load_manifest_file(folder / "manifest.json"), read_geology(ctx, folder, header),
                header.meta.frame};
    survey(ctx, world, log);
    return world;
}

}  // namespace thalweg
