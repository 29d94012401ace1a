#include "view/session.hpp"

#include <thread>

#include "view/frame_maps.hpp"
#include "view/frame_state.hpp"
#include "view/live_scene.hpp"
#include "view/tools.hpp"

namespace thalweg::view {
namespace {

using namespace std::chrono_literals;

constexpr auto kStep = std::chrono::nanoseconds(static_cast<std::int64_t>(Scene::kStepS * 1e9));
constexpr auto kFrame = 2 * kStep;
/// On a machine that cannot keep up, the world slows down.
constexpr int kMostSteps = 6;
/// Snow and wetness change slowly.
constexpr auto kSlowMaps = 250ms;

}  // namespace

struct Session::Listener {
    FrameMaps maps;
    std::int64_t changes = -1;
    Clock::time_point sent;
    Clock::time_point sent_all;
};

Session::Session(environment::Settings settings, std::shared_ptr<const Footing> footing)
    : settings_(std::move(settings)), footing_(std::move(footing)) {}

Scene& Session::scene() {
    if (!scene_) {
        const Query corner({{"x", "0"}, {"y", "0"}, {"z", "0"}});
        scene_ = std::make_unique<Scene>(settings_, *footing_, corner);
    }
    return *scene_;
}

Json Session::state() {
    Json state = frame_state(scene());
    state.set("scene", scenes_);
    state.set("changes", changes_);
    return state;
}

void Session::catch_up() {
    const Clock::time_point now = Clock::now();
    stepped_to_ = std::max(stepped_to_, now - kMostSteps * kStep);
    for (; stepped_to_ + kStep <= now; stepped_to_ += kStep) scene().step();
}

void Session::next_frame(Listener& listener, std::string& bytes) {
    std::this_thread::sleep_until(listener.sent + kFrame);
    std::string head;
    std::string halves;
    std::unique_lock lock(mutex_);
    if (changed_.wait_for(lock, 500ms, [&] { return scene().running() || listener.changes != changes_; })) {
        listener.sent = Clock::now();
        if (scene().running()) catch_up();
        const bool all = std::exchange(listener.changes, changes_) != changes_ ||
                         listener.sent >= listener.sent_all + kSlowMaps;
        if (all) listener.sent_all = listener.sent;
        const Json now = state();
        const std::vector<MapWindow> windows = listener.maps.read(scene().environment(), all);
        lock.unlock();
        head = to_line(Json::object({{"state", now}, {"maps", listener.maps.encode(windows, halves)}}));
    }
    const std::array lengths{static_cast<std::uint32_t>(head.size()),
                             static_cast<std::uint32_t>(halves.size())};
    bytes.assign(reinterpret_cast<const char*>(lengths.data()), sizeof(lengths)).append(head).append(halves);
}

std::optional<Reply> Session::answer(std::string_view route, const Query& query) {
    if (route == "stream") {
        Reply reply;
        reply.next = [self = shared_from_this(),
                      listener = std::make_shared<Listener>()](std::string& bytes) {
            self->next_frame(*listener, bytes);
            return true;
        };
        return reply;
    }
    if (route == "live") {
        std::unique_lock lock(mutex_);
        const std::shared_ptr<LiveScene> live = scene().live();
        const LiveScene::Moment now(scene().environment().sky());
        lock.unlock();
        return live->meshes(query, now);
    }
    // Made outside the lock, so that the present scene goes on meanwhile, and stays if this one is refused.
    std::unique_ptr<Scene> fresh =
        route == "scene" ? std::make_unique<Scene>(settings_, *footing_, query) : nullptr;

    const std::scoped_lock lock(mutex_);
    if (route == "state") return json_reply(state());
    if (route == "forecast") return json_reply(forecast(scene()));
    if (route == "query") {
        Json facts = place_facts(scene().environment(), place_of(query));
        facts.set("live_ground_m", scene().live()->top_m(place_of(query)));
        return json_reply(facts);
    }
    if (fresh) {
        scene_ = std::move(fresh);
        ++scenes_;
    } else if (route == "set") {
        scene().set(query);
    } else if (route == "use") {
        scene().set(query);
        use_tools(scene().environment(), query);
        if (query.has("strike")) strike(scene().environment(), query.places("strike", 1, 1)[0]);
    } else if (route == "focus") {
        scene().environment().set_focus(point_of(query));
        if (scene().running()) return json_reply(Json::object());
        scene().environment().update(0);
    } else {
        return std::nullopt;
    }
    ++changes_;
    changed_.notify_all();
    return json_reply(state());
}

}  // namespace thalweg::view
