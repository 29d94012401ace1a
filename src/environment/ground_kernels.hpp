// The vector loops of the ground maps.
#pragma once

#include "environment/ground_cells.hpp"

namespace thalweg::environment {

/// What a spell of weather does. Amounts are for the whole spell.
struct TileWeather {
    float seconds = 0;
    /// At height 0.
    float air_c = 0;
    float lapse_k_m = 0;
    float precipitation_mm = 0;
    float snow_season = 1;
    float forced_snow = 0;
    /// As `drift_of`.
    float drift_x = 0;
    float drift_y = 0;
    /// The share of the way to settled snow.
    float settling = 0;
    float sun_melt_mm = 0;
    /// In time constants.
    float drying = 0;
    /// Whether the rest applies.
    bool water = true;
    float evaporation_drops = 0;
    /// The share of the soil's water that leaves.
    float draining = 0;
    /// From 0 to 1, and new for each spell. Added before rounding down, it keeps slow rates true.
    float dither = 0;
};

/// How much more snow than usual lands where the ground rises by `rise` along the drift: less on a slope that
/// faces the wind, and as much more in its lee.
constexpr float kMostDrift = 0.8F;
inline float drifted(float rise) {
    return 1 - std::clamp(rise, -kMostDrift, kMostDrift);
}

/// In drops.
struct TileTotals {
    std::int64_t rain = 0;
    std::int64_t melt = 0;
    std::int64_t infiltration = 0;
    std::int64_t evaporation = 0;
    std::int64_t to_sea = 0;
};

/// Weathers tile (x, y), and sets its `marked` and `deepest`. `exposure` is null, or has a value for each of
/// the tile's cells. `thirst`, unless null, is indexed as the planes are, and gets what more the soil could
/// have taken.
void weather_tile(Simd simd, GroundCells& cells, int x, int y, const TileWeather& weather,
                  const float* exposure, std::int32_t* thirst, TileTotals& totals);

/// Tiles [first, end) of row y.
struct TileRun {
    int first = 0;
    int end = 0;
    int y = 0;
};

/// What the parts of a step of flow hand to one another. It holds three rows of tiles, which stay in the
/// cache.
class Wants {
public:
    static constexpr int kTile = GroundCells::kTile;
    static constexpr int kTileRows = 3;

    struct Row {
        /// The drops that would cross each cell's east and south faces.
        float* east;
        float* south;
        /// The share of what is wanted from it that it can give.
        float* share;
    };

    explicit Wants(int side) : stride_(side + 2 * kTile), values_(3 * stride_ * kTileRows * kTile) {}

    /// At cell 0 of row `j`. Both run from a tile outside the window.
    Row row(int j) {
        float* first = values_.data() + 3 * stride_ * ((j + kTile) % (kTileRows * kTile)) + kTile;
        return {first, first + stride_, first + 2 * stride_};
    }

private:
    std::ptrdiff_t stride_;
    Buffer<float> values_;
};

/// The three parts of a step of flow. The first sets speeds and wants, and `awake` on each tile that has any.
void push_faces(Simd simd, GroundCells& cells, Wants& wants, TileRun run, float seconds);
void share_out(Simd simd, const GroundCells& cells, Wants& wants, TileRun run);
/// Also sets `deepest`.
void move_water(Simd simd, GroundCells& cells, Wants& wants, TileRun run);

}  // namespace thalweg::environment
