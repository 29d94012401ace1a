// One beat of water, slopes and waves. See docs/live.md.
#pragma once

#include "core/simd.hpp"
#include "voxel/tiles.hpp"

namespace thalweg::voxel {

struct Beat {
    /// 1 is heavy rain.
    float rain = 0;
    float waves_m = 0;
    float strength = 1;
};

/// No square moves further than this from its base, 4 km, nor carries more than half as much.
constexpr std::int32_t kMostGrains = 1 << 28;
constexpr float kMostWater = 1e8F;

/// Steps each tile that has anything to do, in order. Returns the grains that left the live squares.
std::int64_t erode(const Tiles& tiles, const Beat& beat, Simd simd);

/// What `Tile::wet` says.
bool holds_water(const Tile& tile);

}  // namespace thalweg::voxel
