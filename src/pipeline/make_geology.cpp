#include "pipeline/make_geology.hpp"

#include <cmath>

#include "core/parallel.hpp"
#include "erosion/existing_ground.hpp"
#include "pipeline/climate_stage.hpp"
#include "pipeline/file_source.hpp"
#include "pipeline/globe_source.hpp"
#include "tectonics/block.hpp"
#include "tectonics/plate_world.hpp"

namespace thalweg {
namespace {

/// The manifest's fluvial settings, with what its source decides.
FluvialParams solver_params(const Manifest& manifest, const Frame& frame) {
    FluvialParams params = manifest.fluvial;
    if (manifest.source.kind == "plates") {
        if (!params.peak_m) {
            params.peak_m = sustained_peak_m(frame, manifest.tectonics, params, Seed(manifest.seed));
        }
    } else if (manifest.source.kind == "block") {
        params.deposition = 0;
        params.grade = 0;
        params.max_slope_deg = 90;
        params.peak_m = 0;
    } else {
        params.levels = 1;
        params.grade = 0;
        params.steps = static_cast<int>(std::ceil(manifest.source.erode_yr / params.dt_yr));
        params.dt_yr = manifest.source.erode_yr / params.steps;
    }
    return params;
}

/// Moves the forcing and sediment that a world keeps into its fields.
void keep_fields(const Context& ctx, double k, Landscape& landscape, Geology& geology) {
    Grid<float>& erodibility = landscape.forcing.erodibility;
    if (erodibility.empty()) erodibility = Grid<float>(geology.frame, 1.0F);
    parallel_cells(ctx, geology.frame, [&](std::size_t i) { erodibility[i] *= static_cast<float>(k); });
    geology.fields["erodibility"] = std::move(erodibility);
    geology.fields["uplift"] = std::move(landscape.forcing.uplift_mm_yr);
    if (!landscape.fill_m.empty()) geology.fields["sediment"] = std::move(landscape.fill_m);
}

/// Heights above the sea become absolute, and the sea gets its floor.
void add_sea(const Context& ctx, const Forcing& forcing, Geology& geology) {
    const Grid<float> depth_m = forcing.sea_depth_m(ctx, geology.frame);
    const auto sea_level_m = static_cast<float>(geology.sea_level_m);
    parallel_cells(ctx, geology.frame, [&](std::size_t i) {
        float& height_m = geology.height_m[i];
        // A drowned valley has no depth in the forcing, and keeps its own floor.
        if (geology.land[i] == 0) height_m = std::min({height_m, -depth_m[i], 0.0F});
        height_m += sea_level_m;
    });
}

Geology settle_in_sea(const Context& ctx, const Manifest& manifest, const Frame& frame,
                      const Forcing& forcing, Landscape landscape, RunLog& log) {
    log.begin("sea");
    Geology geology{
        frame, {}, manifest.sea_level_m, std::move(landscape.forcing.land), std::move(landscape.height_m)};
    keep_fields(ctx, manifest.fluvial.k, landscape, geology);
    landscape = {};
    add_sea(ctx, forcing, geology);
    return geology;
}

Geology raise_ground(const Context& ctx, const Manifest& manifest, const Frame& frame, RunLog& log) {
    const Seed seed(manifest.seed);
    const bool plates = manifest.source.kind == "plates";
    log.begin("forcing");
    std::unique_ptr<Forcing> forcing = plates ? make_plate_world(ctx, frame, manifest.tectonics, seed)
                                              : make_block(manifest.source.uplift_mm_yr, seed);
    Landscape landscape;
    Grid<float> drowned_m;
    if (manifest.erodes()) {
        StageRecord& stage = log.begin("fluvial");
        const FluvialParams params = solver_params(manifest, frame);
        forcing = with_rain(ctx, manifest, frame, params, std::move(forcing));
        landscape = erode(ctx, frame, *forcing, params, seed);
        stage.cell_steps = landscape.cell_steps;
        if (plates) {
            drowned_m = finish_island(ctx, frame, manifest.tectonics, seed, landscape.forcing.land,
                                      landscape.height_m);
            add_alluvium(ctx, manifest, frame, landscape);
        }
    } else {
        landscape = {forcing->initial_height_m(ctx, frame), forcing->sample(ctx, frame)};
    }

    if (!drowned_m.empty()) {
        parallel_cells(ctx, frame, [&](std::size_t i) {
            if (landscape.forcing.land[i] == 0)
                landscape.height_m[i] = std::min(landscape.height_m[i], -drowned_m[i]);
        });
    }
    Geology geology = settle_in_sea(ctx, manifest, frame, *forcing, std::move(landscape), log);
    // The coast stage uses this up.
    if (!drowned_m.empty() && manifest.runs_coast_stage()) geology.fields["drowned"] = std::move(drowned_m);
    return geology;
}

/// The solver holds a frame's edge still, which would leave it standing as a wall. This moves each land
/// sample there as far as its neighbour inside has moved.
void follow_at_edge(const Frame& frame, const Mask& land, const Grid<float>& before_m, Grid<float>& after_m) {
    for (int y = 0; y < frame.height; ++y) {
        const int stride = y == 0 || y == frame.height - 1 ? 1 : frame.width - 1;
        for (int x = 0; x < frame.width; x += stride) {
            if (land(x, y) == 0 || !frame.on_edge(x, y)) continue;
            const std::size_t inner = land.index(std::min(std::max(x, 1), frame.width - 2),
                                                 std::min(std::max(y, 1), frame.height - 2));
            // Only ever down: base level that rose with the land would leave nothing to erode.
            const float moved_m = std::min(after_m[inner] - before_m[inner], 0.0F);
            after_m(x, y) = std::max(after_m(x, y) + moved_m, std::min(after_m(x, y), 0.01F));
        }
    }
}

/// Wears a file's land down further. Its sea floor stays as it is.
void erode_further(const Context& ctx, const Manifest& manifest, Geology& geology, RunLog& log) {
    StageRecord& stage = log.begin("fluvial");
    const Frame& frame = geology.frame;
    const auto sea_level_m = static_cast<float>(geology.sea_level_m);
    Landscape landscape{make_grid(ctx, frame, [&](int x, int y) {
        return geology.land(x, y) != 0 ? geology.height_m(x, y) - sea_level_m : 0.0F;
    })};

    // In spells, between which the edge catches up.
    FluvialParams params = solver_params(manifest, frame);
    const int steps = params.steps;
    const int spells = std::min(steps, 16);
    Context quiet = ctx;
    quiet.on_progress = nullptr;
    for (int spell = 0; spell < spells; ++spell) {
        params.steps = steps * (spell + 1) / spells - steps * spell / spells;
        const auto forcing = with_rain(
            quiet, manifest, frame, params,
            make_existing_ground(frame, landscape.height_m, geology.land, manifest.source.uplift_mm_yr));
        Landscape worn = erode(quiet, frame, *forcing, params, Seed(manifest.seed));
        follow_at_edge(frame, geology.land, landscape.height_m, worn.height_m);
        if (!landscape.fill_m.empty()) {
            parallel_cells(ctx, frame, [&](std::size_t i) { worn.fill_m[i] += landscape.fill_m[i]; });
        }
        stage.cell_steps += worn.cell_steps;
        landscape = std::move(worn);
        ctx.progress((spell + 1.0) / spells);
    }
    parallel_cells(ctx, frame, [&](std::size_t i) {
        if (geology.land[i] != 0) geology.height_m[i] = landscape.height_m[i] + sea_level_m;
    });
    keep_fields(ctx, manifest.fluvial.k, landscape, geology);
}

}  // namespace

void add_alluvium(const Context& ctx, const Manifest& manifest, const Frame& frame, Landscape& landscape) {
    Grid<float> thickness_m = lay_alluvium(ctx, frame, manifest.alluvium, Seed(manifest.seed), landscape);
    if (thickness_m.empty()) return;
    if (!landscape.fill_m.empty()) {
        parallel_cells(ctx, frame, [&](std::size_t i) { thickness_m[i] += landscape.fill_m[i]; });
    }
    landscape.fill_m = std::move(thickness_m);
}

Geology make_place(const Context& ctx, Manifest& manifest, const Frame& frame, RunLog& log) {
    Surroundings round = visit_globe(ctx, manifest, frame, log);
    log.begin("forcing");
    Locality place(ctx, frame, std::move(round), manifest.tectonics.lithology, manifest.fluvial,
                   seed_of_place(manifest));
    Landscape landscape;
    if (manifest.erodes()) {
        StageRecord& stage = log.begin("fluvial");
        if (manifest.has_climate) place.add_rain(ctx, settle(manifest.climate));
        landscape = place.solve(ctx);
        stage.cell_steps = landscape.cell_steps;
        Manifest laid = manifest;
        if (!place.has_sea()) laid.alluvium.sea_rise_m = 0;
        add_alluvium(ctx, laid, place.padded(), landscape);
    } else {
        landscape = place.sketch(ctx);
    }
    place.crop(ctx, landscape);
    return settle_in_sea(ctx, manifest, frame, place, std::move(landscape), log);
}

Geology make_geology(const Context& ctx, const Manifest& manifest, const Frame& frame, RunLog& log) {
    if (manifest.source.kind != "file") return raise_ground(ctx, manifest, frame, log);

    log.begin("source");
    Geology geology = read_source_file(ctx, manifest, frame, log);
    if (manifest.erodes()) erode_further(ctx, manifest, geology, log);
    return geology;
}

}  // namespace thalweg
