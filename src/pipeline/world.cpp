#include "pipeline/world.hpp"

#include <fmt/core.h>

#include "climate/local_rain.hpp"
#include "core/error.hpp"
#include "core/math.hpp"
#include "core/parallel.hpp"
#include "pipeline/climate_stage.hpp"
#include "pipeline/coast_stage.hpp"
#include "pipeline/detail_stage.hpp"
#include "pipeline/file_source.hpp"
#include "pipeline/file_stems.hpp"
#include "pipeline/globe_source.hpp"
#include "pipeline/layout.hpp"
#include "pipeline/lenient_json.hpp"
#include "pipeline/load_manifest.hpp"
#include "pipeline/load_palette.hpp"
#include "pipeline/make_geology.hpp"
#include "pipeline/painted_figures.hpp"
#include "pipeline/painted_source.hpp"
#include "pipeline/runtime_files.hpp"
#include "pipeline/stage_figures.hpp"
#include "pipeline/statistics_json.hpp"
#include "pipeline/text.hpp"
#include "pipeline/tile_folder.hpp"
#include "render/pictures.hpp"
#include "stats/figures.hpp"
#include "store/geojson.hpp"
#include "store/world_files.hpp"
#include "water/network.hpp"

namespace thalweg {
namespace {

namespace fs = std::filesystem;

/// How far detail can move the ground, on the roughest of a legend's classes too.
double most_detail_m(const Manifest& manifest) {
    const StrataParams& strata = manifest.detail.strata;
    double amplitude_m = manifest.detail.roughness.amplitude_m.hi;
    double contrast = strata.contrast;
    for (const LegendClass& kind : manifest.legend.classes) {
        amplitude_m = std::max(amplitude_m, kind.detail.amplitude_m.value_or(Range<double>{}).hi);
        contrast = std::max(contrast, kind.detail.strata_contrast.value_or(0));
    }
    return 4 + 3 * amplitude_m + 0.3 * math::square(contrast) * std::min(strata.period_m, 200.0);
}

/// Whole metres that hold the geology, and whatever the detail stage will add to it.
Range<double> fitting_range_m(const Context& ctx, const World& world) {
    const Manifest& manifest = world.manifest;
    const double lowest_m = smallest(ctx, world.geology.height_m);
    const double highest_m = largest(ctx, world.geology.height_m);
    double room_m = 0;
    if (manifest.runs_coast_stage()) {
        if (world.final_grid != world.geology.frame) room_m += 0.01 * (highest_m - lowest_m);
        if (manifest.adds_detail()) room_m += most_detail_m(manifest);
    }
    // Adding 0 turns -0 into 0.
    const double lo = std::floor(lowest_m - room_m) + 0.0;
    return {lo, std::max(std::ceil(highest_m + room_m), lo + 1) + 0.0};
}

/// Unless the coast stage has left it.
void find_drainage(const Context& ctx, World& world, RunLog& log) {
    if (!world.drainage.direction.empty()) return;
    log.begin("drainage");
    Geology& geology = world.geology;
    const Manifest& manifest = world.manifest;
    world.drainage = manifest.painted() && manifest.runs_coast_stage()
                         ? drain_through_lakes(ctx, geology.frame, geology.sea_level_m, geology.land,
                                               geology.height_m, world.waters.lakes)
                         : trace_drainage(ctx, geology.frame, geology.height_m, geology.land);
    if (!geology.fields.contains("drainage_area"))
        geology.fields["drainage_area"] = std::exchange(world.drainage.area_m2, {});
}

void measure_world(const Context& ctx, World& world, const Range<double>& elevation_m, RunLog& log) {
    const Manifest& manifest = world.manifest;
    find_drainage(ctx, world, log);
    log.begin("statistics");
    // Valleys that ice has carved, or sediment or lava has buried, do not measure as rivers left them.
    constexpr double kBuryingDepthM = 100;
    const bool plates = manifest.source.kind == "plates";
    const VolcanoParams& volcanoes = manifest.tectonics.volcanoes;
    const bool lava = plates && volcanoes.count > 0 && volcanoes.style == "varied";
    const bool reworked = lava || manifest.glaciers.grade > 0 || manifest.alluvium.depth_m > kBuryingDepthM;
    world.statistics =
        measure(ctx, world.ground(),
                {.elevation_m = elevation_m,
                 .m = manifest.fluvial.m,
                 .n = manifest.fluvial.n,
                 .surveyed = (manifest.source.kind == "file" && !manifest.erodes()) || reworked,
                 .cliffs = plates && manifest.tectonics.plateau.height_m > 0});
    log.end();
}

void refuse_clipping(const Range<double>& elevation_m, double clipped_share, const Range<double>& fitting_m) {
    if (clipped_share <= kMostClippedShare) return;
    throw RunError(fmt::format(
        "elevation_m {} clips {} of the samples, and at most {} may be. The range that fits is {}: set "
        "elevation_m to that, or to \"auto\" (--set elevation_m=auto).",
        to_line(elevation_m), percent_text(clipped_share), percent_text(kMostClippedShare),
        to_line(fitting_m)));
}

void check_stored_classes(const Context& ctx, const World& world, const fs::path& folder) {
    const Grid<std::uint8_t>& classes = world.geology.classes;
    if (!classes.empty() && largest(ctx, classes) < world.manifest.legend.classes.size()) return;
    throw InputError(fmt::format(
        "{}: its legend is not the one that it was baked with. Restore the legend, or bake the world again.",
        folder.string()));
}

std::string last_stage(const Manifest& manifest) {
    return manifest.runs_detail_stage() ? "detail" : manifest.stage;
}

Caption painted_caption(const Manifest& manifest, const Frame& frame) {
    const std::string size =
        fmt::format("{:.5g} km {}", frame.extent_x_m() / 1000, frame.wraps ? "around" : "wide");
    return {repair_utf8(fs::path(manifest.planet.painting).stem().string()) +
                fmt::format(", seed {}", manifest.seed),
            {{"Source", "painting"}, {"Size", size}, {"Stage", last_stage(manifest)}}};
}

Caption caption_of(const World& world) {
    const Manifest& manifest = world.manifest;
    if (manifest.painted()) return painted_caption(manifest, world.geology.frame);
    const std::string file = repair_utf8(fs::path(manifest.source.path).filename().string());
    Caption caption{manifest.source.kind == "file" ? file : fmt::format("Seed {}", manifest.seed),
                    {{"Source", manifest.source.kind}}};
    if (manifest.on_globe()) {
        caption.title += ", " + coordinates_text(manifest.source.latitude_deg.value_or(0),
                                                 manifest.source.longitude_deg.value_or(0));
    }
    if (manifest.source.kind != "file") {
        caption.facts.emplace_back("Stage", last_stage(manifest));
    } else if (manifest.erodes()) {
        caption.facts.emplace_back("Eroded for", fmt::format("{} years", manifest.source.erode_yr));
    }
    return caption;
}

void write_manifest(const Context& ctx, const World& world, const StagedFolder& folder) {
    Manifest manifest = world.manifest;
    if (manifest.painted())
        manifest.planet = keep_painted_sources(ctx, manifest, world.geology.frame, folder);
    manifest.source.path = manifest.source.kind == "file" ? keep_source_file(manifest, folder) : "";
    folder.write("manifest.json", to_document(resolved_settings(manifest)));
}

/// Every file that needs no final sample. Each job has serial stretches, which the other fills.
void write_coarse_files(const Context& ctx, const World& world, std::uint64_t identity,
                        const StagedFolder& folder) {
    const bool has_waters = world.manifest.runs_coast_stage();
    const Context silent{ctx.executor, ctx.simd};
    parallel_for(ctx, 2, [&](int job) {
        if (job == 0) {
            draw_pictures(ctx, world.ground(), world.statistics, caption_of(world), world.palette,
                          [&](const std::string& name, std::string_view bytes) { folder.write(name, bytes); },
                          {has_waters ? &world.waters : nullptr, stage_sections(world)});
        } else {
            write_geology(silent, folder, world.geology);
            if (has_waters) write_outlines(world, folder);
            write_manifest(silent, world, folder);
        }
    });
    // After the pictures have given back their memory.
    if (has_waters) write_runtime_files(silent, world, identity, folder);
}

/// Refuses final heights that `elevation_m` clips too much, and returns their figures.
Json check_final_heights(const World& world, const HeightTally& tally, RunLog& log) {
    const Range<double>& elevation_m = world.statistics.extent.elevation_m;
    const double clipped_share =
        static_cast<double>(tally.clipped) / static_cast<double>(world.final_grid.size());
    const Range<double> fitting_m{std::floor(tally.lowest_m) + 0.0, std::floor(tally.highest_m) + 1.0};
    refuse_clipping(elevation_m, clipped_share, fitting_m);
    if (tally.clipped > 0) {
        log.note({fmt::format("elevation_m {} clips {} of height.png. {} would clip nothing.",
                              to_line(elevation_m), percent_text(clipped_share), to_line(fitting_m))});
    }
    const std::vector<std::string> layers = stacked_layers(world.manifest.layers);
    return Json::object({{"fitting_elevation_m", fitting_m},
                         {"clipped_share", clipped_share},
                         {"layers", layers},
                         {"layer_files", file_stems(layers)}});
}

}  // namespace

Ground World::ground() const {
    const Grid<float>& area_m2 =
        drainage.area_m2.empty() ? geology.fields.at("drainage_area") : drainage.area_m2;
    return {geology.frame,
            geology.height_m,
            geology.land,
            {drainage.direction, area_m2, drainage.filled_m},
            geology.sea_level_m,
            geology.field("uplift"),
            geology.field("erodibility"),
            manifest.painted()
                ? std::optional(PaintedClasses{manifest.legend, geology.classes, geology.raised})
                : std::nullopt,
            geology.field("moisture")};
}

World make_world(const Context& ctx, const Manifest& manifest, RunLog& log) {
    const Layout layout = lay_out_within(manifest, memory_limit(), ctx.threads());
    log.note(idle_settings(manifest));
    palette_of(manifest);  // A mistake in it is better found before the work than after.
    if (manifest.painted()) {
        return make_painted_world(ctx, manifest, lay_planet(ctx, manifest, layout.geology, log),
                                  layout.final_grid, log);
    }
    if (manifest.on_globe()) {
        Manifest settled = manifest;
        Geology geology = make_place(ctx, settled, layout.geology, log);
        World world = finish_world(ctx, settled, std::move(geology), layout.final_grid, log);
        if (settled.has_climate) world.palette.ice_from_m = settle(settled.climate).snow_line_m();
        return world;
    }
    return finish_world(ctx, manifest, make_geology(ctx, manifest, layout.geology, log), layout.final_grid,
                        log);
}

World finish_world(const Context& ctx, const Manifest& manifest, Geology geology, const Frame& final_grid,
                   RunLog& log, const Survey* survey) {
    World world{.manifest = manifest,
                .geology = std::move(geology),
                .final_grid = final_grid,
                .palette = palette_of(manifest)};
    if (manifest.has_climate) {
        log.begin("climate");
        add_climate_fields(ctx, manifest, world.geology);
    }
    if (manifest.runs_coast_stage()) run_coast_stage(ctx, world, log);
    if (survey != nullptr) world.geology.raised = raised_ground(ctx, manifest.legend, *survey, world.geology);
    measure_world(ctx, world, manifest.elevation_m ? *manifest.elevation_m : fitting_range_m(ctx, world),
                  log);
    if (survey != nullptr && world.statistics.painting) note_plan(*survey, *world.statistics.painting);
    return world;
}

void check_world_folder(const fs::path& folder) {
    const StagedFolder trial(folder, kWorldFolder);
}

void store_world(const Context& ctx, const World& world, const fs::path& folder, RunLog& log) {
    const ExtentFigures& extent = world.statistics.extent;
    refuse_clipping(extent.elevation_m, extent.clipped_share, fitting_range_m(ctx, world));
    const bool detailed = world.manifest.runs_detail_stage();
    StageRecord& stage = log.begin(detailed ? "detail" : "output");
    StagedFolder staged(folder, kWorldFolder);
    Json figures = stage_figures_json(world);
    const std::uint64_t identity = world.manifest.runs_coast_stage() ? runtime_identity(ctx, world) : 0;
    if (detailed) {
        const auto alongside = [&] { write_coarse_files({ctx.executor, ctx.simd}, world, identity, staged); };
        figures.set("detail",
                    check_final_heights(
                        world, run_detail_stage(ctx, world, identity, staged, alongside, stage), log));
    } else {
        write_coarse_files(ctx, world, identity, staged);
    }
    write_meta(staged,
               {world.manifest.seed, world.final_grid, extent.elevation_m,
                to_line(statistics_json(world.statistics)), last_stage(world.manifest), world.spawn_pad,
                to_line(figures)},
               world.geology);
    log.end();
    staged.write("run.json", to_document(run_record(ctx, log)));
    ctx.progress(1.0);  // The last chance to cancel.
    log.note(staged.commit());
    if (holds_stale_tiles(folder)) {
        log.note({fmt::format("{} holds the tiles of the previous world. `thalweg tiles` replaces them.",
                              (folder / kTilesFolder).string())});
    }
}

World read_world(const Context& ctx, const fs::path& folder, RunLog& log) {
    log.begin("source");
    WorldHeader header = read_world_header(folder);
    std::erase_if(header.field_names, [](const std::string& name) {
        return name != "uplift" && name != "erodibility" && name != "raised" && name != "moisture";
    });
    World world{load_manifest_file(folder / "manifest.json"), read_geology(ctx, folder, header),
                header.meta.frame};
    if (world.manifest.painted()) {
        check_stored_classes(ctx, world, folder);
        if (world.manifest.runs_coast_stage()) {
            world.waters =
                read_waters(folder / kRiversFile, folder / kLakesFile, header.geology_frame, header.place);
        }
    }
    measure_world(ctx, world, header.meta.elevation_m, log);
    if (world.statistics.painting) {
        recall_plan(parse_lenient_json(header.meta.stats_json, (folder / "meta.json").string()),
                    *world.statistics.painting);
    }
    return world;
}

}  // namespace thalweg
