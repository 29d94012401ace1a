#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/interrupt.hpp"
#include "cli/run_setup.hpp"
#include "cli/world_summary.hpp"
#include "pipeline/globe_folder.hpp"
#include "render/globe_maps.hpp"

namespace thalweg {
namespace {

namespace fs = std::filesystem;

/// One word to a POSIX shell, and no flag to Thalweg.
std::string shell_word(const fs::path& path) {
    std::string text = (path.string().starts_with('-') ? "./" : "") + path.string();
    const auto is_plain = [](unsigned char letter) {
        return std::isalnum(letter) != 0 ||
               std::string_view("_-./").find(static_cast<char>(letter)) != std::string_view::npos;
    };
    if (std::ranges::all_of(text, is_plain)) return text;
    std::string word = "'";
    for (const char letter : text) word += letter == '\'' ? std::string(R"('\'')") : std::string(1, letter);
    return word + "'";
}

std::string summary(const Context& ctx, const MadeGlobe& made, const fs::path& folder, const RunLog& log) {
    const Atlas& atlas = made.atlas;
    const AtlasFigures& figures = made.figures;
    std::string text = fmt::format("Wrote {} in {}, of which {:.2f} s made the planet\n", folder.string(),
                                   run_text(ctx, log), compute_seconds(log));
    if (const auto& globe = atlas.globe) {
        text += fmt::format("  Planet   {} regions {:.3g} km across, on {} plates\n", globe->mesh.size(),
                            globe->mesh.spacing() * globe->radius_km, globe->plates.size());
    }
    text += fmt::format("  Ground   {} land, from {:.0f} to {:.0f} m, on maps of {} x {}\n",
                        percent_text(figures.land_share), figures.elevation_m.lo, figures.elevation_m.hi,
                        atlas.elevation_m.width(), atlas.elevation_m.height());
    if (atlas.climate) {
        text += fmt::format("  Climate  {:.1f} °C, and {:.0f} mm of rain a year on land\n",
                            figures.mean_temperature_c, figures.land_rain_mm_yr);
    }
    text += fmt::format("  Look at  {} and {}\n", (folder / "globe.png").string(),
                        (folder / "report.html").string());
    text += fmt::format("To make ground of it:\n  {:<16}thalweg bake {}\n", "In miniature",
                        shell_word(folder / "planet.json"));
    for (const GlobePlace& place : made.places)
        text += fmt::format("  {:<16}thalweg generate {} {}\n", place.name, shell_word(folder),
                            place_flags(place));
    return text;
}

}  // namespace

void run_globe(const Arguments& arguments, Console& console) {
    const Context ctx = make_context(arguments, console);
    RunLog log = make_run_log(console);
    const Manifest manifest = read_settings(arguments, log);
    const fs::path folder = arguments.out.empty() ? "globe" : arguments.out;

    defer_interrupts();
    check_globe_folder(folder);
    allow_interrupts();  // Nothing is on disk while the planet is computed, so Ctrl-C can act at once.
    const MadeGlobe made = make_atlas(ctx, manifest, log);
    defer_interrupts();
    store_globe(ctx, made, folder, log);

    console.say(summary(ctx, made, folder, log));
    console.result({}, Json::object({{"ok", true},
                                     {"out", folder.string()},
                                     {"seed", manifest.seed},
                                     {"meta", globe_meta(made)},
                                     {"run", globe_run_record(ctx, log)}}));
}

}  // namespace thalweg
