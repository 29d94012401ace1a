// The head is a preset, and then any number of `key=value`. The body is a manifest.
#include <fmt/core.h>

#include <cmath>

#include "detail/stored_limits.hpp"
#include "fuzz/targets.hpp"
#include "pipeline/describe_manifest.hpp"
#include "pipeline/layout.hpp"
#include "pipeline/lenient_json.hpp"
#include "pipeline/presets.hpp"

namespace thalweg::fuzz {
namespace {

/// Beside a painting, an overlay and their legends.
const std::filesystem::path& file() {
    static const std::filesystem::path path = source_path(kPainted) / "source" / "manifest.json";
    return path;
}

void expect_loads_as(const std::string& text, const std::string& settings) {
    const Manifest again = load_manifest({.document = parse_lenient_json(text, "printed"), .file = file()});
    expect(to_document(resolved_settings(again)) == settings, "a manifest loads as it was printed");
}

void check(const Manifest& manifest) {
    const std::string settings = to_document(resolved_settings(manifest));
    expect_loads_as(settings, settings);
    // That of a painted world leaves keys out.
    if (!manifest.painted()) expect_loads_as(commented_manifest(manifest), settings);
    idle_settings(manifest);

    Layout layout;
    if (manifest.source.kind == "file" || !passes([&] { layout = lay_out(manifest); })) return;
    for (const Frame& frame : {layout.geology, layout.final_grid})
        expect(frame.width > 1 && frame.height > 1 && std::isnormal(frame.cell_m), "its grids cover ground");
    expect(!is_possible(layout.geology) || !is_possible(layout.final_grid) ||
               fit_together(layout.geology, layout.final_grid),
           "a stored world with these grids would open");
    expect(std::isfinite(layout.peak_bytes), "its cost is known");
}

bool run(std::string_view head, std::string_view body) {
    if (head.find_first_of("/\\") != std::string_view::npos || head.find("..") != std::string_view::npos)
        return false;
    ManifestSources sources{.preset = std::string(take_until(head, " ")), .file = file()};
    while (!head.empty()) {
        std::string_view value = take_until(head, " ");
        const std::string_view key = take_until(value, "=");
        sources.assignments.push_back({std::string(key), std::string(value)});
    }
    if (!passes([&] { sources.document = parse_lenient_json(body, "manifest.json"); })) return false;
    const std::string printed = to_document(sources.document);
    expect(to_document(parse_lenient_json(printed, "printed")) == printed, "JSON reads as it was printed");

    Manifest manifest;
    if (leads_outside(sources.document) || !passes([&] { manifest = load_manifest(sources); })) return false;
    check(manifest);
    return true;
}

std::string in_utf16(std::string_view text) {
    std::string wide = "\xff\xfe";
    for (const char letter : text) wide += {letter, '\0'};
    return wide;
}

// NOLINTBEGIN(bugprone-suspicious-missing-comma)
Texts seeds() {
    Texts all{"alpine seed=+007 elevation_m.max=2000 pipeline.plates.band_km=2,3 layers.snow.weight=.5\n",
              R"(default source.kind=block size=65 level="a")"
              "\n{\"climate\": {}, \"elevation_m\": {\"min\": -10, \"max\": 90,},}",
              "default\n"
              R"({"source": {"latitude_deg": 45, "longitude_deg": 7, "extent_km": 40}, "quad_cm": 900})",
              "default\n"
              R"({"source": {"path": "maps\terrain.tif", "erode_yr": 1e4, "detail": true}, "_note": [1]})",
              fmt::format("default\n{}", in_utf16(source_bytes("examples/small-island.json")))};
    for (const char* example : {"block", "own-layers", "small-island", "painted/manifest"})
        all.push_back(fmt::format("default\n{}", source_bytes(fmt::format("examples/{}.json", example))));
    for (const Preset& preset : presets()) all.push_back(fmt::format("default\n{}", preset.manifest));

    // Between them, these two have every key.
    for (const char* kind : {"globe", "painting"}) {
        Manifest manifest = default_manifest(kind);
        manifest.has_climate = true;
        manifest.planet.painting = "island.png";
        manifest.planet.legend = "legend.json";
        all.push_back(fmt::format("default\n{}", to_line(resolved_settings(manifest))));
    }
    return all;
}
// NOLINTEND(bugprone-suspicious-missing-comma)

Texts words() {
    Texts all = json_words();
    Manifest manifest;
    add_words(declare(manifest), all);
    for (const Param& param : declare(manifest)) all.push_back(fmt::format(" {}=", param.key));
    return all;
}

}  // namespace

const Target kManifest{"manifest", run, seeds, words};

}  // namespace thalweg::fuzz
