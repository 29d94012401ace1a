// The ground as the page draws it, in square tiles at every level of detail. See docs/viewer-ground.md.
#pragma once

#include "scatter/plants.hpp"
#include "view/ground_country.hpp"
#include "view/ground_surround.hpp"
#include "view/reply.hpp"

namespace thalweg::view {

/// Any thread may call any method. The arguments must outlast it.
class GroundTiles {
public:
    /// Up to this level a tile is made from chunks.
    static constexpr int kMostChunkLevel = 2;

    /// Chunks, heights and rivers come from `footing`, which may differ from what `world` stores.
    GroundTiles(const Footing& footing, const OpenWorld& world, const scatter::Plants& plants);

    GroundSheet sheet(int level, int x, int y) const;
    /// Answers `ground/tile?level=&x=&y=`, with the bytes that web/src/view/ground/tiles.ts reads.
    Reply tile(const Query& query) const;
    /// Call it when the footing's chunks have changed, before the page asks for their tiles again.
    void forget() const;

private:
    void read_chunks(GroundSheet& sheet) const;
    void read_heights(GroundSheet& sheet) const;
    void read_woods(GroundSheet& sheet) const;
    bool holds_chunks(const GroundSheet& sheet) const;

    const Footing& footing_;
    const scatter::Plants& plants_;
    GroundCountry country_;
    GroundSurround surround_;
    /// Neighbouring tiles and levels share chunks.
    mutable RecentValues<Chunk> chunks_;
};

}  // namespace thalweg::view
