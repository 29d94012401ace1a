// Heights, layers and outlines for a GIS.
#include <fmt/core.h>

#include <cmath>

#include "core/parallel.hpp"
#include "export/names.hpp"
#include "export/targets.hpp"
#include "store/cloud_geotiff.hpp"
#include "store/geojson.hpp"

namespace thalweg {
namespace {

/// Pixels stay square, as many GIS tools demand, so the shorter side may stop up to a cell short.
Frame frame_of_size(const Frame& own, std::optional<int> size) {
    const int own_cells = std::max(own.width, own.height) - 1;
    if (!size || *size - 1 == own_cells) return own;
    const auto samples = [&](int own_samples) {
        return static_cast<int>(std::int64_t{own_samples - 1} * (*size - 1) / own_cells) + 1;
    };
    return {samples(own.width), samples(own.height), own.cell_m * own_cells / (*size - 1)};
}

std::string system_words(const Georeference& place) {
    if (place.epsg != 0) return fmt::format("EPSG:{}", place.epsg);
    return place.wkt.empty() ? "A local grid in metres, which lies on no map and cannot be reprojected"
                             : "The source's, in metres. It has no EPSG code, and each file describes it";
}

std::string import_page(const ExportFacts& facts, const Frame& frame,
                        const std::vector<std::string>& layer_files) {
    const Georeference& place = facts.place;
    std::string page = fmt::format(R"(# {} in a GIS

Open `height.tif` and the `.geojson` files as layers. They line up, and there is nothing to type.

| Setting | Value |
|---|---|
| Coordinate system | {} |
| Size | {} x {} pixels of {:.9g} m |
| Centre of the north-west pixel | {:.2f} east, {:.2f} north |
| Heights | Metres, as 32-bit floats, with no voids. The Z factor is 1 |
| Sea level | {} m |

| File | Holds |
|---|---|
| `height.tif` | The ground and the sea floor, cloud-optimised, with overviews |
| `rivers.geojson` | Lines that run downstream. Z is the bed's height |
| `lakes.geojson` | Polygons, with the water's `level_m` |
| `build_zones.geojson` | Flat, dry ground |
)",
                                   markdown_code(facts.level), system_words(place), frame.width, frame.height,
                                   frame.cell_m, place.easting_m, place.northing_m, facts.sea_level_m);
    for (std::size_t i = 0; i < layer_files.size(); ++i)
        page += fmt::format("| `{}` | The layer {} |\n", layer_files[i], markdown_cell(facts.layers[i]));
    return page + "\nLayers run from 0 to 255, and sum to 255 at each pixel.\n";
}

void write_rasters(const Context& ctx, const ExportSource& source, const Frame& frame,
                   const std::vector<std::string>& layer_files, const StagedFolder& folder) {
    const Georeference& place = source.facts().place;
    CloudGeotiffWriter<float> heights(folder.file("height.tif"), frame, place);
    std::vector<CloudGeotiffWriter<std::uint8_t>> layers;
    layers.reserve(layer_files.size());
    for (const std::string& file : layer_files) layers.emplace_back(folder.file(file), frame, place);
    const int files = static_cast<int>(layers.size()) + 1;
    source.stream(ctx, ExportGrid::of(frame), true, [&](const GroundBand& band) {
        parallel_for(ctx, files, [&](int file) {
            if (file == 0) return heights.write_rows(ctx, band.height_m);
            layers[file - 1].write_rows(ctx, band.layers[file - 1]);
        });
    });
    parallel_for(ctx, files, [&](int file) { file == 0 ? heights.finish() : layers[file - 1].finish(); });
}

}  // namespace

ExportResult export_geotiff(const Context& ctx, const ExportSource& source, const ExportOptions& options,
                            const StagedFolder& folder) {
    const ExportFacts& facts = source.facts();
    const Frame frame = frame_of_size(facts.frame, options.size);
    std::vector<std::string> layer_files;
    for (const std::string& stem : layer_stems(facts.layers))
        layer_files.push_back("layers/" + stem + ".tif");

    const ExportVectors vectors = source.vectors();
    write_waters(folder.file(kRiversFile), folder.file(kLakesFile), facts.place, vectors.waters);
    write_build_zones(folder.file(kBuildZonesFile), facts.place, vectors.build_zones);
    const std::vector<Instance> instances = source.instances(ctx);
    if (!instances.empty()) write_instance_csv(ctx, folder.file("scatter.csv"), facts.place, instances);
    write_rasters(ctx, source, frame, layer_files, folder);

    ExportResult result;
    if (frame != facts.frame) {
        result.notes.push_back(fmt::format(
            "Resampled from {} x {} samples {:.6g} m apart to {} x {}, {:.6g} m apart.", facts.frame.width,
            facts.frame.height, facts.frame.cell_m, frame.width, frame.height, frame.cell_m));
    }
    result.figures = Json::object({{"width", frame.width},
                                   {"height", frame.height},
                                   {"cell_m", frame.cell_m},
                                   {"crs", crs_name(facts.place)},
                                   {"easting_m", facts.place.easting_m},
                                   {"northing_m", facts.place.northing_m},
                                   {"layer_files", layer_files}});
    folder.write(
        "IMPORT.md",
        import_page(facts, frame, layer_files) +
            describe_instances(
                instances,
                "Add `scatter.csv` as points, from its columns X, Y and Z, in the same coordinate system.",
                result));
    return result;
}

}  // namespace thalweg
