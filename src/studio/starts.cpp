#include "studio/starts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "core/error.hpp"
#include "core/filters.hpp"
#include "core/parallel.hpp"
#include "core/resample.hpp"
#include "io/elevation.hpp"
#include "io/png.hpp"
#include "io/reading.hpp"
#include "pipeline/describe_manifest.hpp"
#include "pipeline/draft_files.hpp"
#include "pipeline/draft_painting.hpp"
#include "pipeline/file_source.hpp"
#include "pipeline/globe_folder.hpp"
#include "pipeline/layout.hpp"
#include "pipeline/lenient_json.hpp"
#include "pipeline/load_legend.hpp"
#include "pipeline/load_manifest.hpp"
#include "pipeline/load_painting.hpp"
#include "pipeline/text.hpp"
#include "store/file_batch.hpp"
#include "store/flush.hpp"
#include "store/output_file.hpp"
#include "studio/project.hpp"

namespace thalweg::studio {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kLongestName = 120;
/// A round brush leaves smoother shores than a traced map has.
constexpr double kBrushJitterPx = 4;
/// For black and white in a bare image, until the user says otherwise.
constexpr Range<double> kBareElevationM{0, 1000};

constexpr const char* kFirstLegend =
    R"(// What each colour of the painting means. A sea says how deep it is; land says how high and how steep.
{
  "classes": [
    { "name": "ocean", "color": "#2f5f9e", "sea": true, "depth_m": 160 },
    { "name": "shelf", "color": "#8cc4dc", "sea": true, "depth_m": 25 },
    { "name": "plain", "color": "#a3c96e", "peak_m": 120, "slope_deg": 6, "massif": { "fraction": 0.2 } },
    { "name": "hills", "color": "#4c8a4a", "peak_m": 300, "slope_deg": 14, "coastal_plain_km": 0.4 },
    { "name": "mountains", "color": "#8f6444", "peak_m": 700, "slope_deg": 27 },
    { "name": "high peaks", "color": "#b9b0a8", "peak_m": 1300, "slope_deg": 31 },
    { "name": "desert", "color": "#ecd894", "peak_m": 90, "slope_deg": 4,
      "detail": { "droplets_per_cell": 0.01, "strata_contrast": 0.9 } },
    { "name": "ice", "color": "#f4f8fb", "peak_m": 300, "slope_deg": 4, "lithology_mix": 0, "snow": true },
    { "name": "crater", "color": "#8a4a8c", "uplift_mm_yr": 0.02, "crater": { "rim_m": 110, "floor_m": 10 } }
  ]
}
)";

/// Its first classes.
enum FirstClass : std::uint8_t { kOcean, kShelf, kPlain, kHills, kMountains, kHighPeaks };

constexpr const char* kFirstMarks =
    R"(// What each colour of the overlay means. Marks come out in overlay.json, and as a raster beside each tile.
{
  "marks": [
    { "name": "road", "color": "#202020", "kind": "path" },
    { "name": "town", "color": "#e03020", "kind": "area" },
    { "name": "forest", "color": "#14602a", "kind": "area" },
    // The shore under this one stays as it was painted.
    { "name": "harbour", "color": "#ff00ff", "kind": "area", "coast_jitter": 0 }
  ]
}
)";

void check_name(const std::string& name, const char* what) {
    const auto is_barred = [](unsigned char letter) {
        return letter < ' ' || letter == '/' || letter == '\\';
    };
    if (name.empty() || name.size() > kLongestName || name.front() == '.' || repair_utf8(name) != name ||
        std::ranges::any_of(name, is_barred)) {
        throw InputError(
            fmt::format("\"{}\" cannot name a {}. Use 1 to {} letters, with no slash, and no dot first.",
                        abridge(repair_utf8(name)), what, kLongestName));
    }
}

/// `sources` names files as the manifest will: in `folder`.
Manifest write_manifest(const fs::path& folder, ManifestSources sources) {
    sources.file = folder / "manifest.json";
    if (sources.document.kind == Json::Kind::null) sources.document = Json::object();
    Manifest manifest = load_manifest(sources);
    Manifest written = manifest;
    written.source.path = fs::path(written.source.path).filename();
    for (const PlanetFile& file : planet_files(written.planet)) file.path = fs::path(file.path).filename();
    // The manifest makes the folder a project, so it appears only once all that it names is on the disk.
    detail::with_lock(folder, [&] { flush_all(std::vector<fs::path>(fs::directory_iterator(folder), {})); });
    FileBatch batch(folder);
    batch.add(sources.file, commented_manifest(std::move(written)));
    batch.commit();
    return manifest;
}

void write_painted(const fs::path& folder, Json planet, const std::string& painting,
                   std::vector<Assignment> assignments = {}) {
    write_file(folder / "overlay-legend.json", kFirstMarks);
    planet.set("template", painting);
    planet.set("legend", "legend.json");
    planet.set("overlay_legend", "overlay-legend.json");
    write_manifest(folder,
                   {.document = Json::object({{"planet", planet}}), .assignments = std::move(assignments)});
}

/// `classes` counts in the first legend.
void write_canvas(const Context& ctx, const fs::path& folder, const Grid<std::uint8_t>& classes,
                  double width_km, bool wraps, std::vector<Assignment> assignments = {}) {
    const std::vector<Colour> colours =
        class_colours(read_legend(parse_lenient_json(kFirstLegend, {}), "legend"));
    const Grid<Colour> pixels = make_grid(ctx, {classes.width(), classes.height()},
                                          [&](int x, int y) { return colours[classes(x, y)]; });
    write_png(ctx, folder / "map.png", {pixels.width(), pixels.height(), PngFormat::rgb8},
              std::as_bytes(std::span(pixels.data(), pixels.size())));
    write_file(folder / "legend.json", kFirstLegend);
    write_painted(folder,
                  Json::object({{wraps ? "circumference_km" : "width_km", width_km},
                                {"coast_jitter_px", kBrushJitterPx},
                                {"massif_wavelength_km", std::clamp(std::round(width_km / 5), 1.0, 7.0)}}),
                  "map.png", std::move(assignments));
}

/// By the height of the ground round each place, since a class covers both ridges and the valleys between.
Grid<std::uint8_t> trace_classes(const Context& ctx, const Geology& geology) {
    constexpr int kSidePx = 1024;
    constexpr double kNeighbourhoodM = 220;
    constexpr float kShelfDepthM = 35;
    constexpr std::array kLeastMeanM{55.0F, 190.0F, 520.0F};
    const Frame& frame = geology.frame;
    const double pixel_m = frame.extent_x_m() / kSidePx;
    const Frame canvas{kSidePx, kSidePx, pixel_m, false, pixel_m / 2, pixel_m / 2};
    const auto on_canvas = [&](const Grid<float>& values, double blur_m) {
        return resample(ctx, frame, gaussian_blur(ctx, frame, values, blur_m), canvas, Interpolation::linear);
    };
    const Grid<float> land =
        on_canvas(make_grid(ctx, frame, [&](int x, int y) { return geology.land(x, y) != 0 ? 1.0F : 0.0F; }),
                  frame.cell_m);
    const Grid<float> mean_m = on_canvas(geology.height_m, kNeighbourhoodM);
    return make_grid(ctx, canvas, [&](int x, int y) -> std::uint8_t {
        const float above_sea_m = mean_m(x, y) - static_cast<float>(geology.sea_level_m);
        if (land(x, y) < 0.5F) return above_sea_m > -kShelfDepthM ? kShelf : kOcean;
        return kPlain +
               std::ranges::count_if(kLeastMeanM, [&](float least_m) { return above_sea_m > least_m; });
    });
}

/// Heights are grey, with many levels in use. A land mask is grey too, but has two, and a fringe.
bool shows_heights(const Context& ctx, const fs::path& file) {
    if (!is_picture(file)) return true;
    Painting painting;
    try {
        painting = load_painting(ctx, file);
    } catch (const InputError&) {
        // Of the formats of paintings, TIFF alone can hold what only an elevation file may.
        if (!is_tiff(read_signature(file, "file", 4))) throw;
        return true;
    }
    std::array<std::size_t, 256> counts{};
    for (const Pixel& pixel : painting.pixels) {
        const auto [r, g, b] = pixel.colour;
        if (std::max({r, g, b}) - std::min({r, g, b}) > 4) return false;
        ++counts[g];
    }
    std::ranges::sort(counts, std::greater());
    if (10 * std::accumulate(counts.begin(), counts.begin() + 6, std::size_t{0}) < 9 * painting.pixels.size())
        return true;
    try {
        return probe_elevation(file, {.elevation_m = kBareElevationM, .canvas = {kLeastSide, kLeastSide}})
            .georeferenced;
    } catch (const InputError&) {
        return false;
    }
}

void start_elevation(const Context& ctx, const fs::path& folder, const std::string& name) {
    Json source = Json::object({{"kind", "file"}, {"path", name}});
    const auto attempt = [&] {
        const Manifest manifest = write_manifest(folder, {.document = Json::object({{"source", source}})});
        RunLog log;
        read_source_file(ctx, manifest, lay_out_within(manifest, memory_limit()).geology, log);
    };
    try {
        attempt();
    } catch (const InputError&) {
        // A bare image of whole numbers does not say what they stand for.
        source.set("elevation_m", kBareElevationM);
        attempt();
    }
}

}  // namespace

fs::path make_project_folder(const fs::path& home, const std::string& name) {
    check_name(name, "project");
    std::error_code failure;
    if (fs::create_directory(home / name, failure)) return home / name;
    if (!failure || failure == std::errc::file_exists)
        throw InputError(fmt::format("\"{}\" is there already. Choose another name.", name));
    if (is_disk_fault(failure.value())) throw_write_error(home / name, failure.value());
    throw InputError(fmt::format("cannot write to {}: {}. Start the studio in a folder of your own.",
                                 home.string(), failure.message()));
}

World sample_preset(const Context& ctx, const std::string& preset, const std::string& seed, int side) {
    Manifest manifest = load_manifest({.preset = preset, .assignments = {{"seed", seed, "The seed"}}});
    manifest.stage = "coast";
    manifest.size = side;
    RunLog log;
    return make_world(ctx, manifest, log);
}

void start_blank(const Context& ctx, const fs::path& folder, const BlankCanvas& canvas) {
    write_canvas(ctx, folder, Grid<std::uint8_t>(canvas.width, canvas.height, kOcean), canvas.width_km,
                 canvas.wraps);
}

void start_traced(const Context& ctx, const fs::path& folder, const std::string& preset,
                  const std::string& seed) {
    constexpr int kSampleSide = 385;
    const Geology geology = sample_preset(ctx, preset, seed, kSampleSide).geology;
    write_canvas(ctx, folder, trace_classes(ctx, geology), geology.frame.extent_x_m() / 1000, false,
                 {{"seed", seed, "The seed"}});
}

void start_preset(const fs::path& folder, const std::string& preset, const std::string& seed) {
    write_manifest(folder, {.preset = preset, .assignments = {{"seed", seed, "The seed"}}});
}

void start_globe(const Context& ctx, const fs::path& folder, const std::string& seed, RunLog& log) {
    const std::vector<Assignment> seeded{{"seed", seed, "The seed"}};
    const fs::path globe = folder / "globe";
    store_globe(ctx, make_atlas(ctx, load_manifest({.assignments = seeded}), log), globe, log);
    copy_bytes(globe / "painting.png", folder / "painting.png");
    copy_bytes(globe / "legend.json", folder / "legend.json");
    write_painted(folder, *read_lenient_json(globe / "planet.json").find("planet"), "painting.png", seeded);
}

void start_from_file(const Context& ctx, const fs::path& folder, const std::string& name,
                     std::string_view bytes, std::string_view as) {
    // The name stays, since that of an SRTM tile says where it lies.
    check_name(name, "file");
    if (lower_case(std::string_view(name)).ends_with(".json"))
        throw InputError(fmt::format("{} is no picture. Drop a painting or an elevation file.", name));
    write_file(folder / name, bytes);
    if (as == "elevation" || (as != "painting" && shows_heights(ctx, folder / name))) {
        start_elevation(ctx, folder, name);
        return;
    }
    RunLog log;
    const Draft draft = draft_painting(ctx, folder / name, log);
    write_file(folder / "legend.json", draft_legend(draft));
    write_painted(folder, draft_planet_block(draft), name);
}

}  // namespace thalweg::studio
