// The cells of the ground maps, in a window that slides over the world.
#pragma once

#include <cstring>
#include <vector>

#include "core/buffer.hpp"
#include "environment/ground_maps.hpp"

namespace thalweg::environment {

/// Water is counted in whole drops, so that none is lost to rounding and sums have no order.
constexpr double kDropsPerM = 1 << 22;
constexpr double kM3PerDrop = GroundMaps::kCellM * GroundMaps::kCellM / kDropsPerM;
/// 200 m. What would stand deeper is lost as outflow.
constexpr std::int32_t kMostDrops = 200 << 22;
/// 0.2 mm clings to the ground and does not run.
constexpr std::int32_t kFilmDrops = 839;
/// 100 mm, which drains away with a time constant of two days.
constexpr std::int32_t kSoilDrops = 419'430;
constexpr double kSoilDrainS = 48 * 3600;
constexpr float kManningN = 0.035F;

/// x^`power` within 6 %, for x > 0, by scaling the bits of the float, which are nearly its logarithm.
constexpr std::int32_t rough_power_bias(double power) {
    return static_cast<std::int32_t>((1 - power) * (127 - 0.045) * (1 << 23));
}

/// An array whose start can move, so that a window slides without being copied.
template <class T>
class Sliding {
public:
    Sliding() = default;
    Sliding(std::ptrdiff_t size, std::ptrdiff_t slack)
        : values_(static_cast<std::size_t>(size + 2 * slack)),
          size_(size),
          slack_(slack),
          first_(values_.data() + slack) {}

    T* data() { return first_; }
    const T* data() const { return first_; }
    T& operator[](std::ptrdiff_t i) { return first_[i]; }
    const T& operator[](std::ptrdiff_t i) const { return first_[i]; }

    /// By no more than the slack. What comes into view is stale.
    void slide(std::ptrdiff_t by) {
        if (std::abs(first_ - values_.data() + by - slack_) > slack_) {
            std::memmove(values_.data() + slack_, first_, static_cast<std::size_t>(size_) * sizeof(T));
            first_ = values_.data() + slack_;
        }
        first_ += by;
    }

private:
    Buffer<T> values_;
    std::ptrdiff_t size_ = 0;
    std::ptrdiff_t slack_ = 0;
    T* first_ = nullptr;
};

/// The world's own water in a cell.
struct OwnWater {
    static constexpr float kSpeedStep = 0.025F;

    /// A bit for each of its 4 x 4 columns that is wet.
    std::uint16_t wet;
    std::int8_t current_x;
    std::int8_t current_y;
    /// How many cells wide its river is. 0 for standing water.
    std::uint8_t river_cells;
};

struct GroundTile {
    bool loaded = false;
    /// Water may be moving on it.
    bool awake = false;
    /// It has snow, wetness or added water.
    bool marked = false;
    std::int32_t deepest = 0;
    std::uint64_t revision = 0;
};

/// A ring of absent tiles lies round the window, and its east side shares memory with the west side of the
/// next row. So every cell has four neighbours, and no loop tests for an edge.
struct GroundCells {
    static constexpr int kTile = GroundMaps::kTileSide;
    /// The bed of an absent cell: a pit at an open edge, and a wall at a closed one.
    static constexpr float kAbsentM = 1e6F;
    /// In `soak`, for the sea, which takes whatever reaches it.
    static constexpr float kSea = -1;

    explicit GroundCells(const GroundSettings& settings);

    /// For cells and tiles of the window, from -1.
    std::ptrdiff_t at(int i, int j) const { return (j + kTile) * stride + i + kTile; }
    int slot(int x, int y) const { return (y + 1) * (across + 1) + x + 1; }
    GroundTile& tile(int x, int y) { return tiles[slot(x, y)]; }
    const GroundTile& tile(int x, int y) const { return tiles[slot(x, y)]; }
    bool has(int i, int j) const {
        return i >= 0 && j >= 0 && i < side && j < side && tile(i / kTile, j / kTile).loaded;
    }
    /// The middle of a cell of the window.
    Vec2 place_of(int i, int j) const {
        return Vec2{1.0 * first_x * kTile + i, 1.0 * first_y * kTile + j} * GroundMaps::kCellM +
               Vec2{GroundMaps::kFirstCellM, GroundMaps::kFirstCellM};
    }
    /// Its inverse.
    Vec2 cell_of(Vec2 place) const { return (place - place_of(0, 0)) * (1 / GroundMaps::kCellM); }

    template <class Visit>
    void for_loaded_tiles(const Visit& visit) const {
        for (int y = 0; y < across; ++y) {
            for (int x = 0; x < across; ++x) {
                if (tile(x, y).loaded) visit(x, y);
            }
        }
    }
    template <class Visit>
    void for_cells_of(int x, int y, const Visit& visit) const {
        for (int j = 0; j < kTile; ++j) {
            const std::ptrdiff_t row = at(x * kTile, y * kTile + j);
            for (int i = 0; i < kTile; ++i) visit(row + i);
        }
    }

    /// Gives the drops that were on the tiles left behind.
    std::int64_t move_to(int new_first_x, int new_first_y);
    /// Reads the terrain of a tile, and leaves it dry. Its snow, wetness and soil are stale.
    void load(const Footing& footing, int x, int y);
    void wake(int i, int j);

    int side;
    /// Tiles along a side.
    int across;
    std::ptrdiff_t stride;
    std::ptrdiff_t size;
    bool open_edges;
    /// The north-west tile, among the world's.
    int first_x = 0;
    int first_y = 0;
    std::vector<GroundTile> tiles;
    /// Counts the changes to any tile.
    std::uint64_t revision = 1;
    /// Counts the changes to the terrain. It is not saved.
    std::uint64_t terrain_revision = 1;

    /// What added water lies on: the ground, or the surface of the world's water.
    Sliding<float> bed_m;
    Sliding<float> own_depth_m;
    Sliding<OwnWater> own;
    /// Drops that the soil can take in each second.
    Sliding<float> soak;
    /// The share of a snowfall that stays.
    Sliding<float> held;
    Sliding<float> rise_x;
    Sliding<float> rise_y;

    Sliding<float> snow_m;
    Sliding<float> snow_mm;
    Sliding<float> wetness;
    Sliding<std::int32_t> soil;
    Sliding<std::int32_t> drops;
    /// In m/s, through a cell's east and south faces.
    Sliding<float> speed_x;
    Sliding<float> speed_y;

private:
    template <class Visit>
    void for_planes(const Visit& visit);
    void clear(int x, int y);
    void add_currents(const Footing& footing, int x, int y);

    std::unique_ptr<Chunk> chunk_;
    std::vector<RiverNode> rivers_;
};

}  // namespace thalweg::environment
