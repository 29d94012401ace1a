#include "pipeline/painted_source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "core/resample.hpp"
#include "pipeline/load_painting.hpp"
#include "pipeline/memory.hpp"
#include "pipeline/overlay_json.hpp"
#include "pipeline/solve_landmasses.hpp"
#include "pipeline/text.hpp"
#include "store/output_file.hpp"

namespace thalweg {
namespace {

namespace fs = std::filesystem;

void note_about(const std::string& file, const std::vector<std::string>& sentences, RunLog& log) {
    for (const std::string& sentence : sentences) {
        log.note({fmt::format("{}: {}", fs::path(file).filename().string(), sentence)});
    }
}

Classified read_classes(const Context& ctx, const Manifest& manifest, bool wraps, RunLog& log) {
    const std::string& file = manifest.planet.painting;
    const Painting painting = load_painting(ctx, file);
    note_about(file, painting.notes, log);
    Classified classified = classify(ctx, painting.pixels, manifest.legend, wraps);
    note_about(file, describe(classified.report, manifest.legend), log);
    return classified;
}

MarkSheet read_marks(const Context& ctx, const Manifest& manifest, RunLog& log) {
    const std::string& file = manifest.planet.overlay;
    if (file.empty()) return {};
    const Painting painting = load_painting(ctx, file);
    note_about(file, painting.notes, log);
    MarkSheet sheet = classify_marks(ctx, painting.pixels, manifest.marks);
    note_about(file, describe(sheet, manifest.marks), log);
    return sheet;
}

/// For a run that stops before erosion: the painted land, with the survey's rates and heights.
Geology surveyed_geology(const Context& ctx, const Manifest& manifest, const LaidPlanet& planet,
                         const Survey& survey) {
    const Frame& frame = planet.settings.frame;
    const auto refined = [&](const Grid<float>& values) {
        return resample(ctx, survey.frame, values, frame, Interpolation::linear);
    };
    Geology geology{frame, {}, manifest.sea_level_m, Mask(frame), refined(survey.height_m)};
    Grid<float>& uplift_mm_yr = geology.fields["uplift"] = refined(survey.uplift_mm_yr);
    Grid<float>& erodibility = geology.fields["erodibility"] = refined(survey.erodibility);
    const auto sea_level_m = static_cast<float>(manifest.sea_level_m);
    parallel_cells(ctx, frame, [&](std::size_t i) {
        const bool land = manifest.legend.classes[planet.classes[i]].land();
        geology.land[i] = land ? 1 : 0;
        geology.height_m[i] = sea_level_m + (land ? std::max(geology.height_m[i], 0.01F) : 0.0F);
        uplift_mm_yr[i] = land ? uplift_mm_yr[i] : 0.0F;
        erodibility[i] = land ? erodibility[i] * static_cast<float>(manifest.fluvial.k) : 0.0F;
    });
    return geology;
}

/// Fills `solved` from the checkpoints, and returns the numbers that they lack.
std::vector<int> load_checkpoints(const Context& ctx, const std::vector<Landmass>& landmasses,
                                  const Checkpoints& checkpoints, std::vector<SolvedLandmass>& solved,
                                  RunLog& log) {
    parallel_for(ctx, static_cast<int>(landmasses.size()), [&](int number) {
        if (auto loaded = checkpoints.load(number, landmasses[number])) solved[number] = std::move(*loaded);
    });
    std::vector<int> missing = all_numbers(landmasses);
    std::erase_if(missing, [&](int number) { return !solved[number].land.empty(); });
    for (const int number : missing) {
        std::error_code unreadable;
        if (!fs::exists(checkpoints.file(number), unreadable)) continue;
        log.note({fmt::format("{} is damaged, so landmass {} is solved again.",
                              checkpoints.file(number).string(), number)});
    }
    if (missing.size() < landmasses.size()) {
        log.note({fmt::format("{} of {} landmasses were solved already.", landmasses.size() - missing.size(),
                              landmasses.size())});
    }
    return missing;
}

Geology solved_geology(const Context& ctx, const Manifest& manifest, const LaidPlanet& planet,
                       const Survey& survey, const Checkpoints* checkpoints, RunLog& log) {
    const std::vector<Landmass>& landmasses = planet.landmasses;
    StageRecord& stage = log.begin("fluvial");
    std::vector<SolvedLandmass> solved(landmasses.size());
    const std::vector<int> missing = checkpoints && checkpoints->reuse
                                         ? load_checkpoints(ctx, landmasses, *checkpoints, solved, log)
                                         : all_numbers(landmasses);
    solve_landmasses(ctx, manifest, planet.settings, survey, landmasses, missing,
                     [&](const Context& /*own*/, int number, SolvedLandmass result) {
                         if (checkpoints) checkpoints->save(number, landmasses[number], result);
                         solved[number] = std::move(result);
                     });
    for (const SolvedLandmass& each : solved) stage.cell_steps += each.cell_steps;

    // Only now do the planet's own grids exist, and each landmass gives up its memory as it goes into them.
    log.begin("assembly");
    const Frame& frame = planet.settings.frame;
    Geology geology = empty_sea(ctx, frame, manifest.sea_level_m);
    for (std::size_t number = 0; number < solved.size(); ++number) {
        place_landmass(ctx, frame, landmasses[number], std::exchange(solved[number], {}), 0, 0, geology);
    }
    return geology;
}

/// A file keeps its name, which the pictures show. Only where two share one does the later get a folder.
std::string name_in_world(const PlanetFile& file, std::set<std::string>& taken) {
    std::string name = repair_utf8(fs::path(file.path).filename().string());
    std::ranges::replace_if(
        name, [](char letter) { return letter == '\n' || letter == '\r'; }, '_');
    if (taken.insert(lower_case(name)).second) return "source/" + name;
    return fmt::format("source/{}.d/{}", file.key, name);
}

}  // namespace

bool marks_move_shores(const MarkLegend& legend) {
    return std::ranges::any_of(legend.marks, [](const Mark& mark) { return mark.coast_jitter.has_value(); });
}

LaidPlanet lay_planet(const Context& ctx, const Manifest& manifest, const Frame& frame, RunLog& log) {
    log.begin("source");
    LaidPlanet planet{{frame, manifest.legend, manifest.marks, manifest.planet, manifest.fluvial,
                       manifest.tectonics.lithology, Seed(manifest.seed)}};
    if (manifest.has_climate) planet.settings.climate = manifest.climate;
    if (manifest.quad_cm / 100 > manifest.planet.cell_m) {
        log.note({"quad_cm is coarser than planet.cell_m, so the final grid is the geology grid."});
    }
    const Classified painted = read_classes(ctx, manifest, frame.wraps, log);
    planet.report = painted.report;
    planet.overlay = read_marks(ctx, manifest, log);

    log.begin("landmasses");
    const Grid<std::uint8_t> none;
    planet.classes = lay_painting(ctx, planet.settings, painted.classes,
                                  marks_move_shores(manifest.marks) ? planet.overlay.marks : none);
    planet.landmasses = find_landmasses(ctx, planet.settings, planet.classes);
    if (planet.landmasses.empty()) note_about(manifest.planet.painting, {"All of it is sea."}, log);
    return planet;
}

void check_solving_memory(const LaidPlanet& planet, const std::vector<int>& numbers, int threads,
                          bool keeps) {
    const Frame& frame = planet.settings.frame;
    const double bytes = solving_bytes(frame, planet.landmasses, numbers, threads, keeps);
    const MemoryLimit limit = memory_limit();
    if (bytes <= limit.bytes) return;
    const double coarser = std::sqrt(bytes / std::max(0.8 * limit.bytes, 1.0));
    throw RunError(
        fmt::format("too little memory: solving the landmasses on a geology grid of {} x {} needs about {}, "
                    "and {} allows "
                    "{}. A planet.cell_m of {}, or --size {}, covers the same ground and should fit.",
                    frame.width, frame.height, bytes_text(bytes), limit.set_by, bytes_text(limit.bytes),
                    std::ceil(frame.cell_m * coarser),
                    std::max<double>(kLeastSide, std::floor(std::max(frame.width, frame.height) / coarser))));
}

World make_painted_world(const Context& ctx, const Manifest& manifest, LaidPlanet planet,
                         const Frame& final_grid, RunLog& log, const Checkpoints* checkpoints) {
    // A resumed bake may have only small landmasses left, on a machine that could not solve the large ones.
    std::vector<int> unsolved = all_numbers(planet.landmasses);
    std::erase_if(unsolved, [&](int number) {
        return checkpoints && checkpoints->reuse && checkpoints->has(number, planet.landmasses[number]);
    });
    if (manifest.erodes()) check_solving_memory(planet, unsolved, ctx.threads(), true);
    planet.overlay = {};

    log.begin("forcing");
    const Survey survey = survey_planet(ctx, planet.settings, planet.classes);
    Geology geology = manifest.erodes() ? solved_geology(ctx, manifest, planet, survey, checkpoints, log)
                                        : surveyed_geology(ctx, manifest, planet, survey);
    geology.classes = std::move(planet.classes);
    planet.landmasses = {};
    return finish_world(ctx, manifest, std::move(geology), final_grid, log, &survey);
}

PlanetParams keep_painted_sources(const Context& ctx, const Manifest& manifest, const Frame& frame,
                                  const StagedFolder& folder) {
    PlanetParams kept = manifest.planet;
    std::set<std::string> taken;
    for (const PlanetFile& file : planet_files(kept)) {
        if (file.path.empty()) continue;
        const std::string name = name_in_world(file, taken);
        copy_bytes(file.path, folder.file(name));
        file.path = name;
    }
    if (!kept.overlay.empty()) {
        RunLog told_already;
        const MarkSheet sheet = read_marks(ctx, manifest, told_already);
        const std::vector<Feature> features = find_features(ctx, frame, sheet.marks, manifest.marks);
        folder.write("overlay.json", to_document(overlay_json(frame, manifest.marks, sheet, features)));
    }
    return kept;
}

}  // namespace thalweg
