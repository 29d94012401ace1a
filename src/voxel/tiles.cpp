#include "voxel/tiles.hpp"

#include <algorithm>
#include <bitset>

#include "core/math.hpp"
#include "core/noise.hpp"

namespace thalweg::voxel {
namespace {

/// The level of detail whose samples are the squares.
constexpr int kSquareLod = 3;
/// The sea is live for this far from land. What is carried further goes to the deep.
constexpr int kShoreSquares = 22;
constexpr float kShelfM = 170;
/// Lower than any ground.
constexpr float kNoStillM = -1e5F;

std::int32_t share(float value, int shift) {
    return static_cast<std::int32_t>(std::clamp(value, 0.0F, 255.0F)) << shift;
}

/// The sites at every second square of a tile.
class Sites {
public:
    Sites(const Footing& footing, const Squares& squares, int west, int north) {
        for (int k = 0; k < kSide * kSide; ++k)
            sites_[k] = footing.site(squares.middle_m(west + 2 * (k % kSide), north + 2 * (k / kSide)));
    }

    /// The four round a square, which are one and the same at an even one.
    std::array<const Site*, 4> round(int i, int j) const {
        const Site* first = &sites_[j / 2 * kSide + i / 2];
        return {first, first + i % 2, first + j % 2 * kSide, first + j % 2 * kSide + i % 2};
    }

private:
    static constexpr int kSide = kTileSide / 2 + 1;
    std::array<Site, std::size_t{kSide} * kSide> sites_;
};

/// `patchy` is noise: it makes some slopes fail before their neighbours, and some gullies outrun theirs.
void describe(Tile& tile, int at, const std::array<const Site*, 4>& sites, float sea_level_m, float patchy) {
    const auto mean = [&](auto Site::*member) {
        float sum = 0;
        for (const Site* site : sites) sum += static_cast<float>(site->*member);
        return sum / 4;
    };
    const float base_m = tile.base_m[at];
    const float inland_m = mean(&Site::sea) / Site::kSeaSteps;
    const bool sea = base_m < sea_level_m && inland_m < 24;
    // Dry land below the sea has no base level.
    tile.still_m[at] = sea || base_m >= sea_level_m ? sea_level_m : kNoStillM;
    const Site& by_lake = **std::ranges::min_element(sites, {}, &Site::lake_m);
    const float lake_level_m = 0.01F * static_cast<float>(by_lake.lake_level_cm);
    if (!sea && mean(&Site::lake_m) <= (base_m < lake_level_m ? 4.0F : 24.0F))
        tile.still_m[at] = lake_level_m;

    const float hardness = mean(&Site::hardness) / 255;
    const float soft =
        (1.5F - hardness) * (1 + 0.15F * patchy) * math::smoothstep(-kShelfM, -50.0F, inland_m);
    const float repose = 0.9F + 0.5F * hardness - 0.22F * std::max(0.0F, patchy);
    const float surf = tile.still_m[at] != sea_level_m
                           ? 0
                           : (40 + 0.84F * mean(&Site::exposure)) * math::smoothstep(80.0F, 20.0F, inland_m) *
                                 math::smoothstep(-70.0F, -30.0F, inland_m);
    tile.traits[at] = share(100 * soft, trait::kSoftShift) | share(100 * repose, trait::kReposeShift) |
                      share(surf, trait::kSurfShift) |
                      (sea ? (inland_m > -kShelfM ? trait::kLive : 0) : trait::kLand);
    tile.has_land |= !sea;
    tile.has_surf |= surf >= 1;
}

/// Sinks the squares of the stored rivers to their beds, so that the live water follows them.
void burn_rivers(const Footing& footing, Tile& tile) {
    constexpr int kTilesInOne = kRiverTileM / (kTileSide * static_cast<int>(kSquareM));
    std::vector<RiverNode> nodes;
    footing.rivers(tile.x / kTilesInOne, tile.y / kTilesInOne, nodes);
    const int west = tile.x % kTilesInOne * kTileSide;
    const int north = tile.y % kTilesInOne * kTileSide;
    for (std::size_t k = 0; k + 1 < nodes.size(); ++k) {
        const RiverNode& from = nodes[k];
        const RiverNode& to = nodes[k + 1];
        const float length_m = math::hypot(to.x_m - from.x_m, to.y_m - from.y_m);
        if (from.joined == 0 || !(length_m < 4 * kRiverTileM)) continue;
        const int steps = static_cast<int>(length_m / 3) + 1;
        for (int step = 0; step <= steps; ++step) {
            const float t = static_cast<float>(step) / static_cast<float>(steps);
            const double x = std::floor(math::lerp(from.x_m, to.x_m, t) / kSquareM + 0.5) - west;
            const double y = std::floor(math::lerp(from.y_m, to.y_m, t) / kSquareM + 0.5) - north;
            if (!(x >= 0 && y >= 0 && x < tile.width && y < kTileSide)) continue;
            const int at = Tile::at(static_cast<int>(x), static_cast<int>(y));
            const float level_m = math::lerp(from.level_m, to.level_m, t);
            if ((tile.traits[at] & trait::kLand) == 0 || !(level_m > tile.still_m[at] + 0.05F)) continue;
            const float bed_m = std::max(level_m - 0.75F, tile.still_m[at] + 0.02F);
            tile.base_m[at] = std::min(tile.base_m[at], bed_m);
            tile.traits[at] |= trait::kRiver;
        }
    }
}

}  // namespace

Tiles::Square Tiles::square(int x, int y) const {
    x = squares_.wrapped(x);
    if (!squares_.holds(x, y)) return {};
    const auto found = tiles_.find(key_of(x / kTileSide, y / kTileSide));
    if (found == tiles_.end()) return {};
    return {found->second.get(), Tile::at(x % kTileSide, y % kTileSide)};
}

std::unique_ptr<Tile> Tiles::survey(int tile_x, int tile_y) const {
    const ChunkSettings& settings = footing_->settings();
    auto tile = std::make_unique<Tile>();
    const int west = tile_x * kTileSide;
    const int north = tile_y * kTileSide;
    tile->x = tile_x;
    tile->y = tile_y;
    tile->width = std::min(kTileSide, squares_.across - west);
    footing_->read_heights({west - 1, north - 1, kStride, kStride}, kSquareLod, tile->base_m.data(), kStride);

    const Sites sites(*footing_, squares_, west, north);
    const Noise noise(Seed(settings.seed)["live erosion"],
                      {.wavelength_m = 130, .octaves = 2, .period_m = squares_.period_m});
    const Frame frame{squares_.across, squares_.down, kSquareM};
    std::array<float, kTileSide> patchy{};
    for (int j = -1; j <= kTileSide; ++j) {
        noise.row(best_simd_level(), frame, west, north + j, patchy);
        for (int i = -1; i <= kTileSide; ++i) {
            const int at = Tile::at(i, j);
            if (!squares_.holds(squares_.wrapped(west + i), north + j)) {
                tile->base_m[at] -= 0.1F;  // Water leaves over the edge.
            } else if (i >= 0 && j >= 0 && i < tile->width && j < kTileSide) {
                describe(*tile, at, sites.round(i, j), static_cast<float>(settings.sea_level_m), patchy[i]);
            }
        }
    }
    burn_rivers(*footing_, *tile);
    return tile;
}

template <class Visit>
void Tiles::for_shore_tiles(int tile_x, int tile_y, const std::vector<int>& land, const Visit& visit) const {
    std::uint64_t last = key_of(tile_x, tile_y);
    for (int corner = 0; corner < 4; ++corner) {
        for (const int at : land) {
            const int x = squares_.wrapped(tile_x * kTileSide + at % kStride - 1 +
                                           (corner % 2 == 0 ? -kShoreSquares : kShoreSquares));
            const int y =
                tile_y * kTileSide + at / kStride - 1 + (corner < 2 ? -kShoreSquares : kShoreSquares);
            if (!squares_.holds(x, y) || key_of(x / kTileSide, y / kTileSide) == last) continue;
            last = key_of(x / kTileSide, y / kTileSide);
            visit(x / kTileSide, y / kTileSide);
        }
    }
}

void Tiles::adopt(Map& fresh, const std::map<std::uint64_t, std::vector<int>>& land) {
    for (const auto& [key, indices] : land) {
        const Tile& tile = tiles_.contains(key) ? *tiles_[key] : *fresh[key];
        for_shore_tiles(tile.x, tile.y, indices, [&](int x, int y) {
            if (!tiles_.contains(key_of(x, y)) && !fresh.contains(key_of(x, y)))
                fresh.emplace(key_of(x, y), survey(x, y));
        });
    }
    tiles_.merge(fresh);
    for (const auto& [key, indices] : land) {
        Tile& tile = *tiles_[key];
        for (const int at : indices) tile.traits[at] |= trait::kLive;
    }
    for (const auto& [key, tile] : tiles_) {
        const std::array columns{tile->x * kTileSide - 1, tile->x * kTileSide,
                                 tile->x * kTileSide + tile->width};
        for (int side = 0; side < 9; ++side)
            tile->neighbours[side] = square(columns[side % 3], (tile->y + side / 3 - 1) * kTileSide).tile;
        tile->for_halo([own = tile.get()](int at, const Tile* other, int there) {
            if (other != nullptr) own->base_m[at] = other->base_m[there];
        });
    }
}

void Tiles::cover_all() {
    const auto sea_level_m = static_cast<float>(footing_->settings().sea_level_m);
    Map fresh;
    std::map<std::uint64_t, std::vector<int>> land;
    std::vector<float> heights_m(std::size_t{kTileSide} * kTileSide);
    for (int y = 0; y * kTileSide < squares_.down; ++y) {
        for (int x = 0; x * kTileSide < squares_.across; ++x) {
            footing_->read_heights({x * kTileSide, y * kTileSide, kTileSide, kTileSide}, kSquareLod,
                                   heights_m.data(), kTileSide);
            const Vec2 middle_m =
                squares_.middle_m(x * kTileSide + kTileSide / 2, y * kTileSide + kTileSide / 2);
            if (std::ranges::max(heights_m) < sea_level_m && footing_->site(middle_m).sea <= 0) continue;
            const Tile& tile = *(fresh[key_of(x, y)] = survey(x, y));
            std::vector<int>& indices = land[key_of(x, y)];
            for (int at = 0; at < kPlaneSize; ++at) {
                if ((tile.traits[at] & trait::kLand) != 0) indices.push_back(at);
            }
        }
    }
    adopt(fresh, land);
}

bool Tiles::cover(int x, int y) {
    Map fresh;
    std::map<std::uint64_t, std::vector<int>> land;
    std::map<std::uint64_t, std::bitset<kPlaneSize>> reached;
    bool named_land = false;
    std::vector<std::pair<int, int>> open{{x, y}};
    std::uint64_t key = ~std::uint64_t{0};
    const Tile* tile = nullptr;
    std::bitset<kPlaneSize>* seen = nullptr;
    while (!open.empty()) {
        const int i = squares_.wrapped(open.back().first);
        const int j = open.back().second;
        open.pop_back();
        if (!squares_.holds(i, j)) continue;
        if (key != key_of(i / kTileSide, j / kTileSide)) {
            key = key_of(i / kTileSide, j / kTileSide);
            if (!tiles_.contains(key) && !fresh.contains(key))
                fresh.emplace(key, survey(i / kTileSide, j / kTileSide));
            tile = tiles_.contains(key) ? tiles_[key].get() : fresh[key].get();
            seen = &reached[key];
        }
        const int at = Tile::at(i % kTileSide, j % kTileSide);
        if ((*seen)[at] || (tile->traits[at] & trait::kLand) == 0) continue;
        named_land = true;
        if ((tile->traits[at] & trait::kLive) != 0) continue;
        seen->set(at);
        land[key].push_back(at);
        for (int side = 0; side < 9; ++side) open.emplace_back(i + side % 3 - 1, j + side / 3 - 1);
    }
    if (!land.empty()) adopt(fresh, land);
    return named_land;
}

}  // namespace thalweg::voxel
