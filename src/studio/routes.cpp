#include <mutex>

#include "core/error.hpp"
#include "studio/studio.hpp"
#include "view/viewer.hpp"

namespace thalweg::studio {

namespace fs = std::filesystem;

struct Studio::State {
    Context context;
    fs::path world;
    std::mutex mutex;
    std::shared_ptr<view::Viewer> viewer;
};

Studio::Studio(const fs::path& input, const fs::path& /*home*/, Context context)
    : state_(std::make_unique<State>()) {
    state_->context = std::move(context);
    if (!input.empty() && fs::exists(input / "meta.json")) state_->world = input;
}

Studio::~Studio() = default;

std::string_view Studio::first_page() const {
    return state_->world.empty() ? "/" : "/view";
}

std::optional<view::Reply> Studio::answer(const Request& request) {
    constexpr std::string_view kView = "/view/api/";
    if (!request.path.starts_with(kView)) return std::nullopt;
    std::unique_lock lock(state_->mutex);
    if (state_->world.empty()) throw InputError("there is no world to show. Bake one first.");
    if (!state_->viewer) state_->viewer = std::make_shared<view::Viewer>(state_->world, state_->context);
    lock.unlock();
    return state_->viewer->answer(request.path.substr(kView.size()), request.query, request.body);
}

}  // namespace thalweg::studio
