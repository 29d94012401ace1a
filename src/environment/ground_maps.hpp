// Snow, wetness and surface water on the terrain round the focus. See docs/snow-and-water.md.
#pragma once

#include <memory>
#include <span>

#include "environment/point_pack.hpp"
#include "environment/shelter.hpp"
#include "environment/water_source.hpp"

namespace thalweg::environment {

struct GroundCells;

struct GroundSettings {
    /// Cells of 4 m along a side: a multiple of 16, from 16 to 2048.
    int side = 512;
    /// Without it there are snow and wetness, and the world's rivers, but no runoff and no puddles.
    bool water = true;
    /// Whether water may leave the window, and floods enter it.
    bool open_edges = true;
    /// The most steps of flow in one update. Time that they cannot cover is routed in one pass.
    int most_steps = 4;

    bool operator==(const GroundSettings&) const = default;
};

/// Cubic metres since the maps were made. It counts the water that lies over the world's own.
struct WaterLedger {
    double rain = 0;
    double melt = 0;
    /// With what the host has poured.
    double sources = 0;
    /// Floods that rivers bring from outside the window.
    double inflow = 0;
    double sinks = 0;
    double evaporation = 0;
    /// Over the edge, into the sea, or left behind by the window.
    double outflow = 0;
    double infiltration = 0;

    double balance() const {
        return rain + melt + sources + inflow - sinks - evaporation - outflow - infiltration;
    }
    void keep(Keeper& keeper) {
        keeper(rain, melt, sources, inflow, sinks, evaporation, outflow, infiltration);
    }
    bool operator==(const WaterLedger&) const = default;
};

enum class GroundLayer : std::uint8_t {
    snow_depth,
    wetness,
    /// Of the surface, or of the ground where it is dry. Absolute.
    water_level,
    /// With the world's rivers, lakes and sea, in every cell that they touch.
    water_depth,
    /// What rain, melt and sources have laid over the ground and the world's water.
    added_depth,
    /// As `puddle_cover`.
    puddle,
    velocity_x,
    velocity_y,
};

/// Queries give no value outside the window, and may run on any threads between updates. Bad arguments
/// throw InputError and change nothing.
class GroundMaps final : public WaterSource {
public:
    /// Cell (i, j) of the world has its middle at `kCellM` (i, j) + `kFirstCellM`.
    static constexpr double kCellM = 4;
    static constexpr double kFirstCellM = 1.5;
    /// The window moves by tiles of this many cells, which are the world's chunks.
    static constexpr int kTileSide = 16;

    /// The footing must outlast it. There is no window until the first `follow`.
    explicit GroundMaps(const Footing& footing, const GroundSettings& settings = {},
                        Simd simd = best_simd_level());
    GroundMaps(GroundMaps&&) noexcept;
    GroundMaps& operator=(GroundMaps&&) noexcept;
    ~GroundMaps() override;

    const GroundSettings& settings() const;

    /// Once an update. A moving window takes in a tile or two at each call; a jump fills it at once.
    /// `shelter` may be null, here and below.
    void follow(Vec2 focus, const Shelter* shelter = nullptr);
    /// Through `seconds` of game time, up to a day, in which `weather` is the mean.
    void advance(const sky::Conditions& weather, double seconds, const Shelter* shelter = nullptr);
    /// Lays `pack` on every cell, now and as the window meets it, less what slopes shed and roofs keep off.
    void refill(const PointPack& pack, const Shelter* shelter = nullptr);

    /// A spring, or a drain if `m3_s` is negative. It runs while it is in the window. Ids start at 1.
    std::uint32_t add_source(Vec2 place, double m3_s);
    /// Whether there was one.
    bool remove_source(std::uint32_t id);
    /// Raises the water to `level_m` in the cells whose middles are within `radius_m`.
    void flood(Vec2 centre, double radius_m, double level_m);

    std::optional<float> snow_depth_m(Vec2 place) const;
    /// The snow's water equivalent. Over its depth in metres, it is the density in kg/m³.
    std::optional<float> snow_water_mm(Vec2 place) const;
    std::optional<float> wetness(Vec2 place) const;
    /// As `puddle_cover`.
    std::optional<float> puddle(Vec2 place) const;
    /// The world's water ends at its own shore, to the metre.
    std::optional<WaterPoint> water_at(Vec2 place) const override;

    /// What the window would find on level, open ground at `height_m`, for drawing the land beyond it.
    float snow_beyond_m(double height_m) const;
    float wetness_beyond(double height_m) const;

    WaterLedger ledger() const;
    /// Summed over the cells. It equals the ledger's balance.
    double stored_m3() const;

    /// In cells of the world. It is empty before the first `follow`.
    SampleWindow window() const;
    /// Copies any cells of the world, with rows `stride` apart. Those that have no value get NaN.
    void read(GroundLayer layer, const SampleWindow& cells, float* out, std::size_t stride) const;
    /// Grows whenever tile (x, y) of the world may have changed. 0 if it has no values.
    std::uint64_t revision(int tile_x, int tile_y) const;

    /// A restore takes its settings from the save, and reads the terrain again.
    void keep(Keeper& keeper);

private:
    const GroundCells& cells() const;

    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace thalweg::environment
