// The squares that erode, in tiles. Only tiles on or beside covered land exist.
#pragma once

#include <map>

#include "chunk/footing.hpp"
#include "voxel/difference.hpp"

namespace thalweg::voxel {

/// A tile's planes have a halo of one square.
constexpr int kStride = kTileSide + 2;
/// In whole vectors.
constexpr int kPlaneSize = (kStride * kStride + 15) / 16 * 16;

/// A square's traits: three shares of 255 in the low bytes, then flags.
namespace trait {
constexpr int kSoftShift = 0;
/// The steepest slope that stands, in hundredths.
constexpr int kReposeShift = 8;
constexpr int kSurfShift = 16;
/// It takes part. What flows into any other square is gone.
constexpr std::int32_t kLive = 1 << 24;
constexpr std::int32_t kLand = 1 << 25;
constexpr std::int32_t kRiver = 1 << 26;
/// Its ground stays as it is.
constexpr std::int32_t kHeld = 1 << 27;
/// Water goes round it.
constexpr std::int32_t kWall = 1 << 28;
}  // namespace trait

/// A wall is a pond this deep, so that nothing flows into it.
constexpr float kWallM = 1000;

struct Tile {
    template <class T>
    using Plane = std::array<T, kPlaneSize>;

    // From the stored world.
    Plane<float> base_m{};
    /// The level of the sea or of the lake that it lies in or beside.
    Plane<float> still_m{};
    Plane<std::int32_t> traits{};

    // What is saved.
    Plane<std::int32_t> grains{};
    /// On their way through.
    Plane<std::int32_t> load{};
    /// Likewise, in beats of heavy rain on one square.
    Plane<float> water{};
    Plane<float> pond_m{};

    int x = 0;
    int y = 0;
    /// Less than `kTileSide` at the east edge of the world, where the halo follows at once.
    int width = kTileSide;
    /// From the north-west, row by row; null where there is none.
    std::array<Tile*, 9> neighbours{};
    bool has_land = false;
    bool has_surf = false;
    /// It has water or load.
    bool wet = false;
    /// Since it was last published.
    bool changed = false;

    static int at(int i, int j) { return (j + 1) * kStride + i + 1; }

    /// Calls `visit(own index, neighbour or null, index there)` for each square of the halo.
    template <class Visit>
    void for_halo(const Visit& visit) {
        for (int side = 0; side < 9; ++side) {
            if (side == 4) continue;
            Tile* other = neighbours[side];
            const int dx = side % 3 - 1;
            const int dy = side / 3 - 1;
            const int west = other != nullptr ? other->width - 1 : 0;
            const int own = at(dx == 0 ? 0 : (dx < 0 ? -1 : width), dy == 0 ? 0 : (dy < 0 ? -1 : kTileSide));
            const int theirs = at(dx < 0 ? west : 0, dy < 0 ? kTileSide - 1 : 0);
            const int count = dx == 0 ? width : (dy == 0 ? kTileSide : 1);
            const int step = dx == 0 ? 1 : kStride;
            for (int k = 0; k < count; ++k) visit(own + k * step, other, theirs + k * step);
        }
    }
};

class Tiles {
public:
    /// By `key_of`, which is the order of a beat.
    using Map = std::map<std::uint64_t, std::unique_ptr<Tile>>;

    struct Square {
        Tile* tile = nullptr;
        int index = 0;

        bool is(std::int32_t flag) const { return tile != nullptr && (tile->traits[index] & flag) != 0; }
    };

    explicit Tiles(const Footing& footing) : footing_(&footing), squares_(footing.settings().base) {}

    const Squares& squares() const { return squares_; }
    const Map& all() const { return tiles_; }
    /// For any square. It has no tile where none is covered.
    Square square(int x, int y) const;

    // If reading the world fails, these change nothing.
    void cover_all();
    /// The land that is joined to a square, and the sea beside it. False if the square is not land.
    bool cover(int x, int y);

private:
    std::unique_ptr<Tile> survey(int tile_x, int tile_y) const;
    /// Calls `visit(x, y)` for each tile that the surf and silt of `tile`'s live land can reach.
    template <class Visit>
    void for_shore_tiles(int tile_x, int tile_y, const std::vector<int>& land, const Visit& visit) const;
    void adopt(Map& fresh, const std::map<std::uint64_t, std::vector<int>>& land);

    const Footing* footing_;
    Squares squares_;
    Map tiles_;
};

}  // namespace thalweg::voxel
