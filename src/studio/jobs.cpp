#include "studio/jobs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "export/export_world.hpp"
#include "pipeline/bake.hpp"
#include "pipeline/bake_folders.hpp"
#include "pipeline/plan.hpp"
#include "pipeline/text.hpp"
#include "pipeline/tile_folder.hpp"
#include "pipeline/tiles.hpp"
#include "render/numbers.hpp"
#include "stats/figures.hpp"
#include "store/output_file.hpp"
#include "store/staging.hpp"
#include "store/world_files.hpp"
#include "studio/project.hpp"
#include "studio/stoppable.hpp"

namespace thalweg::studio {
namespace {

namespace fs = std::filesystem;

std::string grid_text(const Frame& frame) {
    return fmt::format("{} × {}, cells of {}", frame.width, frame.height, length_text(frame.cell_m));
}

std::string expense_text(const Expense& expense) {
    return fmt::format("about {:.0f} s, {} of memory, {} on disk", std::max(expense.seconds, 1.0),
                       bytes_text(expense.memory_bytes), bytes_text(expense.disk_bytes));
}

/// A link could lead a job out of the project.
const fs::path& inside(const fs::path& folder, const fs::path& out) {
    if (lies_in(folder, out)) return out;
    throw InputError(fmt::format("{} leads out of the project's folder. Remove that link.", out.string()));
}

std::vector<std::string> names_in(const fs::path& folder) {
    std::vector<std::string> names;
    std::error_code absent;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, absent)) {
        std::string name = entry.path().filename().string();
        if (!name.starts_with('.')) names.push_back(std::move(name));
    }
    std::ranges::sort(names);
    return names;
}

std::vector<std::string> pictures_in(const fs::path& folder, const fs::path& out) {
    std::vector<std::string> pictures;
    if (!fs::exists(folder / out / "preview.png")) return pictures;
    pictures.push_back(out / "preview.png");
    for (const std::string& name : names_in(folder / out / "maps")) {
        if (name.ends_with(".png")) pictures.push_back(out / "maps" / name);
    }
    return pictures;
}

SampleWindow window_over(const Frame& frame, const Area& area) {
    const auto at = [](double share, int cells) { return static_cast<int>(std::lround(share * cells)); };
    const int x = at(area.x, frame.cells_across());
    const int y = at(area.y, frame.height - 1);
    return {frame.wraps ? frame.column(x) : x, y, at(area.x + area.width, frame.cells_across()) - x + 1,
            at(area.y + area.height, frame.height - 1) - y + 1};
}

/// A bake copies its sources into the world as it ends, and the user may have saved others by then. So it is
/// given copies of its own, which go when it does.
std::shared_ptr<Staging> hold_sources(const fs::path& folder, Manifest& manifest) {
    if (!manifest.painted()) return nullptr;
    try {
        auto held = std::make_shared<Staging>(folder, Staging::Place::inside);
        for (const PlanetFile& file : planet_files(manifest.planet)) {
            if (file.path.empty()) continue;
            const fs::path copy = held->output() / file.key / fs::path(file.path).filename();
            fs::create_directory(copy.parent_path());
            copy_bytes(file.path, copy);
            file.path = copy;
        }
        return held;
    } catch (const fs::filesystem_error& error) {
        throw_write_error(folder, error.code().value());
    }
}

}  // namespace

Task plan_task(Manifest manifest, fs::path folder) {
    return [manifest = std::move(manifest), folder = std::move(folder)](const Context& ctx, RunLog& log) {
        JobResult result{folder / "plan"};
        const Plan plan = make_plan(ctx, manifest, inside(folder, result.out), log);
        result.facts = {{"Geology grid", grid_text(plan.layout.geology)},
                        {"Final grid", grid_text(plan.layout.final_grid)},
                        {"Land", percent_text(plan.land_share)}};
        if (manifest.painted())
            result.facts.emplace_back("Landmasses", std::to_string(plan.planet.landmasses.size()));
        result.facts.emplace_back("Bake", expense_text(plan.bake));
        result.facts.emplace_back("Tiles", expense_text(plan.tiles));
        return result;
    };
}

Task bake_task(Manifest manifest, fs::path folder) {
    const std::shared_ptr<Staging> held = hold_sources(folder, manifest);
    return [manifest = std::move(manifest), folder = std::move(folder), held](const Context& ctx,
                                                                              RunLog& log) {
        JobResult result{make_next_bake(folder)};
        try {
            const BakeResult baked = bake(ctx, manifest, {.out = result.out}, log);
            if (const std::optional<World>& world = baked.world) {
                const ExtentFigures& extent = world->statistics.extent;
                result.facts = {
                    {"Geology grid", grid_text(world->geology.frame)},
                    {"Land", percent_text(extent.land_share)},
                    {"Heights", fmt::format("{:.0f} to {:.0f} m", extent.height_m.lo, extent.height_m.hi)},
                    {"River reaches", std::to_string(world->waters.reaches.size())},
                    {"Lakes", std::to_string(world->waters.lakes.size())}};
            }
        } catch (...) {
            // The folder is this job's own, and the studio resumes no bake.
            std::error_code ignored;
            if (!is_world(result.out)) fs::remove_all(result.out, ignored);
            throw;
        }
        return result;
    };
}

Task tiles_task(fs::path world) {
    return [world = std::move(world)](const Context& ctx, RunLog& log) {
        inside(world.parent_path(), world / kTilesFolder);
        const TileResult tiles = write_tiles(ctx, {.world = world}, log);
        return JobResult{tiles.folder, {{"Tiles", std::to_string(tiles.tiles)}}};
    };
}

Task export_task(fs::path world, std::string target, std::optional<Area> part) {
    return [world = std::move(world), target = std::move(target), part](const Context& ctx, RunLog& log) {
        inside(world.parent_path(), world / "export" / fs::path(target).filename());
        ExportRequest request{.world = world, .target = target};
        if (part) request.window = window_over(read_world_header(world).meta.frame, *part);
        const fs::path out = export_world(ctx, request, log).folder;
        return JobResult{out, {{"To import it, see", (out / "IMPORT.md").string()}}};
    };
}

std::vector<fs::path> bakes_in(const fs::path& folder) {
    if (folder.empty()) return {};
    std::vector<fs::path> bakes = numbered_bakes(folder);
    std::erase_if(bakes, [&](const fs::path& bake) { return !lies_in(folder, bake) || !is_world(bake); });
    return bakes;
}

fs::path find_bake(const fs::path& folder, const std::string& name) {
    for (const fs::path& bake : bakes_in(folder)) {
        if (name.empty() || bake.filename() == name) return bake;
    }
    throw InputError(name.empty() ? "there is no bake yet. Bake the world first."
                                  : fmt::format("there is no bake \"{}\".", abridge(name)));
}

Json bakes_json(const fs::path& folder) {
    Json list = Json::array();
    for (const fs::path& bake : bakes_in(folder)) {
        try {
            const auto time = std::chrono::file_clock::to_sys(fs::last_write_time(bake / "meta.json"));
            list.items.push_back(Json::object(
                {{"name", bake.filename().string()},
                 {"seed", std::to_string(read_world_header(bake).meta.seed)},
                 {"time",
                  std::chrono::duration_cast<std::chrono::milliseconds>(time.time_since_epoch()).count()},
                 {"hasTiles", fs::exists(bake / kTilesFolder / kTileIndexFile)},
                 {"exports", names_in(bake / "export")}}));
        } catch (const InputError&) {
            continue;  // A damaged one hides no other.
        }
    }
    return list;
}

Jobs::~Jobs() {
    cancel();
    if (thread_.joinable()) thread_.join();
}

void Jobs::require_idle() const {
    if (running_) throw InputError("another job is running. Wait for it, or cancel it.");
}

void Jobs::begin(const std::string& kind) {
    require_idle();
    if (thread_.joinable()) thread_.join();
    const std::lock_guard lock(mutex_);
    running_ = true;
    cancelled_ = false;
    started_ = std::chrono::steady_clock::now();
    job_ = Json::object({{"id", ++count_},
                         {"kind", kind},
                         {"state", "running"},
                         {"stage", ""},
                         {"fraction", 0},
                         {"seconds", 0},
                         {"out", ""},
                         {"facts", Json::array()},
                         {"pictures", Json::array()},
                         {"notes", Json::array()}});
}

void Jobs::start(const std::string& kind, const fs::path& folder, Task task) {
    const std::lock_guard lock(starting_);
    begin(kind);
    thread_ = std::thread([this, folder, task = std::move(task)]() mutable {
        // What the task holds goes before its end is announced.
        run(folder, [&](const Context& ctx, RunLog& log) { return std::exchange(task, nullptr)(ctx, log); });
    });
}

void Jobs::run_here(const std::string& kind, const fs::path& folder, const Task& task) {
    const std::lock_guard lock(starting_);
    begin(kind);
    run(folder, task);
    const Json job = status();
    if (const Json* error = job.find("error")) throw InputError(error->text);
    if (job.find("state")->text == "cancelled") throw InputError("It was cancelled.");
}

void Jobs::set(const char* key, Json value) {
    {
        const std::lock_guard lock(mutex_);
        if (to_line(*job_.find(key)) == to_line(value)) return;
        job_.set(key, std::move(value));
        job_.set("seconds",
                 std::chrono::duration<double>(std::chrono::steady_clock::now() - started_).count());
    }
    changed_();
}

void Jobs::run(const fs::path& folder, const Task& task) {
    const auto check = [this] {
        if (cancelled_) throw Stopped();
    };
    Context ctx = stoppable(ctx_, check);
    ctx.on_progress = [&](double fraction) {
        check();
        set("fraction", std::floor(100 * fraction) / 100);
    };
    RunLog log;
    log.on_stage = [&](const std::string& name) {
        check();
        set("fraction", 0);
        set("stage", name);
    };

    Json end = Json::object({{"state", "done"}});
    try {
        const JobResult result = task(ctx, log);
        const fs::path out = result.out.lexically_relative(folder);
        Json facts = Json::array();
        for (const auto& [label, value] : result.facts) facts.items.push_back(Json::array({label, value}));
        end = Json::object({{"state", "done"},
                            {"fraction", 1},
                            {"out", out.string()},
                            {"facts", facts},
                            {"pictures", pictures_in(folder, out)}});
    } catch (const Stopped&) {
        end.set("state", "cancelled");
    } catch (const std::bad_alloc&) {
        end = Json::object(
            {{"state", "failed"}, {"error", "out of memory. Close other programs, or choose larger cells."}});
    } catch (const std::exception& error) {
        end = Json::object({{"state", "failed"}, {"error", error.what()}});
    }
    end.set("notes", log.notes());
    end.set("seconds", log.seconds());
    {
        const std::lock_guard lock(mutex_);
        for (const Json& member : end.items) job_.set(member.key, member);
        running_ = false;
    }
    changed_();
}

Json Jobs::status() const {
    const std::lock_guard lock(mutex_);
    return job_;
}

}  // namespace thalweg::studio
