// A stored world, opened for a game. See docs/runtime-files.md.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>

#include "chunk/chunk.hpp"
#include "runtime/world_error.hpp"

namespace thalweg {

struct WorldFacts {
    /// The seed, the final grid (`base`), the range of heights, sea level and the spawn pad.
    ChunkSettings settings;
    Frame geology;
    /// The `place` of meta.json: an EPSG code or 0, a description or nothing, and the north-west sample.
    int epsg = 0;
    std::string wkt;
    double easting_m = 0;
    double northing_m = 0;
    /// Tells this world from any other.
    std::uint64_t identity = 0;
};

/// A rectangle in world metres, east and south of the north-west sample.
struct WorldArea {
    double x_m = 0;
    double y_m = 0;
    double width_m = 0;
    double height_m = 0;
};

struct CacheUse {
    std::size_t budget_bytes = 0;
    std::size_t used_bytes = 0;
    /// Since the world was opened: the tiles of any kind that were read, and those of heights that had to be
    /// made because none were stored.
    std::uint64_t tiles_read = 0;
    std::uint64_t tiles_made = 0;
};

/// Any thread may call any method at any time, and all work is done on the caller's. Files are read as they
/// are needed, so any method that reads may throw `WorldError`; the world stays usable. On a cylinder x
/// repeats, and past any other edge the last samples go on.
class OpenWorld {
public:
    static constexpr std::size_t kUsualCacheBytes = std::size_t{128} << 20U;
    static constexpr int kMostLod = 30;

    explicit OpenWorld(const std::filesystem::path& folder, std::size_t cache_bytes = kUsualCacheBytes);
    OpenWorld(const OpenWorld&) = delete;
    OpenWorld& operator=(const OpenWorld&) = delete;
    ~OpenWorld();

    const WorldFacts& facts() const;
    /// What `make_chunk` reads.
    const ChunkWorld& chunk_world() const;
    const ChunkSource& chunk_source() const;

    /// Makes chunk (x, y), each within 2^24 of 0. Its data is cached, but the chunk is not.
    void chunk(int x, int y, ChunkScratch& scratch, Chunk& out) const;

    /// Absolute heights. Sample (i, j) of `window` stands at (i, j) times 2^`lod` metres, for a `lod` from 0
    /// to `kMostLod`. At 0 they are the chunks' own. Above that they come from height.png's samples until the
    /// spacing reaches the geology's, and from there on from smoothed geology. Rows of `out` are `stride`
    /// apart. Throws InputError for a `lod` out of range, or a window that passes 2^30 m at `lod` 0.
    void read_heights(const SampleWindow& window, int lod, ChunkScratch& scratch, float* out,
                      std::size_t stride) const;

    /// From the geology alone, so it never waits for more than one small read. Both must be finite.
    float coarse_height_m(double x_m, double y_m) const;

    /// Brings in what the chunks of `area`, which must be finite, need. It stops early, and returns false,
    /// where that would take more than half the cache.
    bool prefetch(const WorldArea& area) const;
    /// Whether chunk (x, y) can be made at this moment with no reading and no detail pass.
    bool ready(int x, int y) const;

    CacheUse cache_use() const;
    /// Any budget works; under a few megabytes, tiles are read again and again.
    void set_cache_budget(std::size_t bytes);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace thalweg
