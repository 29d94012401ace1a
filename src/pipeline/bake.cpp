#include "pipeline/bake.hpp"

#include <fmt/core.h>

#include <mutex>
#include <set>

#include "core/error.hpp"
#include "pipeline/bake_folders.hpp"
#include "pipeline/input_fingerprints.hpp"
#include "pipeline/layout.hpp"
#include "pipeline/load_manifest.hpp"
#include "pipeline/load_palette.hpp"
#include "pipeline/painted_source.hpp"
#include "pipeline/solve_landmasses.hpp"
#include "stats/accumulator.hpp"
#include "store/checked_file.hpp"
#include "store/unfinished_bake.hpp"
#include "store/world_files.hpp"

namespace thalweg {
namespace {

namespace fs = std::filesystem;

bool holds_world_of(const fs::path& folder, const Manifest& manifest) {
    try {
        return is_world(folder) && same_inputs(load_manifest_file(folder / "manifest.json"), manifest);
    } catch (const InputError&) {
        return false;
    }
}

/// The numbered bake that `--resume` goes on with; empty if there is none. One of other inputs comes last,
/// and only to be refused: its author has most likely forgotten a flag.
fs::path bake_to_resume(const Manifest& manifest, const std::string& inputs) {
    const std::vector<fs::path> folders = numbered_bakes();
    for (const fs::path& folder : folders) {
        if (unfinished_bake(folder) == inputs) return folder;
    }
    if (!folders.empty() && holds_world_of(folders.front(), manifest)) return folders.front();
    for (const fs::path& folder : folders) {
        if (unfinished_bake(folder)) return folder;
    }
    return {};
}

[[noreturn]] void refuse_other_inputs(const fs::path& folder) {
    throw InputError(
        fmt::format("{} holds the checkpoints of a bake with another painting, legend, seed, setting or "
                    "version of Thalweg, "
                    "so it was left alone. Give the same inputs, name another folder with --out, or start "
                    "afresh by leaving "
                    "out --resume, --only and --shard.",
                    folder.string()));
}

std::vector<int> chosen_landmasses(const BakeRequest& request, const std::vector<Landmass>& landmasses) {
    if (request.shards > 0) return landmass_shard(landmasses, request.shard, request.shards);
    std::set<int> numbers;
    for (const Range<int>& range : request.only) {
        if (range.hi >= std::ssize(landmasses)) {
            throw InputError(fmt::format("--only: there is no landmass {}. {}", range.hi,
                                         landmasses.empty()
                                             ? "This world has none to solve alone."
                                             : fmt::format("They run from 0 to {}, as `thalweg plan` "
                                                           "lists them.",
                                                           landmasses.size() - 1)));
        }
        for (int number = range.lo; number <= range.hi; ++number) numbers.insert(number);
    }
    return {numbers.begin(), numbers.end()};
}

/// Pools the figures of landmasses, which several threads may add at once.
class PooledGround {
public:
    PooledGround(const Manifest& manifest, const Frame& planet)
        : planet_(planet),
          sea_level_m_(manifest.sea_level_m),
          params_{.m = manifest.fluvial.m, .n = manifest.fluvial.n},
          total_(params_) {}

    void add(const Context& ctx, const Landmass& landmass, const SolvedLandmass& solved) {
        World alone{.geology = empty_sea(ctx, landmass.frame, sea_level_m_)};
        Geology& geology = alone.geology;
        place_landmass(ctx, planet_, landmass, solved, landmass.first_x, landmass.first_y, geology);
        alone.drainage = trace_drainage(ctx, geology.frame, geology.height_m, geology.land);
        Accumulator part(params_);
        part.add_extent(ctx, geology.height_m, geology.land);
        part.add_ground(ctx, alone.ground());
        const std::lock_guard lock(mutex_);
        total_.merge(part);
    }
    Statistics finish() const { return total_.finish(); }

private:
    Frame planet_;
    double sea_level_m_;
    StatisticsParams params_;
    std::mutex mutex_;
    Accumulator total_;
};

class Baker {
public:
    Baker(const Context& ctx, const Manifest& manifest, const BakeRequest& request, RunLog& log)
        : ctx_(ctx),
          manifest_(manifest),
          request_(request),
          log_(log),
          layout_(request.partial() && manifest.painted()
                      ? lay_out_for_landmasses(manifest, memory_limit())
                      : lay_out_within(manifest, memory_limit(), ctx.threads())),
          checkpoints_{request.out, solver_fingerprint(manifest, layout_.geology),
                       request.resume || request.partial()} {
        palette_of(manifest);  // A mistake in it is better found before the work than after.
        if (folder().empty() && request.resume) {
            checkpoints_.world_folder = bake_to_resume(manifest, inputs());
            if (folder().empty()) log.note({"There is no unfinished bake here, so this one starts afresh."});
        }
        if (!folder().empty()) check_bake_folder(folder());
    }

    BakeResult run() {
        if (checkpoints_.reuse && !folder().empty() && finished_already()) return {folder()};
        BakeResult result;
        if (request_.partial()) {
            result.partial = solve_part();
        } else {
            result.world = make_whole();
            note_changed_files();
            if (request_.on_storing) request_.on_storing();
            store_world(ctx_, *result.world, folder(), log_);
            end_bake(folder(), inputs());
        }
        result.folder = folder();
        return result;
    }

private:
    const fs::path& folder() const { return checkpoints_.world_folder; }
    const std::string& inputs() const { return checkpoints_.inputs; }

    /// Throws if the folder holds work that this run cannot go on with.
    bool finished_already() const {
        const std::optional<std::string> unfinished = unfinished_bake(folder());
        if (unfinished && *unfinished != inputs()) refuse_other_inputs(folder());
        if (holds_world_of(folder(), manifest_)) {
            end_bake(folder(), inputs());  // A kill may have come just after the world was stored.
            return true;
        }
        if (!unfinished && !request_.partial() && is_world(folder())) {
            throw InputError(fmt::format(
                "{} holds a finished world of other inputs, and no bake to resume, so it was left "
                "alone. Leave out --resume to replace it, or name another folder with --out.",
                folder().string()));
        }
        return false;
    }

    void begin() {
        if (folder().empty()) checkpoints_.world_folder = make_next_bake();
        const std::optional<std::string> previous = unfinished_bake(folder());
        if (!begin_bake(folder(), inputs(), !checkpoints_.reuse)) refuse_other_inputs(folder());
        if (previous && *previous != inputs()) {
            log_.note({fmt::format("The checkpoints in {} were of other inputs, and are gone.",
                                   folder().string())});
        }
        if (request_.on_begun) request_.on_begun(folder());
    }

    /// The folder is begun only once the painting has proved sound. But beside a finished world the mark goes
    /// down first, so that --resume can tell which of the two was wanted however soon a kill comes.
    LaidPlanet lay_and_begin() {
        const bool early = !folder().empty() && is_world(folder()) && !unfinished_bake(folder());
        if (early) begin_bake(folder(), inputs(), false);
        LaidPlanet planet;
        try {
            planet = lay_planet(ctx_, manifest_, layout_.geology, log_);
            if (!checkpoints_.reuse && manifest_.erodes()) {
                check_solving_memory(planet, all_numbers(planet.landmasses), ctx_.threads(), true);
            }
        } catch (const std::exception&) {
            if (early) end_bake(folder(), inputs());
            throw;
        }
        begin();
        return planet;
    }

    World make_whole() {
        if (!manifest_.painted()) {
            // There is nothing to checkpoint, so no folder is taken for a source that proves unsound.
            World world = make_world(ctx_, manifest_, log_);
            begin();
            return world;
        }
        log_.note(idle_settings(manifest_));
        LaidPlanet planet = lay_and_begin();
        return make_painted_world(ctx_, manifest_, std::move(planet), layout_.final_grid, log_,
                                  &checkpoints_);
    }

    /// An author may go on painting while the bake runs.
    void note_changed_files() {
        try {
            if (!manifest_.painted() || solver_fingerprint(manifest_, layout_.geology) == inputs()) return;
        } catch (const InputError&) {
            // A legend that no longer reads has changed too.
        }
        log_.note(
            {"The painting or a legend changed during the bake. The ground is of the earlier one, and the "
             "copy in source/ is the later."});
    }

    PartialBake solve_part() {
        log_.note(idle_settings(manifest_));
        const LaidPlanet planet =
            manifest_.painted() ? lay_planet(ctx_, manifest_, layout_.geology, log_) : LaidPlanet();
        PartialBake partial{chosen_landmasses(request_, planet.landmasses)};
        check_solving_memory(planet, partial.chosen, ctx_.threads(), false);
        begin();
        if (!partial.chosen.empty()) partial.statistics = solve_chosen(planet, partial.chosen);
        remove_spent_drafts(folder() / kCheckpointsFolder, kCheckpointPrefix);
        log_.end();
        if (unfinished_bake(folder()) != inputs()) {
            throw RunError(
                fmt::format("another run has finished or replaced the bake in {}.", folder().string()));
        }
        for (const int number : all_numbers(planet.landmasses)) {
            const bool solved = checkpoints_.has(number, planet.landmasses[number]);
            (solved ? partial.solved : partial.missing).push_back(number);
        }
        return partial;
    }

    Statistics solve_chosen(const LaidPlanet& planet, const std::vector<int>& chosen) {
        const std::vector<Landmass>& landmasses = planet.landmasses;
        const Context silent{ctx_.executor, ctx_.simd};
        PooledGround pooled(manifest_, planet.settings.frame);
        std::vector<int> missing;
        for (const int number : chosen) {
            if (const auto loaded = checkpoints_.load(number, landmasses[number])) {
                pooled.add(silent, landmasses[number], *loaded);
            } else {
                missing.push_back(number);
            }
        }
        if (missing.empty()) return pooled.finish();

        log_.begin("forcing");
        const Survey survey = survey_planet(ctx_, planet.settings, planet.classes);
        StageRecord& stage = log_.begin("fluvial");
        std::mutex counting;
        solve_landmasses(ctx_, manifest_, planet.settings, survey, landmasses, missing,
                         [&](const Context& own, int number, const SolvedLandmass& solved) {
                             checkpoints_.save(number, landmasses[number], solved);
                             pooled.add(own, landmasses[number], solved);
                             const std::lock_guard lock(counting);
                             stage.cell_steps += solved.cell_steps;
                         });
        return pooled.finish();
    }

    const Context& ctx_;
    const Manifest& manifest_;
    const BakeRequest& request_;
    RunLog& log_;
    Layout layout_;
    Checkpoints checkpoints_;
};

}  // namespace

BakeResult bake(const Context& ctx, const Manifest& manifest, const BakeRequest& request, RunLog& log) {
    return Baker(ctx, manifest, request, log).run();
}

}  // namespace thalweg
