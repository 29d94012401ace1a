// The ground as the world stores it, which live erosion, the weather and scattered things start from.
#pragma once

#include "chunk/chunk.hpp"
#include "core/vec2.hpp"

namespace thalweg {

/// Any thread may call any method, for any place: on a cylinder x repeats, and past any other edge the last
/// samples go on. Only `settings` and `column` must be written; the rest then follow from them, slowly.
class Footing {
public:
    virtual ~Footing() = default;

    /// The seed, the extent (`base`) and sea level.
    virtual const ChunkSettings& settings() const = 0;
    /// The column at whole metres. It may have to make a chunk, which takes a tenth of a millisecond or more.
    virtual VoxelColumn column(int x_m, int y_m) const = 0;

    /// Bilinear between columns.
    virtual float height_m(Vec2 place) const;
    virtual void chunk(int x, int y, Chunk& out) const;
    /// As `OpenWorld::read_heights`: above `lod` 0 it makes no chunk, and lacks the landforms.
    virtual void read_heights(const SampleWindow& window, int lod, float* out, std::size_t stride) const;
    /// The nearest of a lattice of about 16 m. By default, ordinary land far from water.
    virtual Site site(Vec2 place) const;
    /// Replaces `out` with the rivers of a tile of `kRiverTileM`, which does not repeat. By default, none.
    virtual void rivers(int tile_x, int tile_y, std::vector<RiverNode>& out) const;
};

}  // namespace thalweg
