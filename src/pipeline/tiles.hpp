// Full-resolution tiles of a stored world, which is read a window at a time.
#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "pipeline/load_manifest.hpp"
#include "pipeline/run_log.hpp"

namespace thalweg {

/// Counted from the north-west.
struct TilePlace {
    int x = 0;
    int y = 0;

    auto operator<=>(const TilePlace&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm.
};

struct TileRequest {
    std::filesystem::path world;
    /// Empty for the world's own folder of tiles.
    std::filesystem::path out;
    /// 0 for the size that suits the world.
    int tile_cells = 0;
    /// Empty for all.
    std::vector<TilePlace> only;
    /// Keeps the tiles whose number, counted row by row, leaves this remainder.
    int shard = 0;
    int shards = 1;
    bool detail = true;
    /// They must agree with the world's own settings.
    std::vector<Assignment> assignments;
};

struct TileResult {
    std::filesystem::path folder;
    std::int64_t tiles = 0;
    std::int64_t tiles_in_world = 0;
    /// The content of tiles.json.
    Json index;
};

TileResult write_tiles(const Context& ctx, TileRequest request, RunLog& log);

}  // namespace thalweg
