#include "runtime/tile_cache.hpp"

#include "core/hash.hpp"

namespace thalweg {
namespace {

/// Dropping means sorting all the tiles by age, so this share of the budget goes at once.
constexpr std::size_t kSpareShare = 32;

}  // namespace

CacheUse TileCache::use() const {
    const std::scoped_lock lock(changing_);
    return {budget_bytes_, used_bytes_, tiles_read_, tiles_made_};
}

void TileCache::set_budget(std::size_t bytes) {
    const std::scoped_lock lock(changing_);
    budget_bytes_ = bytes;
    make_room(0);
}

TileCache::Shard& TileCache::shard_of(std::uint64_t key) {
    return shards_[static_cast<std::size_t>(mix(key) % shards_.size())];
}

std::shared_ptr<const void> TileCache::find_any(std::uint64_t key) {
    Shard& shard = shard_of(key);
    const std::scoped_lock lock(shard.mutex);
    const auto found = shard.entries.find(key);
    if (found == shard.entries.end()) return nullptr;
    found->second.used_at = clock_.load(std::memory_order_relaxed);
    return found->second.tile;
}

void TileCache::keep_any(std::uint64_t key, std::shared_ptr<const void> tile, std::size_t bytes) {
    const std::scoped_lock lock(changing_);
    if (bytes > budget_bytes_) return;
    make_room(bytes);
    Shard& shard = shard_of(key);
    const std::scoped_lock shard_lock(shard.mutex);
    if (shard.entries.try_emplace(key, Entry{std::move(tile), bytes, ++clock_}).second) used_bytes_ += bytes;
}

void TileCache::make_room(std::size_t bytes) {
    const std::size_t most = budget_bytes_ - bytes;
    if (used_bytes_ <= most) return;
    std::vector<std::pair<std::uint64_t, std::uint64_t>> by_age;
    for (Shard& shard : shards_) {
        const std::scoped_lock lock(shard.mutex);
        for (const auto& [key, entry] : shard.entries) by_age.emplace_back(entry.used_at, key);
    }
    std::sort(by_age.begin(), by_age.end());
    for (const auto& [used_at, key] : by_age) {
        if (used_bytes_ <= most - most / kSpareShare) break;
        Shard& shard = shard_of(key);
        const std::scoped_lock lock(shard.mutex);
        used_bytes_ -= shard.entries.extract(key).mapped().bytes;
    }
}

}  // namespace thalweg
