#pragma once

#include "chunk/chunk.hpp"
#include "chunk/taps.hpp"

namespace thalweg {

/// A cylinder's circumference in whole 128ths of a metre, like the places of river nodes; else 0.
inline double chunk_period_m(const Frame& base) {
    return static_cast<double>(floored(base.period_m() * 128 + 0.5)) / 128;
}

/// A straight piece of river. Places are in columns and rows of the chunk's planes.
struct RiverPiece {
    RiverNode from, to;
    /// The way that the river runs at each end, as a unit vector.
    float from_east, from_south, to_east, to_south;
};

/// Everything stored that one chunk depends on. Nothing in it is the chunk's own: neighbours see the same
/// samples, profiles and curves.
struct ChunkContext {
    /// Fetches it for chunk (x, y), in the memory that it already has.
    void gather(Simd simd, const ChunkWorld& in, const ChunkSource& source, int x, int y);

    Taps knot_x;
    Taps base_x, base_y;
    /// From regions to knots.
    Taps region_x, region_y;

    const ChunkWorld* world = nullptr;
    double period_m = 0;
    /// Of column (0, 0), in the first turn of a cylinder.
    double origin_x_m = 0;
    double origin_y_m = 0;
    Places columns, rows;
    Places knot_columns, knot_rows;

    /// Row by row, `base_x.lines` to a row.
    std::vector<std::uint16_t> samples;
    SampleWindow site_window;
    std::vector<Site> sites;
    /// The curves of the rivers within reach, in the world's order.
    std::vector<RiverPiece> rivers;

    /// Wrapped, or held at the edge.
    const RegionProfile& profile(std::int64_t column, std::int64_t row) const;
    const Site& site(std::int64_t column, std::int64_t row) const {
        return sites[static_cast<std::size_t>((row - site_window.y) * site_window.width + column -
                                              site_window.x)];
    }

private:
    std::vector<RiverNode> nodes_;
};

/// How far past `kRiverReachM` rivers are still kept, for the sake of `RiverPlanes::rival_m`.
constexpr float kRivalM = 4;

}  // namespace thalweg
