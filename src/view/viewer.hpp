// The server's half of the 3D view. See docs/viewer.md.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "core/context.hpp"
#include "view/globe_routes.hpp"
#include "view/reply.hpp"

namespace thalweg::view {

/// One stored world or globe. Any thread may call it.
class Viewer {
public:
    /// Throws InputError if the folder holds neither.
    Viewer(const std::filesystem::path& folder, Context context);
    Viewer(const Viewer&) = delete;
    Viewer& operator=(const Viewer&) = delete;
    ~Viewer();

    /// Answers /view/api/ROUTE, or gives nothing if there is no such route. `body` is empty for a GET.
    /// Throws InputError for a bad request.
    std::optional<Reply> answer(std::string_view route, const Query& query, std::string_view body);

private:
    struct State;
    /// One of the two.
    std::unique_ptr<State> state_;
    std::optional<GlobeRoutes> globe_;
};

}  // namespace thalweg::view
