// A tile of the drawn ground while it is being made. See docs/viewer-ground.md.
#pragma once

#include <vector>

#include "chunk/chunk.hpp"
#include "core/vec2.hpp"

namespace thalweg::view {

/// Samples along a tile's side. Sample (i, j) of tile (x, y) stands at (128 x + i, 128 y + j) times 2^level
/// m.
constexpr int kGroundTileSide = 128;
constexpr int kMostGroundLevel = 15;

/// The shares of a sample's square that are not turf.
struct GroundCover {
    float rock = 0;
    float scree = 0;
    float sand = 0;
    float snow = 0;
    float soil = 0;
};

inline constexpr std::array<float GroundCover::*, 5> kCoverParts{
    &GroundCover::rock, &GroundCover::scree, &GroundCover::sand, &GroundCover::snow, &GroundCover::soil};

struct GroundSample {
    float height_m = 0;
    GroundCover cover;
    /// Of the turf: from 0 for lush, through 0.5 where grass turns dry, to 1 in a desert.
    float dryness = 0;
    float heath = 0;
    /// The share under trees, and of that the share under needles.
    float canopy = 0;
    float needles = 0;
    float hardness = 0.5F;

    float water_m = kNoWater;
    /// The share of the square that is under water.
    float flooded = 0;
    /// The way that a river runs, times its share of the square and of the banks beside it.
    float flow_east = 0;
    float flow_south = 0;
};

/// The samples of a tile, and of a margin round it for slopes, horizons and shores.
class GroundSheet {
public:
    static constexpr int kMargin = 12;
    static constexpr int kSide = kGroundTileSide + 2 * kMargin;
    /// Only heights are known further out than this.
    static constexpr int kRim = 3;

    GroundSheet(int of_level, int x, int y)
        : level(of_level), west(x * kGroundTileSide), north(y * kGroundTileSide) {}

    /// `i` and `j` count from the tile's first sample.
    GroundSample& at(int i, int j) { return samples_[(j + kMargin) * kSide + i + kMargin]; }
    const GroundSample& at(int i, int j) const { return samples_[(j + kMargin) * kSide + i + kMargin]; }
    double cell_m() const { return 1 << level; }
    Vec2 place(int i, int j) const { return {(west + i) * cell_m(), (north + j) * cell_m()}; }
    /// The rise over run, to the east and to the south.
    Vec2 rise(int i, int j) const {
        return Vec2{at(i + 1, j).height_m - at(i - 1, j).height_m,
                    at(i, j + 1).height_m - at(i, j - 1).height_m} *
               (0.5 / cell_m());
    }

    /// Calls `visit(i, j)` for the tile and `margin` samples round it.
    template <class Visit>
    static void each(int margin, const Visit& visit) {
        for (int j = -margin; j < kGroundTileSide + margin; ++j) {
            for (int i = -margin; i < kGroundTileSide + margin; ++i) visit(i, j);
        }
    }

    int level;
    int west;
    int north;

private:
    std::vector<GroundSample> samples_ = std::vector<GroundSample>(std::size_t{kSide} * kSide);
};

}  // namespace thalweg::view
