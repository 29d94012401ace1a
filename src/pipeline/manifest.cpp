#include "pipeline/manifest.hpp"

#include "climate/local_rain.hpp"

namespace thalweg {
namespace {

constexpr double kLargestSide = (1 << 20) + 1;
constexpr double kGreatestHeightM = 1e5;
/// Real mountains are higher than an island's.
constexpr double kEarthSnowLineM = 2800;

void declare(const ParamGroup& group, SourceParams& params) {
    group.add("kind", &params.kind,
              {.help = "Where the ground comes from: moving plates, an elevation file, the painting of a "
                       "planet block, a place on the globe of a globe block, or the uniformly rising block "
                       "that solvers are compared on.",
               .choices = {"plates", "file", "painting", "globe", "block"}});
    group.add("path", &params.path, {.help = "The elevation file, relative to the manifest."});
    group.add("elevation_m", &params.elevation_m,
              {"m", -kGreatestHeightM, kGreatestHeightM,
               "The heights of black and white in a bare image. Integer samples need it."});
    group.add("flip", &params.flip, {.help = "Mirrors the file north to south."});
    group.add("flip_x", &params.flip_x, {.help = "Mirrors the file west to east."});
    group.add("smoothing", &params.smoothing, {"px", 0, 1000, "Blurs the file, to hide steps and noise."});
    group.add("height_unit", &params.height_unit,
              {.help = "The unit of a georeferenced file's heights, where it is missing or wrong.",
               .choices = {"auto", "m", "ft", "us-ft", "dm", "cm"}});
    group.add(
        "voids", &params.voids,
        {.help = "\"fill\" bridges every gap in the file, \"sea\" floods those that reach its edge, and "
                 "\"auto\" floods those with a low shore.",
         .choices = {"auto", "fill", "sea"}});
    group.add("erode_yr", &params.erode_yr,
              {"yr", 0, 1e9, "Erodes the file for this long. 0 keeps its heights."});
    group.add("uplift_mm_yr", &params.uplift_mm_yr,
              {"mm/yr", 0, 20, "Uniform uplift of a block, or of a file while it erodes."});
    group.add("coast", &params.coast, {.help = "Gives a file a new sea floor, cliffs and beaches."});
    group.add(
        "detail", &params.detail,
        {.help = "Gives a file roughness, gullies, scree and river beds, on a grid that is 4 times as fine "
                 "unless pipeline.geology_factor is set."});
    group.add("latitude_deg", &params.latitude_deg,
              {"degrees", -90, 90,
               "North of the globe's equator, to the world's centre. \"auto\" picks a mountain coast."});
    group.add("longitude_deg", &params.longitude_deg, {"degrees", -360, 360, "East on the globe, likewise."});
    group.add("extent_km", &params.extent_km,
              {"km", 2, 2000,
               "The side of that world. It sets quad_cm, or vertices_per_side if only quad_cm is given. "
               "\"auto\" keeps both."});
}

/// Other sources ignore these. Storing them would change the fingerprints of their checkpoints.
bool came_with_editions(std::string_view key) {
    return key == "edition" || key == "pipeline.continent.drowned" ||
           key.starts_with("pipeline.hillslopes.") || key == "pipeline.volcanoes.style" ||
           key == "pipeline.plateau.style";
}

}  // namespace

std::vector<Param> declare(Manifest& manifest) {
    std::vector<Param> params;
    const ParamGroup root(params);
    root.add("seed", &manifest.seed, {.help = "Chooses the world. The same seed gives the same bits."});
    root.add(
        "edition", &manifest.edition,
        {"", 1, kLatestEdition,
         "Which defaults and presets a world of plates starts from. 1 makes the ground of version 0.1.0."});
    root.add("vertices_per_side", &manifest.vertices_per_side,
             {"", kLeastSide, kLargestSide, "Samples along the canvas's side."});
    root.add("quad_cm", &manifest.quad_cm, {"cm", 1, 1e6, "Distance between the final grid's samples."});
    root.add(
        "size", &manifest.size,
        {"", 0, kLargestSide,
         "Covers the same ground with this many samples a side, 65 or more; 0 is full size. It counts the "
         "final grid, or the geology grid of a run that stops before the detail stage."});
    root.add("stage", &manifest.stage,
             {.help = "The last stage to run. \"detail\" is the last of all.",
              .choices = {"forcing", "fluvial", "coast", "detail", "all"}});
    root.add("elevation_m", &manifest.elevation_m,
             {"m", -kGreatestHeightM, kGreatestHeightM,
              "The heights that 16-bit samples span. \"auto\" fits them to the world."});
    root.add("sea_level_m", &manifest.sea_level_m, {"m", -2e4, 2e4, "Height of the sea's surface."});
    root.add("level", &manifest.level, {.help = "The level's name, kept for an engine's import."});
    root.add("streaming_grid_components", &manifest.streaming_grid_components,
             {"", 1, 64, "Components along a streaming cell's side, kept for an engine's import."});
    declare(root.group("source"), manifest.source);
    declare(root.group("planet"), manifest.planet);
    declare(root.group("globe"), manifest.globe);
    declare(root.group("climate"), manifest.climate);

    const ParamGroup pipeline = root.group("pipeline");
    pipeline.add("geology_factor", &manifest.geology_factor,
                 {"", 1, 64, "Final cells along one cell of the geology grid, on which erosion runs."});
    declare(pipeline, manifest.tectonics);
    const ParamGroup fluvial = pipeline.group("fluvial");
    declare(fluvial, manifest.fluvial);
    fluvial.add("fill_every", &manifest.fill_every,
                {"", 0, 1e6, "Accepted and needless: the solver makes no pits to fill."});
    declare(pipeline.group("alluvium"), manifest.alluvium);
    declare(pipeline.group("glaciers"), manifest.glaciers);
    declare(pipeline.group("coast"), manifest.coast);
    declare(pipeline.group("water"), manifest.water);
    declare(pipeline.group("build_zones"), manifest.build_zones);
    declare(root, manifest.detail);
    declare(root.group("layers"), manifest.layers);
    return params;
}

Manifest default_manifest(std::string_view source_kind, int edition) {
    Manifest manifest;
    manifest.source.kind = source_kind;
    if (source_kind == "plates") {
        manifest.edition = edition;
        if (edition == 1) manifest.tectonics = first_edition_tectonics();
        return manifest;
    }

    manifest.elevation_m.reset();
    manifest.glaciers.fjord_depth_m = 0;
    if (manifest.painted()) {
        manifest.fluvial.hillslope_area_m2 = 0;
        manifest.fluvial.grade = 0;
        manifest.alluvium.sea_rise_m = 0;
        manifest.alluvium.relief_m = 400;
        manifest.detail.spawn_pad_m = 0;
        return manifest;
    }
    if (manifest.on_globe()) {
        manifest.fluvial.grade = 0;
        manifest.alluvium.relief_m = 400;
        manifest.layers = default_layers(kEarthSnowLineM);
        return manifest;
    }
    manifest.fluvial.levels = 1;
    if (source_kind == "file") {
        manifest.geology_factor = 1;
        manifest.layers = default_layers(kEarthSnowLineM);
    } else if (source_kind == "block") {
        manifest.source.uplift_mm_yr = 0.25;
        manifest.fluvial.receivers = 1;
        manifest.fluvial.hillslope_area_m2 = 0;
        manifest.fluvial.deposition = 0;
        manifest.fluvial.max_slope_deg = 90;
    }
    return manifest;
}

void set_climate(Manifest& manifest, const LocalClimate& climate) {
    manifest.has_climate = true;
    manifest.climate = climate;
    manifest.layers = climate_layers(std::round(settle(climate).snow_line_m()));
}

Json resolved_settings(Manifest manifest) {
    std::vector<Param> params = declare(manifest);
    const char* other_width = manifest.planet.width_km > 0 ? "planet.circumference_km" : "planet.width_km";
    std::erase_if(params, [&](const Param& param) {
        const bool of_globe = param.key.starts_with("globe.") || param.key == "source.latitude_deg" ||
                              param.key == "source.longitude_deg" || param.key == "source.extent_km";
        return (of_globe && !manifest.on_globe()) ||
               (manifest.source.kind != "plates" && came_with_editions(param.key)) ||
               param.key == "pipeline.fluvial.fill_every" || param.key == other_width ||
               (!manifest.painted() && param.key.starts_with("planet.")) ||
               (!manifest.has_climate && param.key.starts_with("climate."));
    });
    return values_of(params);
}

std::array<PlanetFile, 5> planet_files(PlanetParams& planet) {
    return {{{"template", planet.painting},
             {"legend", planet.legend},
             {"overlay", planet.overlay},
             {"overlay_legend", planet.overlay_legend},
             {"palette", planet.palette}}};
}

}  // namespace thalweg
