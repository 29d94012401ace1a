#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/interrupt.hpp"
#include "cli/run_setup.hpp"
#include "pipeline/lenient_json.hpp"
#include "pipeline/memory.hpp"
#include "pipeline/stage_figures.hpp"
#include "pipeline/statistics_json.hpp"
#include "pipeline/text.hpp"
#include "pipeline/world.hpp"
#include "stats/verdict.hpp"

namespace thalweg {
namespace {

namespace fs = std::filesystem;

Manifest read_settings(const Arguments& arguments, RunLog& log) {
    ManifestSources sources{.preset = arguments.preset, .assignments = arguments.assignments};
    std::error_code unreadable;
    if (!arguments.input.empty()) {
        sources.file = arguments.input;
        if (fs::is_directory(sources.file, unreadable)) sources.file /= "manifest.json";
        sources.document = read_lenient_json(sources.file);
    } else if (fs::exists("manifest.json", unreadable)) {
        log.note({"The manifest.json here is not read unless it is named: thalweg generate manifest.json"});
    }
    return load_manifest(sources);
}

Json frame_json(const Frame& frame) {
    return Json::object({{"cell_m", frame.cell_m}, {"width", frame.width}, {"height", frame.height}});
}

std::string summary(const Context& ctx, const World& world, const fs::path& folder, const RunLog& log) {
    const Frame& frame = world.geology.frame;
    const Statistics& statistics = world.statistics;
    const Verdict verdict = judge(statistics);
    std::string text = fmt::format("Wrote {} in {:.1f} s ({} thread{}, {}, {})\n", folder.string(),
                                   log.seconds(), ctx.threads(), ctx.threads() == 1 ? "" : "s",
                                   simd_name(ctx.simd), bytes_text(peak_memory_bytes()));
    text += fmt::format("  Ground   {:.2f} x {:.2f} km, {} x {} samples {:.4g} m apart\n",
                        frame.extent_x_m() / 1000, frame.extent_y_m() / 1000, frame.width, frame.height,
                        frame.cell_m);
    text += fmt::format("  Land     {:.1f} km², up to {:.0f} m, median slope {:.1f}°\n", statistics.land_km2,
                        statistics.land_height_m.hi, statistics.slopes.median_deg);
    if (world.manifest.runs_coast_stage()) text += stage_summary(world);
    if (world.manifest.runs_detail_stage()) {
        const Frame& fine = world.final_grid;
        text += fmt::format("  Heights  {} x {} samples {:.4g} m apart, from {} to {} m in height.png\n",
                            fine.width, fine.height, fine.cell_m, statistics.extent.elevation_m.lo,
                            statistics.extent.elevation_m.hi);
    }
    text += fmt::format("  Verdict  {}\n", verdict.summary);
    for (const Finding& finding : verdict.findings) {
        if (finding.grade == Grade::warning) text += fmt::format("           {}\n", finding.text);
    }
    return text + fmt::format("  Look at  {} and {}\n", (folder / "preview.png").string(),
                              (folder / "report.html").string());
}

}  // namespace

void run_generate(const Arguments& arguments, Console& console) {
    const Context ctx = make_context(arguments, console);
    RunLog log = make_run_log(console);
    const Manifest manifest = read_settings(arguments, log);
    const fs::path folder = arguments.out.empty() ? "world" : arguments.out;

    defer_interrupts();
    check_world_folder(folder);
    allow_interrupts();  // Nothing is on disk while the world is computed, so Ctrl-C can act at once.
    const World world = make_world(ctx, manifest, log);
    defer_interrupts();
    store_world(ctx, world, folder, log);

    console.say(summary(ctx, world, folder, log));
    console.result({}, Json::object({{"ok", true},
                                     {"out", folder.string()},
                                     {"seed", manifest.seed},
                                     {"geology", frame_json(world.geology.frame)},
                                     {"final", frame_json(world.final_grid)},
                                     {"figures", stage_figures_json(world)},
                                     {"run", run_record(ctx, log)},
                                     {"stats", statistics_json(world.statistics)}}));
}

}  // namespace thalweg
