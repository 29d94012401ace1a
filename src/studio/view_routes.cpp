#include "studio/view_routes.hpp"

#include "studio/jobs.hpp"
#include "studio/replies.hpp"

namespace thalweg::studio {

std::optional<view::Reply> ViewRoutes::answer(std::string_view route, const Request& request,
                                              const std::filesystem::path& folder) {
    std::unique_lock lock(mutex_);
    if (route == "open" && request.post) {
        const std::string name = request.query.has("world") ? request.query.text("world") : "";
        chosen_ = name == "globe" && has_globe(folder) ? folder / name : find_bake(folder, name);
        return json_reply(Json::object({{"world", chosen_.filename().string()}}));
    }
    if (folder.empty() || chosen_.parent_path() != folder) {
        const bool only_globe = has_globe(folder) && bakes_in(folder).empty();
        chosen_ = folder.empty() && has_given_world() ? given_
                  : only_globe                        ? folder / "globe"
                                                      : find_bake(folder, "");
    }
    if (!viewer_ || viewed_ != chosen_) {
        viewer_ = std::make_shared<view::Viewer>(chosen_, ctx_);
        viewed_ = chosen_;
    }
    const std::shared_ptr<view::Viewer> own = viewer_;
    lock.unlock();
    std::optional<view::Reply> reply = own->answer(route, request.query, request.body);
    if (reply && reply->next)
        reply->next = [own, next = std::move(reply->next)](std::string& bytes) { return next(bytes); };
    return reply;
}

}  // namespace thalweg::studio
