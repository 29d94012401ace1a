#include "view/viewer.hpp"

#include "runtime/stored_environment.hpp"
#include "runtime/stored_footing.hpp"
#include "view/air_routes.hpp"
#include "view/ground_tiles.hpp"
#include "view/marks_paths.hpp"
#include "view/scatter_tiles.hpp"
#include "view/session.hpp"
#include "view/texture_shelf.hpp"
#include "view/world_facts.hpp"

namespace thalweg::view {
namespace {

struct OpenGround {
    OpenGround(const std::filesystem::path& folder, Simd simd)
        : fine(folder, OpenWorld::kUsualCacheBytes, simd) {}

    FineGround fine;
    StoredFooting footing{fine};
};

}  // namespace

struct Viewer::State {
    State(const std::filesystem::path& folder, Context given)
        : context(std::move(given)), ground(std::make_shared<OpenGround>(folder, context.simd)) {
        settings.sky.simd = context.simd;
        session = std::make_shared<Session>(settings, std::shared_ptr<const Footing>(ground, &footing));
    }

    Context context;
    /// Shared with the session's streams, which may outlast the viewer.
    std::shared_ptr<OpenGround> ground;
    const FineGround& fine = ground->fine;
    const StoredFooting& footing = ground->footing;
    environment::Settings settings = stored_environment(footing);
    scatter::Plants plants{footing, nullptr, settings.warmth};
    GroundTiles tiles{footing, fine.world(), plants};
    TextureShelf textures{context};
    std::shared_ptr<Session> session;
};

Viewer::Viewer(const std::filesystem::path& folder, Context context)
    : globe_(GlobeRoutes::open(folder, context)) {
    if (!globe_) state_ = std::make_unique<State>(folder, std::move(context));
}

Viewer::~Viewer() = default;

std::optional<Reply> Viewer::answer(std::string_view route, const Query& query, std::string_view body) {
    if (globe_) return globe_->answer(route, query);
    if (route == "facts") return json_reply(world_facts(state_->fine));
    if (route == "place") return json_reply(surface_facts(state_->footing, place_of(query)));
    if (route == "ground/tile") return state_->tiles.tile(query);
    if (route == "paths") return path_mask(*state_->session, state_->footing, query);
    if (route.starts_with("textures/")) return state_->textures.answer(route, query, body);
    if (route.starts_with("air/")) return answer_air(state_->context, state_->footing, route, query);
    if (route.starts_with("scatter/"))
        return answer_scatter(*state_->session, state_->footing, state_->settings.warmth, route, query);
    return state_->session->answer(route, query);
}

}  // namespace thalweg::view
