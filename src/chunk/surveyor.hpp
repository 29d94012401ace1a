// The bake's part in chunks: all that needs more of the world than a chunk can see.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "chunk/records.hpp"
#include "core/context.hpp"
#include "detail/source.hpp"
#include "detail/window.hpp"

namespace thalweg {

/// What the surveyor reads. It owns none of it, and every grid is the whole world's.
struct SurveySource {
    DetailSource ground;
    /// The fields of these names, 0 to 1. Each may be null.
    const Grid<float>* exposure = nullptr;
    const Grid<float>* aridity = nullptr;
    const Grid<float>* glaciation = nullptr;
    /// The values of `ground.classes` that are painted as snow.
    std::vector<std::uint8_t> snowy_classes;
};

/// The tiles that have rivers, by their numbers, counted row by row. A continent has far too many to list
/// all.
using RiverTileMap = std::map<std::int64_t, std::vector<RiverNode>>;

/// Classifies the regions and indexes the rivers at once, and makes sites on request, so that they need never
/// all be in memory. Any thread may call it. The source's grids and waters must outlive it.
class Surveyor {
public:
    /// Sites are made in squares of this side, of which (0, 0) starts at site (0, 0).
    static constexpr int kSiteTile = 128;

    Surveyor(const Context& ctx, const ChunkSettings& settings, SurveySource source);

    const ChunkWorld& world() const { return world_; }

    /// Fills `kSiteTile` rows of `kSiteTile`; those past the frame's edge are `Site{}`. Returns false, very
    /// quickly, if all are, as on the open sea.
    bool sites(int tile_x, int tile_y, std::span<Site> out) const;

    /// For a tile within `river_tiles_across` and `river_tiles_down`. Most are empty.
    std::span<const RiverNode> rivers(int tile_x, int tile_y) const;
    const RiverTileMap& river_tiles() const { return river_tiles_; }

private:
    SurveySource source_;
    ChunkWorld world_;
    RiverTileMap river_tiles_;
};

}  // namespace thalweg
