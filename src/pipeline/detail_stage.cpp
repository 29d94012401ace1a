#include "pipeline/detail_stage.hpp"

#include "paint/overlay.hpp"
#include "pipeline/class_rules.hpp"
#include "pipeline/load_painting.hpp"
#include "runtime/recipe.hpp"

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
            .moisture = geology.field("moisture"),
            .waters = &waters,
            .classes = geology.classes.empty() ? nullptr : &geology.classes,
            .usual_erodibility = manifest.fluvial.k,
            .spawn_pad = spawn_pad};
}

bool detail_reads_field(const std::string& name) {
    return name == "sediment" || name == "erodibility" || name == "drainage_area" || name == "moisture";
}

DetailMode detail_mode(const Manifest& manifest) {
    return manifest.adds_detail() ? DetailMode::full : DetailMode::untouched;
}

decltype(MapSettings::marks) read_marks(const Context& ctx, const Manifest& manifest, const Frame& geology,
                                        const Frame& frame) {
    if (!manifest.painted() || manifest.planet.overlay.empty()) return {};
    const auto marks = std::make_shared<const Grid<std::uint8_t>>(
        classify_marks(ctx, load_painting(ctx, manifest.planet.overlay).pixels, manifest.marks).marks);
    return [=](const SampleWindow& window) {
        return sample_marks(
            *marks, geology,
            {window.width, window.height, frame.cell_m, false, frame.x_m(window.x), frame.y_m(window.y)});
    };
}

HeightTally run_detail_stage(const Context& ctx, const World& world, std::uint64_t identity,
                             const StagedFolder& folder, const std::function<void()>& alongside,
                             StageRecord& record) {
    const Manifest& manifest = world.manifest;
    const Frame& frame = world.final_grid;
    const Seed seed(manifest.seed);
    const DetailRules rules = detail_rules(manifest);
    std::shared_ptr<const Detailer> detailer;
    const MapStream stream(
        {.frame = frame,
         .elevation_m = world.statistics.extent.elevation_m,
         .layer_prefix = "layers/",
         .marks = read_marks(ctx, manifest, world.geology.frame, frame),
         .identity = identity},
        Surface(frame, world.geology.sea_level_m, manifest.layers, seed, rules.layer_groups),
        [&](const SampleWindow& /*window*/) {
            // Not sooner, so that it is made while the other files are written.
            if (!detailer) {
                detailer = std::make_shared<const Detailer>(
                    detail_source(manifest, world.geology, world.waters, world.spawn_pad), frame,
                    rules.params, seed, detail_mode(manifest), rules.classes);
            }
            return detailer;
        });

    Cutout whole{.window = {0, 0, frame.width, frame.height}, .runtime_file = folder.file(kHeightsFile)};
    for (const std::string& name : stream.names()) whole.files.push_back(folder.file(name + ".png"));
    const HeightTally tally = stream.write(ctx, whole.window, {whole}, ctx.threads(), alongside);
    record.parts = stream.thread_seconds();
    return tally;
}

}  // namespace thalweg
