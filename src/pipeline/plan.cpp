#include "pipeline/plan.hpp"

#include <fmt/core.h>

#include <array>

#include "chunk/records.hpp"
#include "core/parallel.hpp"
#include "pipeline/costs.hpp"
#include "pipeline/load_manifest.hpp"
#include "pipeline/load_palette.hpp"
#include "pipeline/solve_landmasses.hpp"
#include "pipeline/text.hpp"
#include "render/plan_maps.hpp"

namespace thalweg {
namespace {

namespace fs = std::filesystem;

constexpr FolderKind kPlanFolder{"plan", "preview.png"};
/// Of the grid on which a world from a seed or a file is sketched.
constexpr int kSketchSide = 769;
/// A class is said to miss what it asks beyond these.
constexpr double kPeakTolerance = 0.15;
constexpr double kSlopeToleranceDeg = 3;

void plan_painting(const Context& ctx, const Manifest& manifest, const Palette& palette, const FileSink& sink,
                   Plan& plan, RunLog& log) {
    plan.planet = lay_planet(ctx, manifest, plan.layout.geology, log);
    const LaidPlanet& planet = plan.planet;
    const Grid<std::uint8_t>& marks = planet.overlay.marks;

    log.begin("forcing");
    Survey survey;
    parallel_for(ctx, 2, [&](int job) {
        const Context silent{ctx.executor, ctx.simd};
        if (job == 0) {
            survey = survey_planet(ctx, planet.settings, planet.classes);
            return;
        }
        plan.shares = class_shares(silent, planet.classes, manifest.legend.classes.size());
        if (!marks.empty())
            plan.features = find_features(silent, planet.settings.frame, marks, manifest.marks);
    });
    plan.reach = survey.reach;
    for (std::size_t i = 0; i < plan.shares.size(); ++i) {
        if (manifest.legend.classes[i].land()) plan.land_share += plan.shares[i];
    }

    log.begin("output");
    const std::string title = repair_utf8(fs::path(manifest.planet.painting).filename().string());
    plan.preview_key = draw_plan(
        ctx, {planet.settings, planet.classes, planet.landmasses, survey, marks, 0, manifest.sea_level_m},
        title, palette, sink);
}

/// Draws the ground that erosion would start from.
void plan_sketch(const Context& ctx, Manifest manifest, const Palette& palette, const FileSink& sink,
                 Plan& plan, RunLog& log) {
    const Frame& frame = plan.layout.geology;
    manifest.stage = "forcing";
    manifest.elevation_m.reset();
    manifest.places.clear();  // The user has been told what is idle in the run that they asked for.
    if (std::max(frame.width, frame.height) > kSketchSide) manifest.size = kSketchSide;
    const World sketch = make_world(ctx, manifest, log);
    plan.land_share = sketch.statistics.extent.land_share;

    log.begin("output");
    draw_pictures(ctx, sketch.ground(), sketch.statistics, {"Before erosion"}, palette,
                  [&](const std::string& name, std::string_view bytes) {
                      if (name.ends_with(".png")) sink(name, bytes);
                  });
}

void estimate(const Manifest& manifest, int threads, Plan& plan) {
    const auto blend = [&](double on_land, double at_sea) {
        return plan.land_share * on_land + (1 - plan.land_share) * at_sea;
    };
    const Frame& frame = plan.layout.geology;
    const auto cells = static_cast<double>(frame.size());
    double thread_seconds = cost::kFinishSecondsPerCell * cells;
    plan.bake.memory_bytes = plan.layout.peak_bytes;
    if (manifest.painted()) {
        const std::vector<Landmass>& landmasses = plan.planet.landmasses;
        for (const Landmass& landmass : landmasses) thread_seconds += solving_seconds(landmass);
        plan.bake.memory_bytes = std::max(
            plan.bake.memory_bytes, solving_bytes(frame, landmasses, all_numbers(landmasses), threads, true));
        plan.checkpoint_bytes = blend(SolvedLandmass::kBytesPerCell, 0) * cells;
    } else if (manifest.erodes()) {
        thread_seconds +=
            (blend(cost::kSolveSecondsPerLandCell, 0) + cost::kSolveSecondsPerFrameCell) * cells;
    }
    plan.bake.seconds = thread_seconds * (cost::kSerialShare + (1 - cost::kSerialShare) / threads);
    plan.bake.disk_bytes =
        cost::kPictureBytes + blend(cost::kDiskBytesPerLandCell, cost::kDiskBytesPerSeaCell) * cells +
        cost::kRuntimeDiskBytesPerCell * cells +
        blend(cost::kRuntimeDiskBytesPerLandSite, 0) * static_cast<double>(site_frame(frame).size());

    const auto samples = static_cast<double>(plan.layout.final_grid.size());
    plan.tiles = {blend(cost::kTileSecondsPerLandSample, cost::kTileSecondsPerSeaSample) * samples / threads,
                  cost::kFixedBytes + cost::kTileBytesPerThread * threads,
                  blend(cost::kTileDiskBytesPerLandSample, cost::kTileDiskBytesPerSeaSample) * samples};
}

}  // namespace

std::vector<double> class_shares(const Context& ctx, const Grid<std::uint8_t>& classes, std::size_t count) {
    using Counts = std::array<std::uint64_t, 256>;
    const auto band = [&](int first, int end) {
        Counts counts{};
        // By runs, which are long: a count for each cell would wait on the one before.
        const std::uint8_t* last = classes.row(end - 1) + classes.width();
        for (const std::uint8_t* run = classes.row(first); run != last;) {
            const std::uint8_t* next = std::find_if(run, last, [run](std::uint8_t id) { return id != *run; });
            counts[*run] += next - run;
            run = next;
        }
        return counts;
    };
    const Counts counts =
        parallel_reduce(ctx, classes.height(), Counts{}, band, [](Counts& total, const Counts& part) {
            for (std::size_t i = 0; i < total.size(); ++i) total[i] += part[i];
        });
    std::vector<double> shares(count);
    for (std::size_t i = 0; i < count; ++i) {
        shares[i] = static_cast<double>(counts[i]) / static_cast<double>(classes.size());
    }
    return shares;
}

const char* reads_as(double slope_deg) {
    if (slope_deg < 2) return "plain";
    if (slope_deg < 8) return "rolling";
    if (slope_deg < 18) return "hill country";
    return slope_deg < 29 ? "mountain" : "alpine";
}

const char* shortfall_of(const LegendClass& entry, const ClassReach& reach) {
    if (!entry.pictured) return "";
    const double peak = reach.peak_m / entry.pictured->peak_m - 1;
    const double slope_deg = reach.slope_deg - entry.pictured->slope_deg;
    if (peak < -kPeakTolerance) return "too narrow for its peak: paint it wider, or ask for a steeper slope";
    if (peak > kPeakTolerance) return "higher than asked: its slope or its neighbours lift it";
    if (slope_deg > kSlopeToleranceDeg) return "steeper than asked";
    return slope_deg < -kSlopeToleranceDeg ? "gentler than asked" : "";
}

Plan make_plan(const Context& ctx, const Manifest& manifest, const fs::path& folder, RunLog& log) {
    const MemoryLimit limit = memory_limit();
    Plan plan{lay_out_within(manifest, limit, ctx.threads())};
    log.note(idle_settings(manifest));
    const Palette palette = palette_of(manifest);
    StagedFolder staged(folder, kPlanFolder);
    const FileSink sink = [&](const std::string& name, std::string_view bytes) { staged.write(name, bytes); };
    if (manifest.painted()) {
        plan_painting(ctx, manifest, palette, sink, plan, log);
    } else {
        plan_sketch(ctx, manifest, palette, sink, plan, log);
    }
    log.end();

    estimate(manifest, ctx.threads(), plan);
    if (plan.bake.memory_bytes > limit.bytes) {
        log.note({fmt::format("The bake will not fit here: {} allows {}. Raise planet.cell_m.", limit.set_by,
                              bytes_text(limit.bytes))});
    }
    ctx.progress(1.0);  // The last chance to cancel.
    log.note(staged.commit());
    return plan;
}

}  // namespace thalweg
