// A scene's digs, fills and erosion, and the voxels that each page sees them in. See docs/live.md.
#pragma once

#include <atomic>
#include <list>
#include <mutex>

#include "pipeline/json.hpp"
#include "sky/sky.hpp"
#include "view/reply.hpp"
#include "voxel/live_land.hpp"
#include "voxel/voxel_world.hpp"

namespace thalweg::view {

/// Any thread may call it. It reads no ground until it is used, and only `meshes` is slow.
class LiveScene {
public:
    /// What the sky is doing.
    struct Moment {
        double seconds = 0;
        voxel::Forces forces;

        explicit Moment(const sky::Sky& sky);
    };

    /// Makes the address's `dig` and `fill`, and then runs its `beats`. The footing must outlast it.
    LiveScene(const Footing& footing, const Query& address);

    /// Changes whichever of `erosion`, `strength`, `brush` and `policy` the query has. Then, with `dig_along`
    /// or `fill_along`, edits where that ray meets the ground.
    void set(const Query& query);
    Json state() const;
    /// Of the highest ground over a place, after erosion and edits.
    double top_m(Vec2 place) const;

    /// The blocks round `x` and `y` that have changed since this `page` last asked. With `erode` it first
    /// runs the beats that are due, so the land erodes only while it is watched.
    Reply meshes(const Query& query, const Moment& now);

private:
    struct Watcher {
        int page;
        voxel::VoxelWorld voxels;

        Watcher(int asker, const voxel::Ground& ground, const voxel::VoxelSettings& settings)
            : page(asker), voxels(ground, settings) {}
    };

    void edit(voxel::Action action, Point3 centre_m, double radius_m);
    void erode(Vec2 focus, int beats, const voxel::Forces& forces);

    const Footing& footing_;
    voxel::LiveLand land_;
    /// Places in lists of names.
    std::atomic<std::size_t> erosion_ = 0;
    std::atomic<std::size_t> policy_ = 0;
    std::atomic<double> strength_ = 30;
    std::atomic<double> brush_m_ = 3;

    /// Guards the rest.
    std::mutex mutex_;
    double eroded_to_s_ = 0;
    /// The latest to ask is first.
    std::list<Watcher> watchers_;
};

}  // namespace thalweg::view
