#include "view/viewer.hpp"

#include "runtime/stored_footing.hpp"
#include "view/ground_tiles.hpp"

namespace thalweg::view {

struct Viewer::State {
    State(const std::filesystem::path& folder, Context given)
        : context(std::move(given)), fine(folder, OpenWorld::kUsualCacheBytes, context.simd) {}

    Context context;
    FineGround fine;
    StoredFooting footing{fine};
    scatter::Plants plants{footing};
    GroundTiles ground{footing, fine.world(), plants};
};

Viewer::Viewer(const std::filesystem::path& folder, Context context)
    : state_(std::make_unique<State>(folder, std::move(context))) {}

Viewer::~Viewer() = default;

std::optional<Reply> Viewer::answer(std::string_view route, const Query& query,
                                    std::string_view /*body*/) {
    if (route == "ground/tile") return state_->ground.tile(query);
    return std::nullopt;
}

}  // namespace thalweg::view
