#include "pipeline/detail_stage.hpp"

namespace thalweg {

DetailSource detail_source(const Manifest& manifest, const Geology& geology, const Waters& waters,
                           const std::optional<SpawnPad>& spawn_pad) {
    return {.frame = geology.frame,
            .sea_level_m = geology.sea_level_m,
            .height_m = &geology.height_m,
            .land = &geology.land,
            .sediment_m = geology.field("sediment"),
            .erodibility = geology.field("erodibility"),
            .drainage_area_m2 = geology.field("drainage_area"),
            .waters = &waters,
            .usual_erodibility = manifest.fluvial.k,
            .spawn_pad = spawn_pad};
}

bool detail_reads_field(const std::string& name) {
    return name == "sediment" || name == "erodibility" || name == "drainage_area";
}

DetailMode detail_mode(const Manifest& manifest) {
    return manifest.adds_detail() ? DetailMode::full : DetailMode::untouched;
}

HeightTally run_detail_stage(const Context& ctx, const World& world, const StagedFolder& folder,
                             const std::function<void()>& alongside, StageRecord& record) {
    const Manifest& manifest = world.manifest;
    const Frame& frame = world.final_grid;
    const Seed seed(manifest.seed);
    auto detailer = std::make_shared<const Detailer>(
        detail_source(manifest, world.geology, world.waters, world.spawn_pad), frame, manifest.detail, seed,
        detail_mode(manifest));
    const MapStream stream(
        {.frame = frame, .elevation_m = world.statistics.extent.elevation_m, .layer_prefix = "layers/"},
        Surface(frame, world.geology.sea_level_m, manifest.layers, seed),
        [&](const SampleWindow& /*window*/) { return detailer; });

    Cutout whole{{0, 0, frame.width, frame.height}};
    for (const std::string& name : stream.names()) whole.files.push_back(folder.file(name + ".png"));
    const HeightTally tally = stream.write(ctx, whole.window, {whole}, ctx.threads(), alongside);
    record.parts = stream.thread_seconds();
    return tally;
}

}  // namespace thalweg
