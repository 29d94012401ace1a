// Makes the samples of height.png from the geology, for a world that has not stored them.
#pragma once

#include <optional>

#include "runtime/recipe.hpp"
#include "runtime/tiff_grid.hpp"
#include "runtime/tile_cache.hpp"

namespace thalweg {

/// Any thread may call it. It borrows `recipe` and `cache`.
class HeightMaker {
public:
    HeightMaker(const std::filesystem::path& world, const Recipe& recipe, TileCache& cache);

    /// A tile of one of the grids of floats, of side `TiffGrid::kTileSide`.
    Tile<float> geology_tile(GeologyGrid grid, std::size_t number) const;

    /// `window` lies within the final grid.
    Grid<std::uint16_t> make(const SampleWindow& window) const;

private:
    /// Empty for a grid that is not to be read.
    Grid<float> read_floats(GeologyGrid grid, const SampleWindow& window) const;
    Grid<std::uint8_t> read_classes(const SampleWindow& window) const;
    Grid<float> weather(const SampleWindow& window) const;
    void carve_waters(const SampleWindow& window, Grid<float>& height_m) const;

    const Recipe& recipe_;
    TileCache& cache_;
    std::array<std::unique_ptr<TiffGrid>, kGeologyGridFiles.size()> grids_;
    RecordFile waters_;
    mutable std::mutex mutex_;
    /// The working memory of the last pass, for the next. Passes that run at once make their own.
    mutable std::optional<DetailScratch> idle_;
};

}  // namespace thalweg
