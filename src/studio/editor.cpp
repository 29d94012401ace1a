#include "studio/editor.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "pipeline/presets.hpp"
#include "pipeline/text.hpp"
#include "pipeline/version.hpp"
#include "studio/panels.hpp"
#include "studio/pictures.hpp"
#include "studio/replies.hpp"
#include "studio/starts.hpp"

namespace thalweg::studio {
namespace {

namespace fs = std::filesystem;
using view::Query;
using view::Reply;

constexpr int kMostCanvasSide = 16384;

bool is_set(const Query& query, const char* name) {
    return query.has(name) && query.text(name) == "true";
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

Part sheet_of(const Query& query) {
    const std::string& name = query.text("sheet");
    if (name != "classes" && name != "overlay")
        throw InputError("there is no such sheet. Choose classes or overlay.");
    return name == "classes" ? kPainting : kOverlay;
}

}  // namespace

Editor::Editor(Context context, fs::path home, const fs::path& manifest_file, Preview& preview, Jobs& jobs,
               Bell& bell)
    : ctx_(std::move(context)), home_(std::move(home)), preview_(preview), jobs_(jobs), bell_(bell) {
    if (manifest_file.empty()) return;
    open({ctx_, manifest_file}, {});
    home_ = open_project().folder();
}

Outline Editor::outline() {
    const std::lock_guard lock(outline_mutex_);
    return outline_;
}

void Editor::look_at_disk() {
    if (const std::unique_lock lock(project_mutex_, std::try_to_lock); lock && project_) update_outline();
}

Project& Editor::open_project() {
    if (!project_) throw InputError("no project is open. Start one first.");
    return *project_;
}

void Editor::update_outline(const std::function<void(Outline&)>& more) {
    const std::vector<std::string> changed = open_project().changed_on_disk();
    {
        const std::lock_guard lock(outline_mutex_);
        outline_.folder = open_project().folder();
        outline_.canvas = canvas_of(open_project());
        outline_.revision = revision_;
        outline_.unsaved = open_project().unsaved();
        outline_.changed_on_disk = changed;
        if (more) more(outline_);
    }
}

void Editor::edited(const Query& query, bool afresh) {
    const Project& now = open_project();
    ++revision_;
    update_outline(
        [&](Outline& shown) { shown.editor = query.has("tab") ? abridge(query.text("tab")) : ""; });
    preview_.show({now.manifest(), now.frame(), now.work().classes, now.work().overlay}, revision_, afresh);
    std::string failure;
    try {
        // A project that has just been read has nothing new to keep.
        if (!afresh) now.keep();
    } catch (const RunError& error) {
        failure = error.what();
    }
    update_outline([&](Outline& shown) { shown.recovery_error = failure; });
    bell_.ring();
}

void Editor::open(Project opened, const Query& query) {
    project_ = std::move(opened);
    ++epoch_;
    edited(query, true);
}

Json Editor::state_json() const {
    Json offered = Json::array();
    for (const Preset& preset : presets())
        offered.items.push_back(Json::object({{"name", preset.name}, {"summary", preset.summary}}));
    return Json::object({{"version", version()},
                         {"revision", revision_},
                         {"project", project_ ? project_json(*project_, epoch_) : Json()},
                         {"folder", home_.string()},
                         {"projects", projects_in(home_)},
                         {"presets", offered}});
}

void Editor::write_first_files(const fs::path& folder, const Request& request) {
    const Query& query = request.query;
    const std::string& kind = query.text("kind");
    if (kind == "blank") {
        start_blank(ctx_, folder,
                    {query.whole("width", 16, kMostCanvasSide), query.whole("height", 16, kMostCanvasSide),
                     query.number("widthKm", 0.1, 1e5), is_set(query, "wraps")});
    } else if (kind == "preset") {
        start_preset(folder, query.text("preset"), query.text("seed"));
    } else if (kind == "traced") {
        start_traced(ctx_, folder, query.text("preset"), query.text("seed"));
    } else if (kind == "globe") {
        jobs_.run_here(kind, folder, [&](const Context& own, RunLog& log) {
            start_globe(own, folder, query.text("seed"), log);
            return JobResult{folder / "globe"};
        });
    } else if (kind == "file") {
        start_from_file(ctx_, folder, query.text("file"), request.body,
                        query.has("as") ? query.text("as") : "auto");
    } else {
        throw InputError("there is no such start. Choose open, blank, preset, traced, globe or file.");
    }
}

Json Editor::start(const Request& request) {
    jobs_.require_idle();
    const std::string& name = request.query.text("name");
    if (request.query.text("kind") == "open") {
        if (std::ranges::count(projects_in(home_), name) == 0)
            throw InputError(fmt::format("there is no project \"{}\" in {}.", abridge(name), home_.string()));
        open({ctx_, home_ / name / "manifest.json"}, request.query);
    } else {
        const fs::path folder = make_project_folder(home_, name);
        try {
            write_first_files(folder, request);
            open({ctx_, folder / "manifest.json"}, request.query);
        } catch (...) {
            std::error_code ignored;
            fs::remove_all(folder, ignored);
            throw;
        }
    }
    return state_json();
}

Json Editor::save(bool overwrite) {
    const Project::Saved saved = open_project().save(overwrite);
    update_outline([](Outline& shown) { shown.recovery_error.clear(); });
    bell_.ring();
    return Json::object({{"files", saved.files}, {"notes", saved.notes}});
}

Json Editor::start_job(const Query& query) {
    jobs_.require_idle();
    const std::string& kind = query.text("kind");
    const fs::path folder = open_project().folder();
    if (kind == "plan" || kind == "bake") {
        const Json saved = save(false);
        Manifest manifest = open_project().manifest();
        // Marks that wait for their first stroke are no mistake to be told of.
        if (manifest.planet.overlay.empty()) manifest.planet.overlay_legend.clear();
        const Task task = (kind == "plan" ? plan_task : bake_task)(std::move(manifest), folder);
        jobs_.start(kind, folder, [task, saved](const Context& own, RunLog& log) {
            for (const Json& note : saved.find("notes")->items) log.note({note.text});
            return task(own, log);
        });
    } else if (kind == "tiles" || kind == "export") {
        const fs::path bake = find_bake(folder, query.has("bake") ? query.text("bake") : "");
        jobs_.start(kind, folder,
                    kind == "tiles"
                        ? tiles_task(bake)
                        : export_task(bake, query.text("target"), area_of(query, canvas_of(open_project()))));
    } else {
        throw InputError("there is no such job. Choose plan, bake, tiles or export.");
    }
    bell_.ring();
    return jobs_.status();
}

std::optional<Json> Editor::change_project(std::string_view route, const Request& request) {
    const Query& query = request.query;
    if (route == "start") return start(request);
    if (route == "save") return save(is_set(query, "overwrite"));
    if (route == "job") return start_job(query);
    if (route == "sheet") {
        if (query.text("epoch") != std::to_string(epoch_))
            throw InputError("the sheet has been replaced. Load the page again.");
        open_project().paint(sheet_of(query), request.body);
        edited(query);
        return Json::object({{"revision", revision_}});
    }
    if (route == "edit") {
        open_project().edit(read_changes(request.body));
        edited(query);
    } else if (route == "remove") {
        const Part part = text_called(query.text("file"));
        if (part == kManifest) throw InputError("only a class or a mark can be removed.");
        open_project().remove(part, query.whole("index", 0, kMostClasses),
                              part == kLegend ? query.whole("into", 0, kMostClasses) : 0);
        ++epoch_;
        edited(query);
    } else if (route == "revert") {
        open(open_project().reverted(), query);
        open_project().forget();
    } else {
        return std::nullopt;
    }
    return state_json();
}

std::optional<Reply> Editor::get(std::string_view route, const Query& query) {
    const std::lock_guard lock(project_mutex_);
    if (route == "state") return json_reply(state_json());
    if (route == "declarations")
        return json_reply(declarations_json(project_ ? project_->manifest() : default_manifest("painting")));
    if (route != "sheet") return std::nullopt;
    const Work& work = open_project().work();
    const Sheet& sheet = sheet_of(query) == kPainting ? work.classes : work.overlay;
    return Reply{.body = sheet ? pack_runs(*sheet) : ""};
}

std::optional<Reply> Editor::post(std::string_view route, const Request& request) {
    try {
        const std::lock_guard lock(project_mutex_);
        const std::optional<Json> result = change_project(route, request);
        return result ? std::optional(json_reply(*result)) : std::nullopt;
    } catch (const Conflict& conflict) {
        return json_reply(Json::object({{"refused", conflict.what()}, {"files", conflict.files}}));
    } catch (const InputError& error) {
        return json_reply(Json::object({{"refused", error.what()}}));
    }
}

}  // namespace thalweg::studio
