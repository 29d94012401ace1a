#pragma once

#include <algorithm>
#include <stdexcept>

#include "chunk/chunk.hpp"
#include "chunk/surveyor.hpp"

namespace thalweg {

/// A whole world's stored data in memory. It throws at a request that breaks `ChunkSource`'s promises.
class MemoryChunkSource : public ChunkSource {
public:
    /// `samples` is all of height.png.
    MemoryChunkSource(const Surveyor& surveyor, Grid<std::uint16_t> samples)
        : world(surveyor.world()), all_samples(std::move(samples)), all_sites(world.sites) {
        constexpr int kTile = Surveyor::kSiteTile;
        std::vector<Site> tile(std::size_t{kTile} * kTile);
        for (int y = 0; y < all_sites.height(); y += kTile) {
            for (int x = 0; x < all_sites.width(); x += kTile) {
                surveyor.sites(x / kTile, y / kTile, tile);
                for (int row = 0; row < std::min(kTile, all_sites.height() - y); ++row) {
                    std::copy_n(tile.data() + std::ptrdiff_t{row} * kTile,
                                std::min(kTile, all_sites.width() - x), &all_sites(x, y + row));
                }
            }
        }
        for (int y = 0; y < river_tiles_down(world.settings.base); ++y) {
            for (int x = 0; x < river_tiles_across(world.settings.base); ++x)
                all_rivers.emplace_back(surveyor.rivers(x, y).begin(), surveyor.rivers(x, y).end());
        }
    }

    void heights(const SampleWindow& window, std::uint16_t* out, int stride) const override {
        copy(all_samples, window, out, stride);
    }
    void sites(const SampleWindow& window, Site* out, int stride) const override {
        copy(all_sites, window, out, stride);
    }
    void rivers(int tile_x, int tile_y, std::vector<RiverNode>& out) const override {
        out = all_rivers.at(static_cast<std::size_t>(tile_y) * river_tiles_across(world.settings.base) +
                            tile_x);
    }

    ChunkWorld world;
    Grid<std::uint16_t> all_samples;
    Grid<Site> all_sites;
    std::vector<std::vector<RiverNode>> all_rivers;

private:
    template <class T>
    static void copy(const Grid<T>& grid, const SampleWindow& window, T* out, int stride) {
        if (window.x < 0 || window.y < 0 || window.end_x() > grid.width() || window.end_y() > grid.height())
            throw std::out_of_range("a window leaves its frame");
        for (int y = 0; y < window.height; ++y)
            std::copy_n(&grid(window.x, window.y + y), window.width, out + std::ptrdiff_t{y} * stride);
    }
};

}  // namespace thalweg
