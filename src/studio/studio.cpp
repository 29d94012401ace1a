#include "studio/studio.hpp"

#include <fmt/core.h>

#include "studio/editor.hpp"
#include "studio/pictures.hpp"
#include "studio/replies.hpp"
#include "studio/view_routes.hpp"

namespace thalweg::studio {
namespace {

namespace fs = std::filesystem;
using view::Query;
using view::Reply;

/// With threads of its own, so that none waits for another's turn.
Context apart(const Context& ctx) {
    return {ctx.executor ? make_thread_pool(ctx.threads()) : nullptr, ctx.simd};
}

/// What the command line asks for. Either of the last two may be empty.
struct Opening {
    fs::path home;
    fs::path manifest_file;
    fs::path world;
};

Opening opening_for(const fs::path& input, const fs::path& home) {
    if (input.empty()) return {home};
    // A stored world's own manifest is a record, and not for editing.
    const fs::path folder = input.filename() == "manifest.json" ? fs::absolute(input).parent_path() : input;
    if (is_made(folder)) return {.home = home, .world = fs::canonical(folder)};
    std::error_code unreadable;
    if (!fs::is_directory(input, unreadable)) return {home, input};
    if (fs::exists(input / "manifest.json", unreadable)) return {home, input / "manifest.json"};
    return {fs::canonical(input)};
}

}  // namespace

struct Studio::State {
    State(const Context& ctx, const Opening& opening)
        : preview(apart(ctx), [this] { bell.ring(); }),
          jobs(apart(ctx), [this] { bell.ring(); }),
          editor(ctx, opening.home, opening.manifest_file, preview, jobs, bell),
          pictures(ctx, preview),
          view(ctx, opening.world) {}

    Bell bell;
    Preview preview;
    Jobs jobs;
    Editor editor;
    Pictures pictures;
    ViewRoutes view;

    Json status_json() {
        editor.look_at_disk();
        // In this order, so that the picture's revision is never ahead of the project's.
        const Json shown = preview_json(preview.snapshot());
        const Outline now = editor.outline();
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

    std::optional<Reply> get(std::string_view route, const Query& query) {
        if (route == "events") return events();
        if (route == "status") return json_reply(status_json());
        const Outline project = editor.outline();
        if (route == "bakes") return json_reply(bakes_json(project.folder));
        if (std::optional<Reply> reply = pictures.get(route, query, project)) return reply;
        return editor.get(route, query);
    }

    std::optional<Reply> post(std::string_view route, const Request& request) {
        if (route == "hold") {
            preview.hold();
        } else if (route == "cancel") {
            jobs.cancel();
        } else {
            return editor.post(route, request);
        }
        return json_reply(Json::object());
    }
};

Studio::Studio(const fs::path& input, const fs::path& home, const Context& ctx)
    : state_(std::make_unique<State>(ctx, opening_for(input, fs::canonical(home)))) {}

Studio::~Studio() = default;

std::string_view Studio::first_page() const {
    return state_->view.has_given_world() ? "/view" : "/";
}

std::optional<Reply> Studio::answer(const Request& request) {
    constexpr std::string_view kStudio = "/api/";
    constexpr std::string_view kView = "/view/api/";
    if (request.path.starts_with(kView))
        return state_->view.answer(request.path.substr(kView.size()), request,
                                   state_->editor.outline().folder);
    if (!request.path.starts_with(kStudio)) return std::nullopt;
    const std::string_view route = request.path.substr(kStudio.size());
    return request.post ? state_->post(route, request) : state_->get(route, request.query);
}

}  // namespace thalweg::studio
