#include "pipeline/globe_folder.hpp"

#include <fmt/format.h>

#include "atlas/miniature.hpp"
#include "core/error.hpp"
#include "core/parallel.hpp"
#include "io/elevation.hpp"
#include "io/png.hpp"
#include "pipeline/file_source.hpp"
#include "pipeline/globe_source.hpp"
#include "pipeline/lenient_json.hpp"
#include "pipeline/text.hpp"
#include "render/canvas.hpp"
#include "render/globe_maps.hpp"
#include "store/geotiff.hpp"
#include "store/staged_folder.hpp"

namespace thalweg {
namespace {

namespace fs = std::filesystem;

constexpr int kGlobeFormatVersion = 1;
/// Pixels of ten minutes of arc, and of five.
constexpr int kUsualWidth = 2160;
constexpr int kFineWidth = 4320;

bool is_globe(const fs::path& folder) {
    try {
        const Json meta = read_lenient_json(folder / "meta.json");
        const Json* kind = meta.find("kind");
        return kind != nullptr && kind->text == "globe" && meta.find("format_version") != nullptr;
    } catch (const InputError&) {
        return false;
    }
}

constexpr FolderKind kGlobeFolder{"globe", "meta.json", is_globe};

bool is_given(const Manifest& manifest) {
    return manifest.source.kind == "file";
}

/// The keys that `thalweg globe` reads.
bool shapes_globe(const Manifest& manifest, std::string_view key) {
    if (key == "seed" || key == "source.kind") return true;
    if (!is_given(manifest)) return key.starts_with("globe.");
    constexpr auto kOfRelief = std::to_array<std::string_view>(
        {"source.path", "source.elevation_m", "source.flip", "source.flip_x", "source.height_unit",
         "sea_level_m", "globe.radius_km", "globe.climate", "globe.axial_tilt_deg", "globe.warming_c",
         "globe.rain", "globe.map_width"});
    return std::ranges::count(kOfRelief, key) > 0;
}

std::vector<std::string> idle_globe_settings(Manifest manifest) {
    Manifest defaults = default_manifest(manifest.source.kind);
    const std::vector<Param> usual = declare(defaults);
    std::vector<std::string> idle;
    for (const Param& param : declare(manifest)) {
        if (shapes_globe(manifest, param.key) || !manifest.places.contains(param.key)) continue;
        const auto same = std::ranges::find(usual, param.key, &Param::key);
        if (same == usual.end() || to_line(value_of(*same)) != to_line(value_of(param)))
            idle.push_back(param.key);
    }
    if (idle.empty()) return {};
    return {fmt::format("{} {} no effect on a globe{}.", abridge(fmt::format("{}", fmt::join(idle, ", "))),
                        idle.size() == 1 ? "has" : "have",
                        is_given(manifest) ? " whose relief is given" : "")};
}

Grid<float> read_given_relief(const Context& ctx, const Manifest& manifest, RunLog& log) {
    const SourceParams& source = manifest.source;
    Elevation file = read_planet_relief(ctx, source.path,
                                        {.elevation_m = source.elevation_m,
                                         .flip_y = source.flip,
                                         .flip_x = source.flip_x,
                                         .height_unit = source.height_unit,
                                         .sea_level_m = manifest.sea_level_m});
    log.note(file.notes);
    return std::move(file.height_m);
}

void write_classes(const Context& ctx, const StagedFolder& folder, const char* name,
                   const Grid<std::uint8_t>& classes) {
    write_png(ctx, folder.file(name), {classes.width(), classes.height(), PngFormat::grey8},
              std::as_bytes(std::span(classes.data(), classes.size())));
}

Json class_json(const MiniatureClass& kind) {
    const auto [r, g, b] = kind.colour;
    Json json = Json::object({{"name", kind.name}, {"color", fmt::format("#{:02x}{:02x}{:02x}", r, g, b)}});
    if (kind.kind == MiniatureClass::Kind::sea) {
        json.set("sea", true);
        json.set("depth_m", kind.height_m);
        return json;
    }
    json.set("peak_m", kind.height_m);
    json.set("slope_deg", kind.slope_deg);
    if (kind.kind == MiniatureClass::Kind::plain) json.set_path("massif.fraction", 0.3);
    if (kind.snow) json.set("snow", true);
    if (kind.dry) json.set("detail", Json::object({{"droplets_per_cell", 0.02}, {"strata_contrast", 0.8}}));
    return json;
}

void write_miniature(const Context& ctx, const MadeGlobe& made, const StagedFolder& folder) {
    const Miniature miniature = make_miniature(ctx, made.atlas);
    folder.write("painting.png", to_png(ctx, make_grid(ctx, made.atlas.frame(), [&](int x, int y) {
                                            return miniature.classes[miniature.painting(x, y)].colour;
                                        })));
    std::vector<std::string> lines;
    lines.reserve(miniature.classes.size());
    for (const MiniatureClass& kind : miniature.classes) lines.push_back("    " + to_line(class_json(kind)));
    folder.write(
        "legend.json",
        fmt::format("{{\n  \"_about\": \"What each colour of painting.png means. Peaks are 1/{:.0f} of "
                    "the planet's.\",\n  \"classes\": [\n{}\n  ]\n}}\n",
                    1 / miniature.height_scale, fmt::join(lines, ",\n")));
    const Json planet = Json::object({{"template", "painting.png"},
                                      {"legend", "legend.json"},
                                      {"circumference_km", kMiniatureKm},
                                      {"cell_m", 8}});
    folder.write("planet.json",
                 to_document(Json::object(
                     {{"_about", "The planet in miniature. Make it with: thalweg bake planet.json"},
                      {"seed", made.manifest.seed},
                      {"elevation_m", "auto"},
                      {"planet", planet}})));
}

void write_manifest(Manifest manifest, const StagedFolder& folder) {
    if (is_given(manifest)) {
        manifest.source.path = keep_source_file(manifest, folder);
    } else {
        manifest.source.kind = "globe";
    }
    std::vector<Param> params = declare(manifest);
    std::erase_if(params, [&](const Param& param) { return !shapes_globe(manifest, param.key); });
    folder.write("manifest.json", to_document(values_of(params)));
}

Caption caption_of(const MadeGlobe& made) {
    const Manifest& manifest = made.manifest;
    Caption caption{is_given(manifest) ? repair_utf8(fs::path(manifest.source.path).filename().string())
                                       : fmt::format("Globe of seed {}", manifest.seed),
                    {{"Radius", fmt::format("{} km", made.atlas.radius_km)}}};
    if (const auto& globe = made.atlas.globe) {
        caption.facts.emplace_back("Regions", fmt::format("{}, {:.3g} km across", globe->mesh.size(),
                                                          globe->mesh.spacing() * globe->radius_km));
        caption.facts.emplace_back("Plates", std::to_string(globe->plates.size()));
    }
    return caption;
}

double rounded(double value, double per_unit) {
    return std::round(value * per_unit) / per_unit + 0.0;
}

Json classes_json(std::span<const ClimateClass> classes, const std::vector<double>& shares) {
    Json list = Json::array();
    for (std::size_t i = 1; i < classes.size(); ++i) {
        list.items.push_back(
            Json::object({{"index", i}, {"code", classes[i].code}, {"land_share", rounded(shares[i], 1e5)}}));
    }
    return list;
}

}  // namespace

void check_globe_folder(const fs::path& folder) {
    const StagedFolder trial(folder, kGlobeFolder);
}

MadeGlobe make_atlas(const Context& ctx, const Manifest& manifest, RunLog& log) {
    const AtlasParams& params = manifest.globe;
    const bool given = is_given(manifest);
    int width = params.surface.regions > 1'500'000 ? kFineWidth : kUsualWidth;
    double file_bytes = 0;
    if (given) {
        const ElevationProbe probe =
            probe_planet_relief(manifest.source.path, {.elevation_m = manifest.source.elevation_m});
        width = std::clamp(probe.file_width / 2 * 2, kUsualWidth / 3, kFineWidth);
        file_bytes = static_cast<double>(probe.peak_bytes);
    }
    if (params.map_width != 0) width = params.map_width;
    const int height = Atlas::map_height(width);
    check_globe_memory(given ? 0 : params.surface.regions, 1.0 * width * height, file_bytes);
    log.note(idle_globe_settings(manifest));

    MadeGlobe made{manifest, {params.surface.radius_km}};
    Atlas& atlas = made.atlas;
    if (given) {
        log.begin("source");
        const Grid<float> relief_m = read_given_relief(ctx, manifest, log);
        atlas.elevation_m = resize_map(ctx, relief_m, width, height);
        if (params.has_climate) {
            log.begin("climate");
            atlas.climate = make_planet_climate(ctx, relief_m, 1000 * atlas.radius_km, params.climate);
        }
    } else {
        log.begin("globe");
        const Globe& globe = atlas.globe.emplace(make_globe(ctx, Seed(manifest.seed), params.surface));
        if (params.has_climate) {
            log.begin("climate");
            atlas.climate = climate_of(ctx, globe, params.climate);
        }
        log.begin("maps");
        atlas.elevation_m = rasterise(ctx, globe.mesh, globe.elevation_m, width, height);
        made.places = find_places(ctx, globe);
    }
    if (atlas.climate) {
        log.begin("classes");
        atlas.climate_maps = map_climate(ctx, *atlas.climate, atlas.elevation_m);
    }
    log.begin("statistics");
    made.figures = measure_atlas(ctx, atlas);
    log.end();
    if (given && (made.figures.land_share == 0 || made.figures.land_share == 1)) {
        log.note({fmt::format("The relief is all {}. Check --source-elevation, or set sea_level_m.",
                              made.figures.land_share == 0 ? "sea" : "land")});
    }
    return made;
}

void store_globe(const Context& ctx, const MadeGlobe& made, const fs::path& folder, RunLog& log) {
    log.begin("output");
    const Atlas& atlas = made.atlas;
    StagedFolder staged(folder, kGlobeFolder);
    const Context silent{ctx.executor, ctx.simd};
    // Each job has serial stretches, which the other fills.
    parallel_for(ctx, 2, [&](int job) {
        if (job == 0) {
            draw_atlas(ctx, atlas, made.figures, made.places, caption_of(made), Seed(made.manifest.seed),
                       [&](const std::string& name, std::string_view bytes) { staged.write(name, bytes); });
            return;
        }
        write_globe_geotiff(silent, staged.file("elevation.tif"), 1000 * atlas.radius_km, atlas.elevation_m);
        if (atlas.climate) {
            write_classes(silent, staged, "koppen.png", atlas.climate_maps.koppen);
            write_classes(silent, staged, "biomes.png", atlas.climate_maps.biome);
        }
        write_miniature(silent, made, staged);
        write_manifest(made.manifest, staged);
    });
    staged.write("meta.json", to_document(globe_meta(made)));
    log.end();
    staged.write("run.json", to_document(globe_run_record(ctx, log)));
    ctx.progress(1.0);  // The last chance to cancel.
    log.note(staged.commit());
}

Json globe_meta(const MadeGlobe& made) {
    const Atlas& atlas = made.atlas;
    const AtlasFigures& figures = made.figures;
    Json meta = Json::object({{"format_version", kGlobeFormatVersion},
                              {"kind", "globe"},
                              {"seed", made.manifest.seed},
                              {"radius_km", atlas.radius_km},
                              {"regions", atlas.globe ? Json(atlas.globe->mesh.size()) : Json()},
                              {"plates", atlas.globe ? Json(atlas.globe->plates.size()) : Json()},
                              {"width", atlas.elevation_m.width()},
                              {"height", atlas.elevation_m.height()},
                              {"elevation_m", Range<double>{std::floor(figures.elevation_m.lo),
                                                            std::ceil(figures.elevation_m.hi) + 0.0}},
                              {"land_share", rounded(figures.land_share, 1e5)},
                              {"mean_land_m", rounded(figures.mean_land_m, 10)},
                              {"mean_sea_m", rounded(figures.mean_sea_m, 10)}});
    std::vector<double> shares = figures.height_shares;
    for (double& share : shares) share = rounded(share, 1e5);
    meta.set("heights",
             Json::object(
                 {{"from_m", AtlasFigures::kLowestM}, {"step_m", AtlasFigures::kStepM}, {"shares", shares}}));
    Json climate;
    if (atlas.climate) {
        climate = Json::object({{"mean_temperature_c", rounded(figures.mean_temperature_c, 100)},
                                {"land_rain_mm_yr", rounded(figures.land_rain_mm_yr, 10)},
                                {"koppen", classes_json(koppen_classes(), figures.koppen_shares)},
                                {"biomes", classes_json(biomes(), figures.biome_shares)}});
    }
    meta.set("climate", std::move(climate));
    Json& places = meta.set("places", Json::array());
    for (const GlobePlace& place : made.places) {
        places.items.push_back(Json::object({{"name", place.name},
                                             {"latitude_deg", place.latitude_deg},
                                             {"longitude_deg", place.longitude_deg},
                                             {"height_m", place.height_m},
                                             {"extent_km", place.extent_km}}));
    }
    return meta;
}

double compute_seconds(const RunLog& log) {
    double seconds = 0;
    for (const StageRecord& stage : log.stages()) {
        if (stage.name == "globe" || stage.name == "climate" || stage.name == "classes")
            seconds += stage.seconds;
    }
    return rounded(seconds, 1e6);
}

Json globe_run_record(const Context& ctx, const RunLog& log) {
    Json record = Json::object({{"compute_seconds", compute_seconds(log)}});
    for (const Json& member : run_record(ctx, log).items) record.set(member.key, member);
    return record;
}

}  // namespace thalweg
