// The ground that a project will bake to, solved again after each edit on a thread of its own. See
// docs/studio-server.md.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <thread>

#include "studio/project.hpp"
#include "studio/scene.hpp"

namespace thalweg::studio {

/// All that a preview is made from.
struct Subject {
    Manifest manifest;
    /// The geology grid.
    Frame frame;
    Sheet classes;
    Sheet overlay;
};

/// How far a preview has come.
struct Progress {
    enum class State : std::uint8_t { solving, refining, done, failed };
    State state = State::solving;
    double cell_m = 0;
    double finest_cell_m = 0;
    std::string error;
    /// By class; empty until the survey has ended.
    std::vector<double> shares;
    std::vector<ClassReach> reach;
};

/// Changes the scene and the progress. It throws `Stopped` instead once the subject is out of date.
using Publish = std::function<void(const std::function<void(Scene&, Progress&)>& change)>;

/// A painting on the geology grid, kept from one solve to the next.
struct Laying {
    /// All that it depends on besides the sheets.
    std::string settings;
    Sheet painted;
    Sheet marks;
    Shared<Placed<std::uint8_t>> classes;
};

/// The bake's own steps, coarse to fine, publishing each. The landmasses that `touched` meets go first, and
/// `on_touched_done` follows them. `touched` covers the world.
void solve_painted(const Context& ctx, const Subject& subject, const Placed<std::uint8_t>& touched,
                   Laying& laying, const Publish& publish, const std::function<void()>& on_touched_done);
/// The same world on ever finer grids.
void solve_unpainted(const Context& ctx, const Subject& subject, const Publish& publish);

/// Any thread may call it.
class Preview {
public:
    /// `changed` hears of every new snapshot, on any thread.
    Preview(Context context, std::function<void()> changed);
    Preview(const Preview&) = delete;
    Preview& operator=(const Preview&) = delete;
    ~Preview();

    /// Stops the solve under way and starts another, unless nothing that shapes the ground has changed. With
    /// `afresh` nothing of the last subject is shown meanwhile.
    void show(Subject subject, int revision, bool afresh = false);
    /// Pauses refining until the next `show`, for a few seconds at most.
    void hold();

    struct Snapshot {
        /// Null until there is a first one.
        Shared<Scene> scene;
        Progress progress;
        int serial = 0;
        int revision = 0;
    };
    Snapshot snapshot() const;
    /// Hands `draw` the snapshot. Someone is waiting for the first picture after an edit, so the solve pauses
    /// while that one is drawn.
    void look(const std::function<void(const Snapshot&)>& draw);

private:
    void work();
    void solve(const Subject& subject, const Placed<std::uint8_t>& touched, int generation);
    void check(int generation);
    void publish(int generation, const std::function<void(Scene&, Progress&)>& change);

    Context ctx_;
    std::function<void()> changed_;

    mutable std::mutex mutex_;
    std::condition_variable wake_;
    /// Counts the subjects that have called for a solve. The snapshot belongs to `shown_generation_`.
    std::atomic<int> generation_ = 0;
    int shown_generation_ = 0;
    Shared<Subject> subject_;
    int revision_ = 0;
    /// On coarse cells: where it has changed since the last picture, and since those places were last
    /// refined.
    Placed<std::uint8_t> unseen_, unrefined_;
    int drawn_generation_ = 0;
    /// The generation whose first picture is being drawn, or 0.
    std::atomic<int> drawing_ = 0;
    std::atomic<bool> held_ = false;
    std::chrono::steady_clock::time_point held_until_;
    bool closing_ = false;
    Snapshot snapshot_;
    /// The thread's own.
    Laying laying_;
    std::thread thread_;
};

}  // namespace thalweg::studio
