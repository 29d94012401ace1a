#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "core/parallel.hpp"
#include "pipeline/colour_json.hpp"
#include "pipeline/plan.hpp"
#include "pipeline/presets.hpp"
#include "pipeline/text.hpp"
#include "pipeline/version.hpp"
#include "studio/jobs.hpp"
#include "studio/panels.hpp"
#include "studio/preview.hpp"
#include "studio/starts.hpp"
#include "studio/studio.hpp"
#include "view/viewer.hpp"

namespace thalweg::studio {
namespace {

namespace fs = std::filesystem;
using view::Query;
using view::Reply;

constexpr int kMostPictureSide = 4096;
constexpr int kMostCanvasSide = 16384;

/// A file's name need not be UTF-8.
Reply json_reply(const Json& json) {
    return {"application/json", repair_utf8(to_line(json))};
}

bool is_set(const Query& query, const char* name) {
    return query.has(name) && query.text(name) == "true";
}

/// A stored world or a globe.
bool is_made(const fs::path& folder) {
    std::error_code unreadable;
    return fs::exists(folder / "meta.json", unreadable);
}

std::vector<std::string> projects_in(const fs::path& home) {
    std::error_code unreadable;
    const auto is_project = [&](const fs::path& folder) {
        return fs::is_regular_file(folder / "manifest.json", unreadable) && !is_made(folder) &&
               lies_in(home, folder);
    };
    std::vector<std::string> names;
    if (is_project(home)) names.emplace_back(".");
    for (const fs::directory_entry& entry : fs::directory_iterator(home, unreadable)) {
        if (is_project(entry.path())) names.push_back(entry.path().filename());
    }
    std::ranges::sort(names);
    return names;
}

Json preview_json(const Preview::Snapshot& snapshot) {
    constexpr std::array kStates{"solving", "refining", "done", "failed"};
    const Progress& progress = snapshot.progress;
    Json reaches = Json::array();
    Json layers = Json::array();
    if (const Shared<Scene>& scene = snapshot.scene) {
        for (const Layer& layer : layers_of(*scene))
            layers.items.push_back(Json::object({{"name", layer.name}, {"title", layer.title}}));
        for (std::size_t i = 0; i < scene->legend.classes.size(); ++i) {
            const LegendClass& kind = scene->legend.classes[i];
            const double share = i < progress.shares.size() ? progress.shares[i] : 0;
            Json& reach = reaches.items.emplace_back(Json::object({{"share", share}}));
            if (!kind.land()) continue;
            if (share == 0) {
                if (kind.pictured) reach.set("readsAs", reads_as(kind.pictured->slope_deg));
                continue;
            }
            reach.set("peakM", progress.reach[i].peak_m);
            reach.set("slopeDeg", progress.reach[i].slope_deg);
            reach.set("readsAs", reads_as(progress.reach[i].slope_deg));
            reach.set("remark", shortfall_of(kind, progress.reach[i]));
        }
    }
    Json json = Json::object({{"serial", snapshot.scene ? snapshot.serial : 0},
                              {"revision", snapshot.revision},
                              {"state", kStates[static_cast<int>(progress.state)]},
                              {"cellM", progress.cell_m},
                              {"finestCellM", progress.finest_cell_m},
                              {"reach", reaches},
                              {"layers", layers}});
    if (!progress.error.empty()) json.set("error", progress.error);
    return json;
}

/// The length of a head in JSON, that head, and then the pixels.
Reply picture_reply(const Context& ctx, const Picture& picture, const Frame& canvas, int serial,
                    int revision) {
    constexpr int kRampSteps = 24;
    std::vector<std::string> ramp;
    if (!picture.key.ramp.empty()) {
        const ColourTable colours(picture.key.ramp);
        for (int i = 0; i <= kRampSteps; ++i)
            ramp.push_back(colour_text(colours(static_cast<float>(i) / kRampSteps)));
    }
    const Area& area = picture.area;
    const Canvas& pixels = picture.canvas;
    std::string head = to_line(Json::object(
        {{"rect", Json::object({{"x", area.x * canvas.width},
                                {"y", area.y * canvas.height},
                                {"width", area.width * canvas.width},
                                {"height", area.height * canvas.height}})},
         {"width", pixels.width()},
         {"height", pixels.height()},
         {"serial", serial},
         {"revision", revision},
         {"key", Json::object(
                     {{"caption", picture.key.heading}, {"ramp", ramp}, {"labels", picture.key.labels}})}}));
    head.resize((head.size() + 3) / 4 * 4, ' ');

    Reply reply;
    reply.append(std::array{static_cast<std::uint32_t>(head.size())});
    reply.body += head;
    const std::size_t first = reply.body.size();
    reply.body.resize(first + sizeof(Pixel) * pixels.size());
    char* out = reply.body.data() + first;
    parallel_cells(ctx, {pixels.width(), pixels.height()}, [out, in = pixels.data()](std::size_t i) {
        const Pixel pixel{in[i]};
        std::memcpy(out + sizeof(Pixel) * i, &pixel, sizeof(Pixel));
    });
    return reply;
}

/// Wakes the streams of status.
class Bell {
public:
    void ring() {
        {
            const std::lock_guard lock(mutex_);
            ++rings_;
        }
        rung_.notify_all();
    }

    /// Returns once it has rung since `heard`, or after a second.
    void wait(std::uint64_t& heard) {
        std::unique_lock lock(mutex_);
        rung_.wait_for(lock, std::chrono::seconds(1), [&] { return rings_ != heard; });
        heard = rings_;
    }

private:
    std::mutex mutex_;
    std::condition_variable rung_;
    std::uint64_t rings_ = 1;
};

/// With threads of its own, so that none waits for another's turn.
Context apart(const Context& ctx) {
    return {ctx.executor ? make_thread_pool(ctx.threads()) : nullptr, ctx.simd};
}

}  // namespace

struct Studio::State {
    /// What the stream and the pictures need of the project, which a long edit must not keep from them.
    struct Outline {
        fs::path folder;
        Frame canvas;
        int revision = 0;
        std::string editor;
        bool unsaved = false;
        std::vector<std::string> changed_on_disk;
        std::string recovery_error;
    };

    struct StoredScene {
        fs::path folder;
        fs::file_time_type time;
        Shared<Scene> scene;
    };

    explicit State(Context context) : ctx(std::move(context)) {}

    Context ctx;
    fs::path home;
    /// What the command line named, if that was a stored world or a globe.
    fs::path given_world;
    Bell bell;

    std::mutex project_mutex;
    std::optional<Project> project;
    /// Not from 0, so that a page that has outlived one run reads the next one's sheets.
    int epoch = static_cast<int>(std::chrono::system_clock::now().time_since_epoch() /
                                 std::chrono::milliseconds(10) % 1'000'000'000);
    int revision = 0;

    std::mutex outline_mutex;
    Outline outline;

    std::mutex scenes_mutex;
    /// The bakes drawn last, latest first.
    std::vector<StoredScene> scenes;

    std::mutex viewer_mutex;
    fs::path chosen_world;
    fs::path viewed_world;
    std::shared_ptr<view::Viewer> viewer;

    Preview preview{apart(ctx), [this] { bell.ring(); }};
    Jobs jobs{apart(ctx), [this] { bell.ring(); }};

    // With `project_mutex` held.

    Project& open_project() {
        if (!project) throw InputError("no project is open. Start one first.");
        return *project;
    }

    void update_outline(const std::function<void(Outline&)>& more = {}) {
        const std::vector<std::string> changed = open_project().changed_on_disk();
        {
            const std::lock_guard lock(outline_mutex);
            outline.folder = open_project().folder();
            outline.canvas = canvas_of(open_project());
            outline.revision = revision;
            outline.unsaved = open_project().unsaved();
            outline.changed_on_disk = changed;
            if (more) more(outline);
        }
    }

    /// After every change to the project.
    void edited(const Query& query, bool afresh = false) {
        const Project& now = open_project();
        ++revision;
        update_outline(
            [&](Outline& shown) { shown.editor = query.has("tab") ? abridge(query.text("tab")) : ""; });
        preview.show({now.manifest(), now.frame(), now.work().classes, now.work().overlay}, revision, afresh);
        std::string failure;
        try {
            // A project that has just been read has nothing new to keep.
            if (!afresh) now.keep();
        } catch (const RunError& error) {
            failure = error.what();
        }
        update_outline([&](Outline& shown) { shown.recovery_error = failure; });
        bell.ring();
    }

    void open(Project opened, const Query& query) {
        project = std::move(opened);
        ++epoch;
        edited(query, true);
    }

    Json state_json() const {
        Json offered = Json::array();
        for (const Preset& preset : presets())
            offered.items.push_back(Json::object({{"name", preset.name}, {"summary", preset.summary}}));
        return Json::object({{"version", version()},
                             {"project", project ? project_json(*project, epoch) : Json()},
                             {"folder", home.string()},
                             {"projects", projects_in(home)},
                             {"presets", offered}});
    }

    void write_first_files(const fs::path& folder, const Request& request) {
        const Query& query = request.query;
        const std::string& kind = query.text("kind");
        if (kind == "blank") {
            start_blank(
                ctx, folder,
                {query.whole("width", 16, kMostCanvasSide), query.whole("height", 16, kMostCanvasSide),
                 query.number("widthKm", 0.1, 1e5), is_set(query, "wraps")});
        } else if (kind == "preset") {
            start_preset(folder, query.text("preset"), query.text("seed"));
        } else if (kind == "globe") {
            jobs.run_here(kind, folder, [&](const Context& own, RunLog& log) {
                start_globe(own, folder, query.text("seed"), log);
                return JobResult{folder / "globe"};
            });
        } else if (kind == "file") {
            start_from_file(ctx, folder, query.text("file"), request.body,
                            query.has("as") ? query.text("as") : "auto");
        } else {
            throw InputError("there is no such start. Choose open, blank, preset, globe or file.");
        }
    }

    Json start(const Request& request) {
        jobs.require_idle();
        const std::string& name = request.query.text("name");
        if (request.query.text("kind") == "open") {
            if (std::ranges::count(projects_in(home), name) == 0)
                throw InputError(
                    fmt::format("there is no project \"{}\" in {}.", abridge(name), home.string()));
            open({ctx, home / name / "manifest.json"}, request.query);
        } else {
            const fs::path folder = make_project_folder(home, name);
            try {
                write_first_files(folder, request);
                open({ctx, folder / "manifest.json"}, request.query);
            } catch (...) {
                std::error_code ignored;
                fs::remove_all(folder, ignored);
                throw;
            }
        }
        const std::lock_guard lock(viewer_mutex);
        chosen_world.clear();
        return state_json();
    }

    Json save(bool overwrite) {
        const Project::Saved saved = open_project().save(overwrite);
        update_outline([](Outline& shown) { shown.recovery_error.clear(); });
        bell.ring();
        return Json::object({{"files", saved.files}, {"notes", saved.notes}});
    }

    Json start_job(const Query& query) {
        jobs.require_idle();
        const std::string& kind = query.text("kind");
        const fs::path folder = open_project().folder();
        if (kind == "plan" || kind == "bake") {
            const Json saved = save(false);
            Manifest manifest = open_project().manifest();
            // Marks that wait for their first stroke are no mistake to be told of.
            if (manifest.planet.overlay.empty()) manifest.planet.overlay_legend.clear();
            const Task task = (kind == "plan" ? plan_task : bake_task)(std::move(manifest), folder);
            jobs.start(kind, folder, [task, saved](const Context& own, RunLog& log) {
                for (const Json& note : saved.find("notes")->items) log.note({note.text});
                return task(own, log);
            });
        } else if (kind == "tiles" || kind == "export") {
            const fs::path bake = find_bake(folder, query.has("bake") ? query.text("bake") : "");
            jobs.start(kind, folder,
                       kind == "tiles" ? tiles_task(bake) : export_task(bake, query.text("target")));
        } else {
            throw InputError("there is no such job. Choose plan, bake, tiles or export.");
        }
        bell.ring();
        return jobs.status();
    }

    static Part sheet_of(const Query& query) {
        const std::string& name = query.text("sheet");
        if (name != "classes" && name != "overlay")
            throw InputError("there is no such sheet. Choose classes or overlay.");
        return name == "classes" ? kPainting : kOverlay;
    }

    std::optional<Json> change_project(std::string_view route, const Request& request) {
        const Query& query = request.query;
        if (route == "start") return start(request);
        if (route == "save") return save(is_set(query, "overwrite"));
        if (route == "job") return start_job(query);
        if (route == "sheet") {
            if (query.text("epoch") != std::to_string(epoch))
                throw InputError("the sheet has been replaced. Load the page again.");
            open_project().paint(sheet_of(query), request.body);
            edited(query);
            return Json::object({{"revision", revision}});
        }
        if (route == "edit") {
            open_project().edit(read_changes(request.body));
            edited(query);
        } else if (route == "remove") {
            const Part part = text_called(query.text("file"));
            if (part == kManifest) throw InputError("only a class or a mark can be removed.");
            open_project().remove(part, query.whole("index", 0, kMostClasses),
                                  part == kLegend ? query.whole("into", 0, kMostClasses) : 0);
            ++epoch;
            edited(query);
        } else if (route == "revert") {
            open(open_project().reverted(), query);
            open_project().forget();
        } else {
            return std::nullopt;
        }
        return state_json();
    }

    std::optional<Reply> read_project(std::string_view route, const Query& query) {
        if (route == "state") return json_reply(state_json());
        if (route == "declarations")
            return json_reply(
                declarations_json(project ? project->manifest() : default_manifest("painting")));
        if (route != "sheet") return std::nullopt;
        const Work& work = open_project().work();
        const Sheet& sheet = sheet_of(query) == kPainting ? work.classes : work.overlay;
        return Reply{.body = sheet ? pack_runs(*sheet) : ""};
    }

    // Without it.

    Outline current_outline() {
        const std::lock_guard lock(outline_mutex);
        return outline;
    }

    /// An empty name stands for the latest.
    static fs::path find_bake(const fs::path& folder, const std::string& name) {
        for (const fs::path& bake : folder.empty() ? std::vector<fs::path>() : bakes_in(folder)) {
            if (name.empty() || bake.filename() == name) return bake;
        }
        throw InputError(name.empty() ? "there is no bake yet. Bake the world first."
                                      : fmt::format("there is no bake \"{}\".", abridge(name)));
    }

    Json status_json() {
        if (const std::unique_lock lock(project_mutex, std::try_to_lock); lock && project) update_outline();
        // In this order, so that the picture's revision is never ahead of the project's.
        const Json shown = preview_json(preview.snapshot());
        const Outline now = current_outline();
        Json status = Json::object({{"revision", now.revision},
                                    {"editor", now.editor},
                                    {"unsaved", now.unsaved},
                                    {"changedOnDisk", now.changed_on_disk},
                                    {"preview", shown},
                                    {"job", jobs.status()}});
        if (!now.recovery_error.empty()) status.set("recoveryError", now.recovery_error);
        return status;
    }

    Reply events() {
        return {"text/event-stream", "retry: 500\n\n",
                [this, heard = std::uint64_t{0}, sent = std::string()](std::string& bytes) mutable {
                    bell.wait(heard);
                    const std::string status = json_reply(status_json()).body;
                    if (std::exchange(sent, status) != status) bytes = fmt::format("data: {}\n\n", status);
                    return true;
                }};
    }

    Shared<Scene> stored_scene(const fs::path& folder) {
        constexpr std::size_t kCompared = 2;
        const fs::file_time_type time = fs::last_write_time(folder / "meta.json");
        const std::lock_guard lock(scenes_mutex);
        const auto found = std::ranges::find_if(
            scenes, [&](const StoredScene& each) { return each.folder == folder && each.time == time; });
        if (found != scenes.end()) {
            std::rotate(scenes.begin(), found, found + 1);
        } else {
            scenes.resize(std::min(scenes.size(), kCompared - 1));
            scenes.insert(scenes.begin(), {folder, time, std::make_shared<Scene>(read_scene(ctx, folder))});
        }
        return scenes.front().scene;
    }

    Reply picture(const Query& query) {
        Reply reply;
        preview.look([&](const Preview::Snapshot& live) { reply = picture(query, live); });
        return reply;
    }

    Reply picture(const Query& query, const Preview::Snapshot& live) {
        const Outline now = current_outline();
        const Shared<Scene> scene =
            query.has("bake") ? stored_scene(find_bake(now.folder, query.text("bake"))) : live.scene;
        const int side = query.whole("side", 1, kMostPictureSide);
        // A page may ask just as another project is opened, which is no fault of its own.
        if (!scene)
            return picture_reply(ctx, {Canvas(1, 1, Palette().water.back().colour)}, now.canvas, 0, 0);
        Area area;
        if (query.has("width")) {
            const double width = now.canvas.width;
            const double height = now.canvas.height;
            area = {query.number("x", -2 * width, 2 * width) / width,
                    query.number("y", -height, 2 * height) / height,
                    query.number("width", 1e-3, 2 * width) / width,
                    query.number("height", 1e-3, 3 * height) / height};
        }
        const float top_m = live.scene ? live.scene->extremes_m().hi : 0;
        return picture_reply(ctx, draw_scene(ctx, *scene, query.text("layer"), area, side, top_m), now.canvas,
                             live.serial, live.revision);
    }

    /// Width and height as 32-bit numbers, and then the rows as floats.
    Reply heights(const Query& query) {
        const Shared<Scene> scene =
            query.has("bake") ? stored_scene(find_bake(current_outline().folder, query.text("bake")))
                              : preview.snapshot().scene;
        if (!scene) throw InputError("there is no preview yet. Wait for one.");
        const Grid<float> height_m = scene_heights(ctx, *scene, {}, query.whole("side", 1, kMostPictureSide));
        Reply reply;
        reply.append(std::array<std::int32_t, 2>{height_m.width(), height_m.height()});
        reply.append(height_m);
        return reply;
    }

    Json probe(const Query& query) {
        constexpr double kFar = 1e9;
        const Frame canvas = current_outline().canvas;
        const Shared<Scene> scene = preview.snapshot().scene;
        if (!scene) return Json::object({{"heightM", Json()}, {"slopeDeg", Json()}});
        const Probe found = probe_scene(*scene, query.number("x", -kFar, kFar) / canvas.width,
                                        query.number("y", -kFar, kFar) / canvas.height);
        return Json::object({{"heightM", found.height_m}, {"slopeDeg", found.slope_deg}});
    }

    Reply file(const Query& query) {
        const fs::path folder = current_outline().folder;
        const std::string& name = query.text("path");
        const bool allowed = !folder.empty() && name.find('\0') == std::string::npos &&
                             name.ends_with(".png") && lies_in(folder, folder / name);
        std::optional<std::string> bytes = allowed ? read_bytes(folder / name) : std::nullopt;
        if (!bytes) throw InputError("there is no such picture in the project's folder.");
        return {"image/png", std::move(*bytes)};
    }

    std::optional<Reply> get(std::string_view route, const Query& query) {
        if (route == "events") return events();
        if (route == "status") return json_reply(status_json());
        if (route == "picture") return picture(query);
        if (route == "heights") return heights(query);
        if (route == "probe") return json_reply(probe(query));
        if (route == "file") return file(query);
        if (route == "bakes") {
            const fs::path folder = current_outline().folder;
            return json_reply(folder.empty() ? Json::array() : bakes_json(folder));
        }
        const std::lock_guard lock(project_mutex);
        return read_project(route, query);
    }

    std::optional<Reply> post(std::string_view route, const Request& request) {
        if (route == "hold") preview.hold();
        if (route == "cancel") jobs.cancel();
        if (route == "hold" || route == "cancel") return json_reply(Json::object());
        try {
            const std::lock_guard lock(project_mutex);
            const std::optional<Json> result = change_project(route, request);
            return result ? std::optional(json_reply(*result)) : std::nullopt;
        } catch (const Conflict& conflict) {
            return json_reply(Json::object({{"refused", conflict.what()}, {"files", conflict.files}}));
        } catch (const InputError& error) {
            return json_reply(Json::object({{"refused", error.what()}}));
        }
    }

    std::optional<Reply> view(std::string_view route, const Request& request) {
        const fs::path folder = current_outline().folder;
        std::unique_lock lock(viewer_mutex);
        if (route == "open" && request.post) {
            const std::string name = request.query.has("world") ? request.query.text("world") : "";
            const bool is_globe = name == "globe" && !folder.empty() && is_made(folder / name) &&
                                  lies_in(folder, folder / name);
            chosen_world = is_globe ? folder / name : find_bake(folder, name);
            return json_reply(Json::object({{"world", chosen_world.filename().string()}}));
        }
        // Once chosen it stays, so that a new bake does not change the world under an open view.
        if (chosen_world.empty())
            chosen_world = folder.empty() && !given_world.empty() ? given_world : find_bake(folder, "");
        if (!viewer || viewed_world != chosen_world) {
            viewer = std::make_shared<view::Viewer>(chosen_world, ctx);
            viewed_world = chosen_world;
        }
        const std::shared_ptr<view::Viewer> own = viewer;
        lock.unlock();
        std::optional<Reply> reply = own->answer(route, request.query, request.body);
        if (reply && reply->next)
            reply->next = [own, next = std::move(reply->next)](std::string& bytes) { return next(bytes); };
        return reply;
    }
};

Studio::Studio(const fs::path& input, const fs::path& home, Context context)
    : state_(std::make_unique<State>(std::move(context))) {
    State& state = *state_;
    state.home = fs::canonical(home);
    if (input.empty()) return;
    // A stored world's own manifest is a record, and not for editing.
    if (const fs::path folder =
            input.filename() == "manifest.json" ? fs::absolute(input).parent_path() : input;
        is_made(folder)) {
        state.given_world = fs::canonical(folder);
        return;
    }
    std::error_code unreadable;
    const bool is_folder = fs::is_directory(input, unreadable);
    if (is_folder && !fs::exists(input / "manifest.json", unreadable)) {
        state.home = fs::canonical(input);
        return;
    }
    state.open({state.ctx, is_folder ? input / "manifest.json" : input}, {});
    state.home = state.open_project().folder();
}

Studio::~Studio() = default;

std::string_view Studio::first_page() const {
    return state_->given_world.empty() ? "/" : "/view";
}

std::optional<Reply> Studio::answer(const Request& request) {
    constexpr std::string_view kStudio = "/api/";
    constexpr std::string_view kView = "/view/api/";
    if (request.path.starts_with(kView)) return state_->view(request.path.substr(kView.size()), request);
    if (!request.path.starts_with(kStudio)) return std::nullopt;
    const std::string_view route = request.path.substr(kStudio.size());
    return request.post ? state_->post(route, request) : state_->get(route, request.query);
}

}  // namespace thalweg::studio
