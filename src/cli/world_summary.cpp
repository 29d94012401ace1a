#include "cli/world_summary.hpp"

#include <fmt/core.h>

#include "pipeline/memory.hpp"
#include "pipeline/stage_figures.hpp"
#include "pipeline/statistics_json.hpp"
#include "pipeline/text.hpp"
#include "stats/verdict.hpp"

namespace thalweg {

namespace fs = std::filesystem;

std::string run_text(const Context& ctx, const RunLog& log) {
    return fmt::format("{:.1f} s ({} thread{}, {}, {})", log.seconds(), ctx.threads(),
                       ctx.threads() == 1 ? "" : "s", simd_name(ctx.simd), bytes_text(peak_memory_bytes()));
}

std::string ground_text(const Frame& frame) {
    return fmt::format("{:.2f} x {:.2f} km, {} x {} samples {:.4g} m apart{}", frame.extent_x_m() / 1000,
                       frame.extent_y_m() / 1000, frame.width, frame.height, frame.cell_m,
                       frame.wraps ? ", wrapping east to west" : "");
}

Json frame_json(const Frame& frame) {
    return Json::object({{"cell_m", frame.cell_m}, {"width", frame.width}, {"height", frame.height}});
}

std::string world_summary(const Context& ctx, const World& world, const fs::path& folder, const RunLog& log) {
    const Frame& frame = world.geology.frame;
    const Statistics& statistics = world.statistics;
    const Verdict verdict = judge(statistics);
    std::string text = fmt::format("Wrote {} in {}\n", folder.string(), run_text(ctx, log));
    text += fmt::format("  Ground   {}\n", ground_text(frame));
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

Json world_result(const Context& ctx, const World& world, const fs::path& folder, const RunLog& log) {
    return Json::object({{"ok", true},
                         {"out", folder.string()},
                         {"seed", world.manifest.seed},
                         {"geology", frame_json(world.geology.frame)},
                         {"final", frame_json(world.final_grid)},
                         {"figures", stage_figures_json(world)},
                         {"run", run_record(ctx, log)},
                         {"stats", statistics_json(world.statistics)}});
}

}  // namespace thalweg
