// Decoded tiles of every kind, within one budget. Any thread may call it.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <mutex>
#include <unordered_map>

#include "runtime/open_world.hpp"
#include "runtime/tiling.hpp"

namespace thalweg {

/// All the tiles of one layer hold one type.
enum class TileLayer : std::uint8_t { heights, sites, rivers, pyramid, first_geology_grid };

constexpr std::uint64_t tile_key(TileLayer layer, std::size_t number, int later_layers = 0) {
    return std::uint64_t{number} << 8U | static_cast<std::uint64_t>(static_cast<int>(layer) + later_layers);
}

/// What has gone longest unused is dropped first. A tile stays alive for whoever still holds it.
class TileCache {
public:
    /// What a tile counts for beyond its samples, so that empty ones are bounded too.
    static constexpr std::size_t kEntryBytes = 512;

    explicit TileCache(std::size_t budget_bytes) : budget_bytes_(budget_bytes) {}

    /// Null if it is not there.
    template <class T>
    Tile<T> find(std::uint64_t key) {
        return std::static_pointer_cast<const std::vector<T>>(find_any(key));
    }
    /// `made` says which count of `CacheUse` it adds to.
    template <class T>
    Tile<T> keep(std::uint64_t key, std::vector<T> samples, bool made = false) {
        Tile<T> tile = std::make_shared<const std::vector<T>>(std::move(samples));
        ++(made ? tiles_made_ : tiles_read_);
        keep_any(key, tile, kEntryBytes + tile->capacity() * sizeof(T));
        return tile;
    }
    /// Calls `read()`, with no lock held, if the tile is not there.
    template <class T, class Read>
    Tile<T> get(std::uint64_t key, const Read& read) {
        if (Tile<T> tile = find<T>(key)) return tile;
        return keep<T>(key, read());
    }
    /// Finding a tile counts as using it.
    bool holds(std::uint64_t key) { return find_any(key) != nullptr; }

    CacheUse use() const;
    void set_budget(std::size_t bytes);

private:
    struct Entry {
        std::shared_ptr<const void> tile;
        std::size_t bytes = 0;
        std::uint64_t used_at = 0;
    };
    /// Finding locks only one, so threads seldom meet.
    struct Shard {
        std::mutex mutex;
        std::unordered_map<std::uint64_t, Entry> entries;
    };

    Shard& shard_of(std::uint64_t key);
    std::shared_ptr<const void> find_any(std::uint64_t key);
    void keep_any(std::uint64_t key, std::shared_ptr<const void> tile, std::size_t bytes);
    void make_room(std::size_t bytes);

    std::array<Shard, 64> shards_;
    /// Held to add or drop tiles, and for the two numbers below.
    mutable std::mutex changing_;
    std::size_t budget_bytes_;
    std::size_t used_bytes_ = 0;
    /// Ticks only when a tile is added, so that finding one writes nothing that all threads share.
    std::atomic<std::uint64_t> clock_{0};
    std::atomic<std::uint64_t> tiles_read_{0}, tiles_made_{0};
};

}  // namespace thalweg
