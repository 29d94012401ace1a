// Chooses the world that the 3D view shows, and hands /view/api/ on to it.
#pragma once

#include <filesystem>
#include <mutex>

#include "studio/server.hpp"
#include "view/viewer.hpp"

namespace thalweg::studio {

/// Any thread may call it.
class ViewRoutes {
public:
    /// `given` is the stored world or globe that the command line named, or empty.
    ViewRoutes(Context context, std::filesystem::path given)
        : ctx_(std::move(context)), given_(std::move(given)) {}

    bool has_given_world() const { return !given_.empty(); }

    /// `folder` is that of the open project, or empty.
    std::optional<view::Reply> answer(std::string_view route, const Request& request,
                                      const std::filesystem::path& folder);

private:
    Context ctx_;
    std::filesystem::path given_;
    std::mutex mutex_;
    /// It stays while its project does, so that a new bake does not change the world under an open view.
    std::filesystem::path chosen_;
    std::filesystem::path viewed_;
    std::shared_ptr<view::Viewer> viewer_;
};

}  // namespace thalweg::studio
