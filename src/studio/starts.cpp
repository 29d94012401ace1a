#include "studio/starts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "core/error.hpp"
#include "io/elevation.hpp"
#include "io/painting.hpp"
#include "io/png.hpp"
#include "pipeline/describe_manifest.hpp"
#include "pipeline/draft_files.hpp"
#include "pipeline/draft_painting.hpp"
#include "pipeline/file_source.hpp"
#include "pipeline/globe_folder.hpp"
#include "pipeline/layout.hpp"
#include "pipeline/lenient_json.hpp"
#include "pipeline/load_manifest.hpp"
#include "pipeline/text.hpp"
#include "store/output_file.hpp"

namespace thalweg::studio {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kLongestName = 120;
constexpr Colour kOcean = rgb(0x2f5f9e);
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
    write_file(sources.file, commented_manifest(std::move(written)));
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

/// Heights are grey, with many levels in use. A land mask is grey too, but has two, and a fringe.
bool shows_heights(const Context& ctx, const fs::path& file) {
    Painting painting;
    try {
        painting = read_painting(ctx, file);
    } catch (const InputError&) {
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
    throw InputError(fmt::format("cannot write to {}: {}. Start the studio in a folder of your own.",
                                 home.string(), failure.message()));
}

void start_blank(const Context& ctx, const fs::path& folder, const BlankCanvas& canvas) {
    const Grid<Colour> sea(canvas.width, canvas.height, kOcean);
    write_png(ctx, folder / "map.png", {canvas.width, canvas.height, PngFormat::rgb8},
              std::as_bytes(std::span(sea.data(), sea.size())));
    write_file(folder / "legend.json", kFirstLegend);
    write_painted(
        folder,
        Json::object({{canvas.wraps ? "circumference_km" : "width_km", canvas.width_km},
                      {"coast_jitter_px", kBrushJitterPx},
                      {"massif_wavelength_km", std::clamp(std::round(canvas.width_km / 5), 1.0, 7.0)}}),
        "map.png");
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
    if (name.ends_with(".json"))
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
