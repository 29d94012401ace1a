// What the C API keeps beside an open world: working memory for its callers, and what points and rays reuse.
#pragma once

#include <array>
#include <atomic>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <unordered_map>
#include <vector>

#include "core/vec2.hpp"
#include "runtime/open_world.hpp"

namespace thalweg {

/// The most recently used of some values on a lattice. Any thread may use it.
template <class Value>
class RecentValues {
public:
    /// With its share of the list and the index.
    static constexpr std::size_t kBytesEach = sizeof(Value) + 128;

    /// `make(value)` runs outside the lock, so two threads may both make a value. Theirs are equal.
    template <class Make>
    std::shared_ptr<const Value> get(int x, int y, const Make& make) {
        const std::uint64_t key =
            std::uint64_t{static_cast<std::uint32_t>(x)} << 32U | static_cast<std::uint32_t>(y);
        {
            const std::scoped_lock lock(mutex_);
            if (const auto found = index_.find(key); found != index_.end()) {
                order_.splice(order_.begin(), order_, found->second);
                return found->second->second;
            }
        }
        const auto value = std::make_shared<Value>();
        make(*value);
        Order entry{{key, value}};
        const std::scoped_lock lock(mutex_);
        if (index_.emplace(key, entry.begin()).second) order_.splice(order_.begin(), entry);
        trim();
        return value;
    }

    /// Gives `use(value)`, which must be brief. It is quicker than `get` for a value that has been read since
    /// any was last made or dropped.
    template <class Make, class Use>
    auto read(int x, int y, const Make& make, const Use& use) {
        Handy& handy = handy_[(y & (kHandySide - 1)) * kHandySide + (x & (kHandySide - 1))];
        std::uint64_t edition = 0;
        {
            const std::scoped_lock lock(mutex_);
            if (handy.edition == edition_ && handy.x == x && handy.y == y) return use(*handy.value);
            edition = edition_;
        }
        const std::shared_ptr<const Value> value = get(x, y, make);
        const std::scoped_lock lock(mutex_);
        handy = {x, y, edition, value.get()};
        return use(*value);
    }

    void set_budget(std::size_t bytes) {
        const std::scoped_lock lock(mutex_);
        most_ = bytes / kBytesEach;
        trim();
    }

    std::size_t used_bytes() const {
        const std::scoped_lock lock(mutex_);
        return order_.size() * kBytesEach;
    }

private:
    using Order = std::list<std::pair<std::uint64_t, std::shared_ptr<const Value>>>;

    static constexpr int kHandySide = 32;
    struct Handy {
        int x = 0;
        int y = 0;
        std::uint64_t edition = 0;
        const Value* value = nullptr;
    };

    void trim() {
        ++edition_;
        for (; order_.size() > most_; order_.pop_back()) index_.erase(order_.back().first);
    }

    mutable std::mutex mutex_;
    std::size_t most_ = 0;
    Order order_;
    std::unordered_map<std::uint64_t, typename Order::iterator> index_;
    /// Grows whenever a value may have come or gone.
    std::uint64_t edition_ = 1;
    std::vector<Handy> handy_ = std::vector<Handy>(std::size_t{kHandySide} * kHandySide);
};

/// East, south and up.
using Triple = std::array<double, 3>;

/// The 1 m ground of a world. Any thread may call any method. Places must lie within `width_m` and
/// `height_m`.
class FineGround {
public:
    struct Workspace {
        ChunkScratch scratch;
        Chunk chunk;
    };
    struct GiveBack {
        const FineGround* ground;
        void operator()(Workspace* workspace) const;
    };

    FineGround(const std::filesystem::path& folder, std::size_t cache_bytes, Simd simd);

    const std::filesystem::path& folder() const { return folder_; }
    const OpenWorld& world() const { return world_; }
    const ChunkSettings& settings() const { return world_.facts().settings; }
    Simd simd() const { return simd_; }
    bool wraps() const { return settings().base.wraps; }
    double width_m() const { return width_m_; }
    double height_m() const { return height_m_; }
    int chunks_across() const { return chunks_across_; }
    int chunks_down() const { return chunks_down_; }

    /// The nearest place in the world, or the same on its first turn.
    Vec2 held_in(Vec2 place) const;

    /// For one call. There are only ever as many as there have been calls at one time.
    std::unique_ptr<Workspace, GiveBack> borrow() const;

    float height_m(double x_m, double y_m) const;
    /// Of the square metre round a place, row by row.
    std::array<float, 4> corners_m(double x_m, double y_m) const;
    std::array<float, 3> normal(double x_m, double y_m) const;
    VoxelColumn nearest_column(double x_m, double y_m) const;
    /// The distance to the ground along `direction`, which has length 1, if it is no more than `most_m`.
    std::optional<double> cast_ray(Triple origin_m, const Triple& direction, double most_m,
                                   double extra_margin_m) const;

    void set_cache_budget(std::size_t bytes);
    CacheUse cache_use() const;
    std::uint64_t chunks_made() const { return chunks_made_; }

private:
    struct KeptChunk {
        Chunk chunk;
        float highest_m;
    };
    /// Heights that the chunks of a square block stay under.
    static constexpr int kBlockChunks = 8;
    using Ceilings = std::array<float, std::size_t{kBlockChunks} * kBlockChunks>;
    struct Cell;

    std::shared_ptr<const KeptChunk> kept_chunk(int x, int y) const;
    void make_kept(int x, int y, KeptChunk& kept) const;
    /// Gives `use(cell)`.
    template <class Use>
    auto with_cell_at(double x_m, double y_m, const Use& use) const;
    void find_ceilings(int block_x, int block_y, Ceilings& ceilings_m) const;
    std::optional<double> cast_within(const Triple& origin_m, const Triple& direction, double most_m,
                                      double extra_margin_m) const;

    std::filesystem::path folder_;
    OpenWorld world_;
    Simd simd_;
    double width_m_;
    double height_m_;
    int chunks_across_;
    int chunks_down_;
    std::atomic<std::size_t> budget_bytes_ = 0;

    mutable std::mutex idle_mutex_;
    mutable std::vector<std::unique_ptr<Workspace>> idle_;
    mutable std::size_t workspaces_ = 0;
    mutable RecentValues<KeptChunk> chunks_;
    mutable RecentValues<Ceilings> ceilings_;
    mutable std::atomic<std::uint64_t> chunks_made_ = 0;
};

}  // namespace thalweg
