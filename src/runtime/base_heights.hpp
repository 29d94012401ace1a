// The samples of height.png in tiles: cached, else stored, else made.
#pragma once

#include <condition_variable>
#include <set>

#include "runtime/height_maker.hpp"

namespace thalweg {

/// Any thread may call it, and no two make the same tile at once. It borrows its arguments.
class BaseHeights {
public:
    BaseHeights(const std::filesystem::path& world, const Recipe& recipe, const HeightMaker& maker,
                TileCache& cache);

    /// Tiles of side `kHeightTileSide`, by their numbers, of which none repeats. Most of the cost of making
    /// one is its halo, so ask for neighbours together.
    std::vector<Tile<std::uint16_t>> tiles(std::span<const std::size_t> numbers) const;

private:
    using Samples = std::vector<std::uint16_t>;
    using Found = std::unordered_map<std::size_t, Tile<std::uint16_t>>;
    class Claim;

    /// Empty unless all of the tile is stored.
    Samples read(std::size_t number) const;
    Samples read_from_tile_folder(const SampleWindow& window) const;
    void make(std::vector<std::size_t> numbers, Found& found) const;

    const Recipe& recipe_;
    const HeightMaker& maker_;
    TileCache& cache_;
    TileCut cut_;
    std::filesystem::path tile_folder_;
    /// What `generate` stored, if anything.
    std::optional<RecordFile> whole_;

    mutable std::mutex mutex_;
    mutable std::condition_variable released_;
    mutable std::set<std::size_t> in_hand_;
};

}  // namespace thalweg
