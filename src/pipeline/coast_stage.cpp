#include "pipeline/coast_stage.hpp"

#include "detail/coarse_talus.hpp"
#include "detail/spawn_pad.hpp"
#include "pipeline/add_coast.hpp"
#include "pipeline/detail_stage.hpp"
#include "store/geojson.hpp"
#include "water/lakes.hpp"
#include "water/network.hpp"

namespace thalweg {
namespace {

std::vector<Lake> add_lakes(const Context& ctx, const Manifest& manifest, Geology& geology,
                            Grid<float>& sediment_m) {
    if (manifest.source.kind == "file") {
        return find_lakes(ctx, geology.frame, manifest.water, geology.land, geology.height_m);
    }
    return make_lakes(ctx, geology.frame, manifest.water, Seed(manifest.seed), geology.sea_level_m,
                      geology.land, geology.fields.at("uplift"), sediment_m, geology.height_m);
}

}  // namespace

void run_coast_stage(const Context& ctx, World& world, RunLog& log) {
    const Manifest& manifest = world.manifest;
    Geology& geology = world.geology;
    const Frame& frame = geology.frame;
    if (manifest.adds_detail()) {
        log.begin("thermal");
        shed_coarse_talus(ctx, frame, manifest.detail.thermal, geology.land, geology.height_m);
    }

    Grid<float>& sediment_m = geology.fields["sediment"];
    if (manifest.shapes_coast()) {
        log.begin("coast");
        world.coast = add_coast(ctx, manifest, geology, sediment_m);
    }
    log.begin("lakes");
    std::vector<Lake> lakes = add_lakes(ctx, manifest, geology, sediment_m);
    if (sediment_m.empty()) geology.fields.erase("sediment");

    log.begin("rivers");
    world.waters = trace_rivers(ctx, frame, manifest.water, geology.sea_level_m, geology.land,
                                geology.height_m, std::move(lakes), &geology.fields["drainage_area"]);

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
    std::vector<PolygonFeature> features;
    for (const BuildZone& zone : world.build_zones) {
        features.push_back({zone.outline,
                            {{"id", static_cast<double>(features.size())},
                             {"area_m2", zone.area_m2},
                             {"mean_slope_deg", zone.mean_slope_deg, 2},
                             {"mean_height_m", zone.mean_height_m, 2}}});
    }
    write_polygons(folder.file("build_zones.geojson"), place, features);
}

}  // namespace thalweg
