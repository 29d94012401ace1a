// What a bake works out for chunks, and stores. Each record is plain bytes with no padding. Whatever those
// bytes are, a chunk can be made from them.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "chunk/kinds.hpp"
#include "core/frame.hpp"
#include "core/params.hpp"
#include "detail/source.hpp"

namespace thalweg {

/// The ground round one point of a lattice of about 16 m. As constructed, it is open sea. A share runs from
/// 0 to 255.
struct Site {
    static constexpr int kSeaSteps = 16;
    static constexpr int kSeaReachM = 240;
    static constexpr int kLakeReachM = 120;

    /// Of the nearest lake, if one is within reach. Absolute.
    std::int32_t lake_level_cm = 0;
    /// To the sea's shore, in sixteenths of a metre: positive on land, and held at `kSeaReachM`.
    std::int16_t sea = -kSeaReachM * kSeaSteps;
    /// To a lake's shore: negative on the lake, and held at `kLakeReachM`.
    std::int8_t lake_m = kLakeReachM;
    /// Above the sea, 40 m behind the nearest shore, in half metres.
    std::uint8_t cliff = 0;
    /// The same for the highest ground up to 200 m behind it, in steps of 2 m.
    std::uint8_t backshore = 0;
    /// Share: of the nearest shore, to waves.
    std::uint8_t exposure = 0;
    /// Rise over run in hundredths, averaged over about 50 m.
    std::uint8_t slope = 0;
    /// The fall to the east and to the south, likewise, in fiftieths.
    std::int8_t fall_x = 0;
    std::int8_t fall_y = 0;
    /// How far the ground lies below that round it, in hundredths of the distance. Negative on a crest.
    std::int8_t hollow = 0;
    /// Depth, in decimetres.
    std::uint8_t sediment = 0;
    /// Shares. Ordinary rock has half the hardness; snow is what a painting asks for.
    std::uint8_t hardness = 128;
    std::uint8_t wetness = 0;
    std::uint8_t aridity = 0;
    std::uint8_t glaciation = 0;
    std::uint8_t snow = 0;

    bool operator==(const Site&) const = default;
};
static_assert(sizeof(Site) == 20);

/// The country round one point of a lattice of about 1 km. Chunks interpolate between profiles, so a region
/// has no edge.
struct RegionProfile {
    /// The family that prevails along rivers, on the shore, on flats and on steep ground.
    Family river = Family::mountain_stream;
    Family coast = Family::beach;
    Family flat = Family::plain;
    Family steep = Family::scree;
    /// The way that its water leaves, in 256ths of a turn clockwise from east.
    std::uint8_t basin = 0;
    /// From its lowest land to its highest, in steps of 8 m.
    std::uint8_t relief = 0;
    /// Means over its land, in the units of a `Site`.
    std::uint8_t slope = 0;
    std::uint8_t hardness = 128;
    std::uint8_t wetness = 0;
    std::uint8_t aridity = 0;
    std::uint8_t glaciation = 0;
    /// Share: how much of it is land.
    std::uint8_t land = 0;

    bool operator==(const RegionProfile&) const = default;
};
static_assert(sizeof(RegionProfile) == 12);

/// Rivers are kept by square tiles of the world, of which (0, 0) starts at its origin.
constexpr int kRiverTileM = 512;
/// How far from its bank a river can shape the ground.
constexpr int kRiverReachM = 64;

/// A point of rivers.geojson. A tile has runs of them, downstream, for all that its chunks can feel.
struct RiverNode {
    /// From the tile's north-west corner, in whole 128ths of a metre, so that moving them loses nothing.
    float x_m = 0;
    float y_m = 0;
    /// The water's surface. Absolute.
    float level_m = 0;
    float depth_m = 0;
    float half_width_m = 0;
    /// Up the water from where it ends, in the sea, in a lake or at the map's edge.
    float along_m = 0;
    /// Smoothed curvature, per metre: positive where it turns right.
    float bend = 0;
    /// Like `along_m`, but in units of the half width plus 2 m, so that bars and pools grow with the river.
    /// Each river counts from a number of its own.
    float beat = 0;
    /// The same all along a river. At a confluence the larger branch keeps it.
    std::uint16_t seed = 0;
    /// The radius of an oxbow lake beside this point, in decimetres: positive on the right, and 0 for none.
    std::int16_t oxbow_dm = 0;
    /// Of the piece from here to the next node.
    Family family = Family::mountain_stream;
    /// Share: 0 where the family changes or rivers join, and full some way from there.
    std::uint8_t hold = 255;
    /// Share: full where it enters the sea or a lake over a delta, and 0 above the delta.
    std::uint8_t delta = 0;
    /// 1 if the next node goes on from this one.
    std::uint8_t joined = 0;

    bool operator==(const RiverNode&) const = default;
};
static_assert(sizeof(RiverNode) == 40);

/// What a world's manifest and meta.json say to chunks.
struct ChunkSettings {
    std::int64_t seed = 0;
    /// The final grid, and the heights that its samples 0 and 65535 stand for.
    Frame base;
    Range<double> elevation_m;
    double sea_level_m = 0;
    /// Absolute: the lower bound of the layer "snow".
    double snow_line_m = 600;
    /// `pipeline.strata.dip_deg`, so that beds lie as they do in the heights.
    double dip_deg = 14;
    /// It stays level.
    std::optional<SpawnPad> spawn_pad;
};

/// All that stays in memory while a world is open.
struct ChunkWorld {
    ChunkSettings settings;
    /// `site_frame(geology)` and `region_frame(geology)`.
    Frame sites;
    Frame regions;
    /// One for each sample of `regions`, row by row.
    std::vector<RegionProfile> profiles;
};

inline Frame site_frame(const Frame& geology) {
    return geology.cell_m >= 16 ? geology : geology.with_cell(16);
}
inline Frame region_frame(const Frame& geology) {
    return geology.with_cell(geology.cell_m > 250 ? 4 * geology.cell_m : 1000);
}

inline int river_tiles_across(const Frame& base) {
    return static_cast<int>(base.extent_x_m() / kRiverTileM) + 1;
}
inline int river_tiles_down(const Frame& base) {
    return static_cast<int>(base.extent_y_m() / kRiverTileM) + 1;
}

}  // namespace thalweg
