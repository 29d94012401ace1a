#include "pipeline/coast_stage.hpp"

#include "core/parallel.hpp"
#include "detail/coarse_talus.hpp"
#include "detail/spawn_pad.hpp"
#include "paint/craters.hpp"
#include "pipeline/add_coast.hpp"
#include "pipeline/climate_stage.hpp"
#include "pipeline/detail_stage.hpp"
#include "store/geojson.hpp"
#include "store/world_files.hpp"
#include "water/lakes.hpp"
#include "water/network.hpp"

namespace thalweg {
namespace {

bool has_craters(const Legend& legend) {
    return std::ranges::any_of(legend.classes,
                               [](const LegendClass& kind) { return kind.crater.has_value(); });
}

/// Stamps the craters, and returns the lakes on their floors.
std::vector<Lake> add_craters(const Context& ctx, const Manifest& manifest, Geology& geology) {
    std::vector<Lake> lakes;
    for (const CraterBasin& basin :
         stamp_craters(ctx, geology.frame, manifest.legend, geology.classes, geology.land,
                       geology.sea_level_m, Seed(manifest.seed)["craters"], geology.height_m)) {
        lakes.push_back(make_closed_lake(geology.frame, geology.sea_level_m, basin.runs, geology.height_m));
    }
    return lakes;
}

/// Where a lake's basin may sag. In a crater it could breach the rim.
Mask land_outside_craters(const Context& ctx, const Legend& legend, const Geology& geology) {
    return make_mask(ctx, geology.frame, [&](std::size_t i) {
        return geology.land[i] != 0 && !legend.classes[geology.classes[i]].crater;
    });
}

std::vector<Lake> add_lakes(const Context& ctx, const Manifest& manifest, Geology& geology,
                            Grid<float>& sediment_m) {
    if (manifest.source.kind == "file") {
        return find_lakes(ctx, geology.frame, manifest.water, geology.land, geology.height_m);
    }
    // A painted plain, or one on a globe, rises slowly without being a basin, so there only dams hold lakes.
    const Grid<float> none;
    const Grid<float>& uplift_mm_yr =
        manifest.painted() || manifest.on_globe() ? none : geology.fields.at("uplift");
    const auto lakes_on = [&](const Mask& land) {
        return make_lakes(ctx, geology.frame, manifest.water, Seed(manifest.seed), geology.sea_level_m, land,
                          uplift_mm_yr, sediment_m, geology.height_m);
    };
    if (!manifest.painted() || !has_craters(manifest.legend)) return lakes_on(geology.land);
    std::vector<Lake> lakes = add_craters(ctx, manifest, geology);
    for (Lake& lake : lakes_on(land_outside_craters(ctx, manifest.legend, geology)))
        lakes.push_back(std::move(lake));
    for (std::size_t i = 0; i < lakes.size(); ++i) lakes[i].id = static_cast<int>(i);
    return lakes;
}

}  // namespace

void run_coast_stage(const Context& ctx, World& world, RunLog& log) {
    const Manifest& manifest = world.manifest;
    Geology& geology = world.geology;
    const Frame& frame = geology.frame;
    Grid<float>& sediment_m = geology.fields["sediment"];
    const GlacierGround under_ice{frame, geology.sea_level_m, geology.height_m, geology.land, sediment_m};
    Grid<float> fjord_depth_m;
    if (manifest.glaciers.grade > 0) {
        log.begin("glaciers");
        Glaciation ice = carve_with_ice(ctx, under_ice, manifest.glaciers, Seed(manifest.seed)["glaciers"]);
        geology.fields["glaciation"] = std::move(ice.grade);
        fjord_depth_m = std::move(ice.fjord_depth_m);
    }
    if (manifest.adds_detail()) {
        log.begin("thermal");
        shed_coarse_talus(ctx, frame, manifest.detail.thermal, geology.land, geology.height_m);
    }

    if (manifest.shapes_coast()) {
        log.begin("coast");
        world.coast = add_coast(ctx, manifest, geology, sediment_m);
    }
    if (!fjord_depth_m.empty()) deepen_fjords(ctx, under_ice, std::exchange(fjord_depth_m, {}));
    log.begin("lakes");
    std::vector<Lake> lakes = add_lakes(ctx, manifest, geology, sediment_m);
    if (sediment_m.empty()) geology.fields.erase("sediment");

    log.begin("rivers");
    if (manifest.painted() && !manifest.runs_detail_stage()) {
        // Routing a planet takes the memory that these two give up.
        for (const char* name : {"sediment", "exposure"}) pack_field(ctx, name, geology);
    }
    world.waters = trace_rivers(ctx, frame, manifest.water, geology.sea_level_m, geology.land,
                                geology.height_m, std::move(lakes), &geology.fields["drainage_area"],
                                manifest.painted() ? &world.drainage : nullptr, runoff_of(geology));

    log.begin("build_zones");
    world.build_zones =
        find_build_zones(ctx, frame, manifest.build_zones, geology.height_m, geology.land, world.waters);
    if (manifest.adds_detail()) {
        world.spawn_pad = find_spawn_pad(ctx, detail_source(manifest, geology, world.waters, {}),
                                         manifest.detail.spawn_pad_m);
        if (!world.spawn_pad && manifest.detail.spawn_pad_m > 0 && !frame.wraps) {
            log.note(
                {"No dry, gentle ground is wide enough for a spawn pad, so there is none. Try a smaller "
                 "spawn_pad_m."});
        }
    }
}

void write_outlines(const World& world, const StagedFolder& folder) {
    const Georeference& place = world.geology.place;
    write_waters(folder.file(kRiversFile), folder.file(kLakesFile), place, world.waters);
    write_build_zones(folder.file(kBuildZonesFile), place, world.build_zones);
}

}  // namespace thalweg
