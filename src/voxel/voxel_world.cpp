#include "voxel/voxel_world.hpp"

#include <algorithm>
#include <chrono>
#include <list>
#include <mutex>
#include <thread>

#include "core/error.hpp"
#include "voxel/seam.hpp"

namespace thalweg::voxel {
namespace {

using Meshes = std::vector<std::shared_ptr<const Mesh>>;

/// The levels are laid out anew once the focus has moved this far.
constexpr double kFocusStepM = 8;
/// Enough to keep a few workers busy for a frame, and few enough that a job's columns are fresh.
constexpr std::uint64_t kMostJobs = 96;

BlockKey parent_of(BlockKey key) {
    return {key.level + 1, floor_div(key.x, 2), floor_div(key.y, 2)};
}

std::array<BlockKey, 4> children_of(BlockKey key) {
    const auto child = [&](int i, int j) { return BlockKey{key.level - 1, 2 * key.x + i, 2 * key.y + j}; };
    return {child(0, 0), child(1, 0), child(0, 1), child(1, 1)};
}

/// Which patches a focus wants: the leaves of a quadtree. The least radius is more than the diagonal of a
/// patch of level 1, so patches that touch are never two levels apart.
struct Layout {
    VoxelSettings settings;
    Vec2 focus;

    int top() const { return settings.levels - 1; }
    double distance_m(BlockKey key) const {
        const double side_m = key.side_m(settings.voxel_m);
        const auto gap_m = [&](int n, double at_m) {
            return std::max({n * side_m - at_m, at_m - (n + 1) * side_m, 0.0});
        };
        return math::hypot(gap_m(key.x, focus.x), gap_m(key.y, focus.y));
    }
    bool within(BlockKey key, int level) const { return distance_m(key) < settings.radius_m * (1 << level); }
    bool splits(BlockKey key) const { return key.level > 0 && within(key, key.level - 1); }
    bool wants(BlockKey key) const {
        return !splits(key) && (key.level == top() ? within(key, top()) : splits(parent_of(key)));
    }
    /// Whether some patches take its place.
    bool covers(BlockKey key) const {
        while (key.level < top()) key = parent_of(key);
        return within(key, top());
    }
    unsigned coarser_than(BlockKey key) const {
        unsigned sides = 0;
        if (key.level == top()) return sides;
        for_each_in({-1, -1, 3, 3}, [&](int dx, int dy) {
            if (!splits(parent_of({key.level, key.x + dx, key.y + dy}))) sides |= side_bit(dx, dy);
        });
        return sides;
    }
    SampleWindow patches_over(int level, Vec2 least_m, Vec2 most_m) const {
        const double side_m = BlockKey{level}.side_m(settings.voxel_m);
        const int x = floor_int(least_m.x / side_m);
        const int y = floor_int(least_m.y / side_m);
        return {x, y, floor_int(most_m.x / side_m) + 1 - x, floor_int(most_m.y / side_m) + 1 - y};
    }
    template <class Visit>
    void for_leaves(BlockKey key, const Visit& visit) const {
        if (!splits(key)) return visit(key);
        for (const BlockKey child : children_of(key)) for_leaves(child, visit);
    }
    /// Nearest first, by rings of one patch.
    std::vector<BlockKey> leaves() const {
        const Vec2 reach{settings.reach_m(), settings.reach_m()};
        std::vector<std::vector<BlockKey>> rings(static_cast<std::size_t>(std::sqrt(2 * reach.x)) + 1);
        for_each_in(patches_over(top(), focus - reach, focus + reach), [&](int x, int y) {
            if (!within({top(), x, y}, top())) return;
            for_leaves({top(), x, y}, [&](BlockKey key) {
                rings[std::min(static_cast<std::size_t>(std::sqrt(distance_m(key)) / 3), rings.size() - 1)]
                    .push_back(key);
            });
        });
        std::vector<BlockKey> keys;
        for (const std::vector<BlockKey>& ring : rings) keys.insert(keys.end(), ring.begin(), ring.end());
        return keys;
    }
};

struct Slot {
    /// It has no base until it is loaded.
    Patch patch;
    /// Of the job that is out for it, or 0.
    std::uint64_t ticket = 0;
    unsigned coarser = 0;
    /// Its meshes are out of date, or will be when its job comes back.
    bool dirty = true;
    bool urgent = false;
    bool meshed = false;
    /// The host has its meshes.
    bool shown = false;
    Meshes meshes;
};

/// Loads the patch if it has no base, and else meshes it.
struct Job {
    std::uint64_t ticket = 0;
    Patch patch;
    Ground ground;
    unsigned coarser = 0;
    /// The last ones, which those that come out equal stay.
    Meshes meshes;

    void run() {
        if (!patch.base) return patch.read_base(*ground.footing);
        Meshes made = mesh_patch(patch, ground, coarser);
        for (std::shared_ptr<const Mesh>& mesh : made) {
            const auto same = std::ranges::find_if(meshes, [&](const auto& old) { return *old == *mesh; });
            if (same != meshes.end()) mesh = *same;
        }
        meshes = std::move(made);
    }
};

std::shared_ptr<const Mesh> mesh_among(const Meshes& meshes, BlockKey key) {
    const auto found = std::ranges::find_if(meshes, [&](const auto& mesh) { return mesh->key == key; });
    return found == meshes.end() ? nullptr : *found;
}

}  // namespace

class VoxelWorld::State {
public:
    State(Ground first, const VoxelSettings& settings)
        : layout{settings}, ground(std::move(first)), seam(settings) {}

    Layout layout;
    std::optional<Vec2> focus;
    Ground ground;
    Seam seam;
    SeamCounts counts;
    std::vector<Change> changes;
    std::array<std::unordered_map<std::uint64_t, Slot>, kMostLevels> slots;

    /// Guards these three, and is held only to move a job between them.
    std::mutex mutex;
    std::list<Job> waiting;
    std::list<Job> finished;
    /// A worker lets go of it, as freeing a whole difference is no work for a frame.
    std::shared_ptr<const Difference> spent;

    Slot* find(BlockKey key) {
        const auto found = slots[key.level].find(key_of(key.x, key.y));
        return found == slots[key.level].end() ? nullptr : &found->second;
    }

    void follow(const Ground& now) {
        if (now.difference != ground.difference) {
            seam.hear();
            const std::scoped_lock lock(mutex);
            spent = ground.difference;
        }
        if (now.solids != ground.solids) {
            const Solids& old = *ground.solids;
            const Solids& fresh = *now.solids;
            for (std::size_t k = 0; k < std::max(old.size(), fresh.size()); ++k) {
                const bool same_edit = k < std::min(old.size(), fresh.size()) && old[k].edit == fresh[k].edit;
                if (same_edit && old[k].worn_m == fresh[k].worn_m) continue;
                if (k < old.size() && !same_edit) edited_.emplace_back(old[k], true);
                if (k < fresh.size()) edited_.emplace_back(fresh[k], !same_edit);
            }
        }
        ground = now;
    }

    /// One small piece of each kind of work that there is. False if there was none.
    bool step() {
        if (!edited_.empty()) {
            hear_of(edited_.front().first, edited_.front().second);
            edited_.pop_front();
            return true;
        }
        bool any = take_back_job();
        any |= send_job();
        any |= review();
        if (!seam.idle()) {
            counts.columns_rewritten += seam.step(*ground.difference, [this](const Patch& patch) {
                if (!std::exchange(find(patch.key)->dirty, true)) rewritten_.push_back(patch.key);
            });
            any = true;
        }
        // A patch can lie in several pages, so it is meshed once all of them are written.
        if (!rewritten_.empty() && !seam.rewriting()) {
            to_mesh_.insert(to_mesh_.end(), rewritten_.begin(), rewritten_.end());
            rewritten_.clear();
            any = true;
        }
        return any;
    }

    bool settled() const {
        return counts.jobs == 0 && seam.idle() && !moved() && edited_.empty() && to_review_.empty() &&
               to_load_.empty() && to_mesh_.empty() && rewritten_.empty();
    }

private:
    bool moved() const { return focus && (!laid_out_ || (*focus - layout.focus).length() >= kFocusStepM); }

    void spoil(Slot& slot, bool urgent) {
        const bool queued = slot.dirty && (slot.urgent || !urgent);
        slot.dirty = true;
        slot.urgent |= urgent;
        if (queued) return;
        if (urgent) return to_mesh_.push_front(slot.patch.key);
        to_mesh_.push_back(slot.patch.key);
    }

    /// Every level hears.
    void hear_of(const Solid& solid, bool urgent) {
        const double period_m = ground.difference->squares.period_m;
        const Vec2 margin{solid.reach_m.x + 0.01, solid.reach_m.y + 0.01};
        const double far_m = 2 * layout.settings.reach_m() + Edit::kMostReachM;
        Vec2 centre = solid.edit.centre_m.flat();
        if (period_m > 0) centre.x += period_m * std::ceil((layout.focus.x - far_m - centre.x) / period_m);
        do {
            for (int level = layout.top(); level >= 0; --level) {
                for_each_in(layout.patches_over(level, centre - margin, centre + margin), [&](int x, int y) {
                    if (Slot* slot = find({level, x, y})) spoil(*slot, urgent);
                });
            }
            centre.x += period_m;
        } while (period_m > 0 && centre.x < layout.focus.x + far_m);
    }

    void lay_out() {
        laid_out_ = true;
        layout.focus = *focus;
        to_load_.clear();
        // Reviewed from the back: what is no longer wanted goes first.
        to_review_ = layout.leaves();
        std::ranges::reverse(to_review_);
        for (const BlockKey key : leaves_) {
            if (!layout.wants(key)) to_review_.push_back(key);
        }
        leaves_.clear();
        const double far_m =
            layout.settings.reach_m() + BlockKey{layout.top()}.side_m(layout.settings.voxel_m) * 1.1;
        seam.look_over(
            ground.difference->squares.under(*focus - Vec2{far_m, far_m}, *focus + Vec2{far_m, far_m}, 1));
    }

    bool review() {
        if (to_review_.empty()) {
            if (!moved()) return false;
            lay_out();
            return true;
        }
        const BlockKey key = to_review_.back();
        to_review_.pop_back();
        Slot* slot = find(key);
        if (layout.wants(key)) {
            leaves_.push_back(key);
            if (slot == nullptr) {
                to_load_.push_back(key);
                return true;
            }
            const unsigned coarser = layout.coarser_than(key);
            if (std::exchange(slot->coarser, coarser) != coarser) spoil(*slot, true);
            if (slot->meshed && !slot->shown) try_to_show(key);
        } else if (slot != nullptr && slot->shown && layout.covers(key)) {
            leaves_.push_back(key);  // It stays until its heirs are ready.
        } else if (slot != nullptr) {
            drop(*slot);
        }
        return true;
    }

    void drop(Slot& slot) {
        const BlockKey key = slot.patch.key;
        if (slot.shown) tell(slot.meshes, {});
        if (slot.patch.base) {
            seam.remove(slot.patch, ground.difference->squares);
            counts.columns_loaded -= std::uint64_t{kBlockSide} * kBlockSide;
        }
        slots[key.level].erase(key_of(key.x, key.y));
    }

    void tell(const Meshes& old, const Meshes& fresh) {
        for (const auto& mesh : old) {
            if (!mesh_among(fresh, mesh->key)) changes.push_back({mesh->key, nullptr});
        }
        for (const auto& mesh : fresh) {
            if (mesh_among(old, mesh->key) != mesh) changes.push_back({mesh->key, mesh});
        }
    }

    void drop_under(BlockKey key) {
        if (key.level == 0) return;
        for (const BlockKey child : children_of(key)) {
            if (Slot* slot = find(child)) drop(*slot);
            drop_under(child);
        }
    }

    /// Patches change level all at once, so that the host never has a hole or two grounds in one place.
    void try_to_show(BlockKey key) {
        if (!layout.wants(key)) return;
        BlockKey whole = key;
        for (BlockKey above = parent_of(key); above.level <= layout.top(); above = parent_of(above)) {
            if (const Slot* slot = find(above); slot != nullptr && slot->shown) whole = above;
        }
        bool ready = true;
        layout.for_leaves(
            whole, [&](BlockKey leaf) { ready = ready && find(leaf) != nullptr && find(leaf)->meshed; });
        if (!ready) return;
        if (whole != key) drop(*find(whole));
        layout.for_leaves(whole, [&](BlockKey leaf) {
            drop_under(leaf);
            find(leaf)->shown = true;
            tell({}, find(leaf)->meshes);
        });
    }

    bool send_job() {
        // An edit passes the queue, and its limit.
        const Slot* first = to_mesh_.empty() ? nullptr : find(to_mesh_.front());
        const bool urgent = first != nullptr && first->urgent;
        if ((counts.jobs >= kMostJobs && !urgent) || (to_load_.empty() && to_mesh_.empty())) return false;
        load_next_ = !load_next_;
        const bool load = !urgent && !to_load_.empty() && (to_mesh_.empty() || load_next_);
        std::deque<BlockKey>& queue = load ? to_load_ : to_mesh_;
        const BlockKey key = queue.front();
        queue.pop_front();

        Slot* slot = find(key);
        if (load && slot == nullptr) {
            slot = &slots[key.level][key_of(key.x, key.y)];
            slot->patch.key = key;
            slot->patch.voxel_m = layout.settings.voxel_m;
            slot->coarser = layout.coarser_than(key);
        } else if (slot == nullptr || !slot->dirty || slot->ticket != 0) {
            return true;  // One that is out is queued again when it comes back.
        } else {
            slot->dirty = false;
            slot->urgent = false;
        }
        slot->ticket = ++tickets_;
        std::list<Job> job;
        job.push_back({slot->ticket, slot->patch, ground, slot->coarser, slot->meshes});
        ++counts.jobs;
        const std::scoped_lock lock(mutex);
        waiting.splice(urgent ? waiting.begin() : waiting.end(), job);
        return true;
    }

    bool take_back_job() {
        if (counts.jobs == 0) return false;
        std::list<Job> taken;
        {
            const std::scoped_lock lock(mutex);
            if (finished.empty()) return false;
            taken.splice(taken.end(), finished, finished.begin());
        }
        --counts.jobs;
        Job& job = taken.front();
        const BlockKey key = job.patch.key;
        Slot* slot = find(key);
        if (slot == nullptr || slot->ticket != job.ticket) return true;
        slot->ticket = 0;
        if (!slot->patch.base) {
            slot->patch.base = job.patch.base;
            seam.add(slot->patch, *ground.difference);
            counts.columns_loaded += std::uint64_t{kBlockSide} * kBlockSide;
            to_mesh_.push_front(key);
            return true;
        }
        ++counts.patches_meshed;
        if (slot->shown) tell(slot->meshes, job.meshes);
        slot->meshes = std::move(job.meshes);
        slot->meshed = true;
        if (slot->dirty) to_mesh_.insert(slot->urgent ? to_mesh_.begin() : to_mesh_.end(), key);
        if (!slot->shown) try_to_show(key);
        return true;
    }

    bool laid_out_ = false;
    bool load_next_ = false;
    std::uint64_t tickets_ = 0;
    /// Those reviewed since the last layout that are wanted, or are still shown.
    std::vector<BlockKey> leaves_;
    std::vector<BlockKey> to_review_;
    std::deque<BlockKey> to_load_;
    std::deque<BlockKey> to_mesh_;
    std::vector<BlockKey> rewritten_;
    /// With whether a player is waiting to see it.
    std::deque<std::pair<Solid, bool>> edited_;
};

VoxelWorld::VoxelWorld(const Ground& ground, const VoxelSettings& settings) {
    if (!(settings.voxel_m >= 0.25 && settings.voxel_m <= 0.5))
        throw InputError("A voxel must be from 0.25 to 0.5 m.");
    if (!(settings.radius_m >= VoxelSettings::kLeastRadiusM &&
          settings.radius_m <= VoxelSettings::kMostRadiusM))
        throw InputError("The radius of the finest voxels must be from 48 to 512 m.");
    if (settings.levels < 1 || settings.levels > kMostLevels)
        throw InputError("There must be from 1 to 6 levels of detail.");
    state_ = std::make_unique<State>(ground, settings);
}

VoxelWorld::~VoxelWorld() = default;

const VoxelSettings& VoxelWorld::settings() const {
    return state_->layout.settings;
}

void VoxelWorld::set_focus(Vec2 place) {
    if (!(std::abs(place.x) <= 1e8 && std::abs(place.y) <= 1e8))
        throw InputError("The focus must be finite, and within 100 000 km of the origin.");
    state_->focus = place;
}

void VoxelWorld::frame(const Ground& ground, double budget_ms) {
    using Clock = std::chrono::steady_clock;
    const Clock::time_point start = Clock::now();
    ++state_->counts.frames;
    state_->follow(ground);
    while (state_->step() &&
           std::chrono::duration<double, std::milli>(Clock::now() - start).count() < budget_ms) {
    }
}

bool VoxelWorld::work() {
    State& state = *state_;
    std::list<Job> job;
    std::shared_ptr<const Difference> spent;
    {
        const std::scoped_lock lock(state.mutex);
        spent.swap(state.spent);
        if (state.waiting.empty()) return false;
        job.splice(job.end(), state.waiting, state.waiting.begin());
    }
    try {
        job.front().run();
    } catch (...) {
        const std::scoped_lock lock(state.mutex);
        state.waiting.splice(state.waiting.end(), job);
        throw;
    }
    job.front().ground = {};
    const std::scoped_lock lock(state.mutex);
    state.finished.splice(state.finished.end(), job);
    return true;
}

std::vector<Change> VoxelWorld::take_changes() {
    // Only the last word on each block.
    std::vector<Change> changes = std::exchange(state_->changes, {});
    std::ranges::reverse(changes);
    std::ranges::stable_sort(changes, {}, &Change::key);
    changes.erase(std::unique(changes.begin(), changes.end(),
                              [](const Change& a, const Change& b) { return a.key == b.key; }),
                  changes.end());
    return changes;
}

bool VoxelWorld::settled() const {
    return state_->settled();
}

void VoxelWorld::settle(const Ground& ground) {
    state_->follow(ground);
    while (!settled()) {
        // With neither, another worker has the last job.
        if (!state_->step() && !work()) std::this_thread::yield();
    }
}

void VoxelWorld::flush(const Ground& ground) {
    settle(ground);
    state_->seam.hear(true);
    settle(ground);
}

Contents VoxelWorld::read_block(BlockKey key, std::span<float> distances_m,
                                std::span<Material> materials) const {
    const Ground& ground = state_->ground;
    if (const Slot* slot = state_->find(key); slot != nullptr && slot->patch.base)
        return voxel::read_block(slot->patch, ground, key.z, distances_m, materials);
    return voxel::read_block(build_patch(ground, key, settings().voxel_m), ground, key.z, distances_m,
                             materials);
}

std::shared_ptr<const Mesh> VoxelWorld::mesh(BlockKey key) const {
    const Slot* slot = state_->find(key);
    return slot != nullptr && slot->shown ? mesh_among(slot->meshes, key) : nullptr;
}

SeamCounts VoxelWorld::counts() const {
    return state_->counts;
}

Audit VoxelWorld::audit(bool meshes) const {
    const double voxel_m = settings().voxel_m;
    Audit audit;
    for (const auto& level : state_->slots) {
        for (const auto& [key, slot] : level) {
            if (!slot.patch.base) continue;
            const Patch rebuilt = build_patch(state_->ground, slot.patch.key, voxel_m);
            for_each_in({0, 0, kBlockSide, kBlockSide}, [&, &patch = slot.patch](int i, int j) {
                const Column loaded = patch.column(Patch::at(i, j));
                const Column fresh = rebuilt.column(Patch::at(i, j));
                const double off_m = std::abs(1.0 * loaded.change_m - fresh.change_m +
                                              (loaded.base.height_m - fresh.base.height_m));
                ++audit.columns;
                audit.stale_columns += off_m > voxel_m / 2 ? 1 : 0;
                audit.worst_m = std::max(audit.worst_m, off_m);
            });
            if (!meshes) continue;
            const Meshes made = mesh_patch(rebuilt, state_->ground, state_->layout.coarser_than(rebuilt.key));
            for (const auto& one : made) {
                const std::shared_ptr<const Mesh> shown = mesh(one->key);
                audit.mismatched_blocks += shown && *shown == *one ? 0 : 1;
            }
            for (const auto& one : slot.meshes) audit.mismatched_blocks += mesh_among(made, one->key) ? 0 : 1;
        }
    }
    return audit;
}

}  // namespace thalweg::voxel
