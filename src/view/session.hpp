// The one scene that every page of a run shares. It passes time only while some page is listening.
#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>

#include "pipeline/json.hpp"
#include "view/scene.hpp"

namespace thalweg::view {

/// Any thread may call it. Hold it by a shared pointer, which its streams keep.
class Session : public std::enable_shared_from_this<Session> {
public:
    /// The footing is kept for as long as the session or any of its streams.
    Session(environment::Settings settings, std::shared_ptr<const Footing> footing);

    /// The routes scene, state, set, focus, use, forecast, query and stream.
    std::optional<Reply> answer(std::string_view route, const Query& query);

    /// Calls `read` with the present environment, which stands still meanwhile.
    template <class Read>
    auto with_environment(const Read& read) {
        const std::scoped_lock lock(mutex_);
        return read(std::as_const(scene().environment()));
    }

private:
    using Clock = std::chrono::steady_clock;
    struct Listener;

    /// These three need the lock.
    Scene& scene();
    Json state();
    void catch_up();

    void next_frame(Listener& listener, std::string& bytes);

    environment::Settings settings_;
    std::shared_ptr<const Footing> footing_;

    std::mutex mutex_;
    std::condition_variable changed_;
    std::unique_ptr<Scene> scene_;
    std::int64_t scenes_ = 0;
    /// Counts what users have done.
    std::int64_t changes_ = 0;
    Clock::time_point stepped_to_;
};

}  // namespace thalweg::view
