// The blocks round a focus, and the seam that keeps them in step with the live ground. See docs/live.md.
//
//   LiveLand land(footing);                         VoxelWorld voxels(land.ground(), {.radius_m = 96});
//   about once a second, on any thread:             land.beat({rain_mm_h, waves_m});
//   on workers:                                     while (voxels.work()) {}
//   each frame:                                     voxels.set_focus(camera);
//                                                   voxels.frame(land.ground(), 0.5);
//                                                   for (const Change& change : voxels.take_changes()) ...
#pragma once

#include "voxel/blocks.hpp"

namespace thalweg::voxel {

struct VoxelSettings {
    static constexpr double kLeastRadiusM = 48;
    static constexpr double kMostRadiusM = 512;

    /// The finest: 0.25 to 0.5.
    double voxel_m = 0.5;
    /// The finest level reaches this far from the focus, over the map, and each other twice as far as the
    /// last.
    double radius_m = 64;
    /// 1 to `kMostLevels`.
    int levels = 4;

    /// For tests of the seam: 0 to 7 turn and mirror the cursor's sweep, and any other number shuffles it.
    std::uint32_t cursor_order = 0;
    bool mark_neighbours = true;

    /// All ground within this of the focus has blocks, once settled. The focus may lag by 8 m.
    double reach_m() const { return radius_m * (1 << (levels - 1)); }
};

/// A block to draw from now on in place of any with its key, or with no mesh one to drop.
struct Change {
    BlockKey key;
    std::shared_ptr<const Mesh> mesh;
};

struct SeamCounts {
    /// Since the start. Columns are of every level, and those of patches that were only loaded do not count.
    std::uint64_t frames = 0;
    std::uint64_t columns_rewritten = 0;
    std::uint64_t patches_meshed = 0;
    /// Now.
    std::uint64_t columns_loaded = 0;
    std::uint64_t jobs = 0;
};

/// The loaded ground against ground built from nothing.
struct Audit {
    std::uint64_t columns = 0;
    /// More than half a voxel off.
    std::uint64_t stale_columns = 0;
    double worst_m = 0;
    /// Blocks whose mesh, as the host has it, differs in any bit. After `flush` there are none.
    std::uint64_t mismatched_blocks = 0;
};

/// Any thread may call `work` at any time. The rest is for one thread at a time.
class VoxelWorld {
public:
    /// Nothing is loaded until there is a focus. Throws InputError.
    VoxelWorld(const Ground& ground, const VoxelSettings& settings);
    VoxelWorld(const VoxelWorld&) = delete;
    VoxelWorld& operator=(const VoxelWorld&) = delete;
    ~VoxelWorld();

    const VoxelSettings& settings() const;
    void set_focus(Vec2 place);

    /// Follows `ground` and the focus until the budget is spent. Even with none it takes one small step.
    void frame(const Ground& ground, double budget_ms);
    /// Loads or meshes one patch. False if there was nothing to do. If it throws, the job is tried again
    /// later.
    bool work();
    /// Apply them together: a block that gives way to another level goes in the same list as its heirs.
    std::vector<Change> take_changes();
    /// Whether nothing is owed, as of the last frame.
    bool settled() const;

    /// Does all that is owed, on this thread and with no budget.
    void settle(const Ground& ground);
    /// The same, and rewrites each square that has moved at all.
    void flush(const Ground& ground);

    /// As `voxel::read_block`: from the loaded columns if there are any, and else from nothing.
    Contents read_block(BlockKey key, std::span<float> distances_m, std::span<Material> materials) const;
    /// Null unless the host has been told of it.
    std::shared_ptr<const Mesh> mesh(BlockKey key) const;

    SeamCounts counts() const;
    /// It builds everything anew, which is slow. Meshes are compared only if asked for.
    Audit audit(bool meshes) const;

private:
    class State;
    std::unique_ptr<State> state_;
};

}  // namespace thalweg::voxel
