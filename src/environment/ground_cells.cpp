#include "environment/ground_cells.hpp"

#include "core/rounding.hpp"

namespace thalweg::environment {
namespace {

constexpr int kColumns = 4;
static_assert(GroundCells::kTile * kColumns == kChunkSide);

/// The steady rate at which bare ground takes in water (Horton 1940).
float soak_mm_h(Material material) {
    switch (material) {
        case Material::sand:
        case Material::dune_sand:
        case Material::gravel:
        case Material::cobbles:
        case Material::scree:
            return 120;
        case Material::soil:
        case Material::boulder:
            return 10;
        case Material::peat:
            return 5;
        case Material::clay:
        case Material::mud:
            return 1;
        default:
            return 0;
    }
}

float soak_mm_h(const Chunk& chunk, int column) {
    const Material cover = chunk.cover[column];
    const bool on_soil = cover >= Material::grass && cover <= Material::snow;
    return soak_mm_h(on_soil ? chunk.soil[column] : cover);
}

bool is_river(Family family) {
    return family >= Family::mountain_stream;
}

}  // namespace

template <class Visit>
void GroundCells::for_planes(const Visit& visit) {
    for (auto* plane : {&bed_m, &own_depth_m, &soak, &held, &rise_x, &rise_y, &snow_m, &snow_mm, &wetness,
                        &speed_x, &speed_y})
        visit(*plane);
    visit(own);
    visit(soil);
    visit(drops);
}

GroundCells::GroundCells(const GroundSettings& settings)
    : side(settings.side),
      across(side / kTile),
      stride(side + kTile),
      size(stride * (side + 2 * kTile)),
      open_edges(settings.open_edges),
      tiles(static_cast<std::size_t>(across + 1) * (across + 2)),
      chunk_(std::make_unique<Chunk>()) {
    // Each plane has a slack of its own, so that they are not all moved back in the same update.
    int tile_rows = 2;
    for_planes([&](auto& plane) { plane = {size, (stride + 1) * kTile * tile_rows++}; });
    for (int y = -1; y <= across; ++y) {
        for (int x = -1; x < across; ++x) clear(x, y);
    }
}

void GroundCells::clear(int x, int y) {
    const auto fill = [&](auto& plane, auto value) {
        for (int j = 0; j < kTile; ++j) std::fill_n(&plane[at(x * kTile, y * kTile + j)], kTile, value);
    };
    fill(bed_m, open_edges ? -kAbsentM : kAbsentM);
    fill(drops, 0);
    for (auto* plane : {&own_depth_m, &speed_x, &speed_y}) fill(*plane, 0.0F);
}

std::int64_t GroundCells::move_to(int new_first_x, int new_first_y) {
    const int by_x = new_first_x - first_x;
    const int by_y = new_first_y - first_y;
    std::int64_t left = 0;
    std::vector<GroundTile> moved(tiles.size());
    for_loaded_tiles([&](int x, int y) {
        if (std::min(x - by_x, y - by_y) >= 0 && std::max(x - by_x, y - by_y) < across) {
            GroundTile& kept = moved[slot(x - by_x, y - by_y)];
            kept = tile(x, y);
            // It may stand at an edge now.
            kept.awake |= kept.deepest > kFilmDrops;
        } else {
            for_cells_of(x, y, [&](std::ptrdiff_t cell) { left += drops[cell]; });
        }
    });
    tiles = std::move(moved);
    if (std::max(std::abs(by_x), std::abs(by_y)) < across) {
        for_planes([&](auto& plane) {
            for (int i = 0; i < std::abs(by_x); ++i) plane.slide(by_x > 0 ? kTile : -kTile);
            for (int j = 0; j < std::abs(by_y); ++j) plane.slide(stride * (by_y > 0 ? kTile : -kTile));
        });
    }
    for (int y = -1; y <= across; ++y) {
        for (int x = -1; x < across; ++x) {
            if (!tile(x, y).loaded) clear(x, y);
        }
    }
    first_x = new_first_x;
    first_y = new_first_y;
    ++terrain_revision;
    return left;
}

void GroundCells::wake(int i, int j) {
    GroundTile& woken = tile(i / kTile, j / kTile);
    woken.awake = true;
    woken.marked = true;
    woken.deepest = std::max(woken.deepest, drops[at(i, j)]);
    woken.revision = ++revision;
}

void GroundCells::load(const Footing& footing, int x, int y) {
    footing.chunk(first_x + x, first_y + y, *chunk_);
    const Chunk& chunk = *chunk_;
    const auto sea_m = static_cast<float>(footing.settings().sea_level_m);
    clear(x, y);
    bool any_river = false;
    for (int j = 0; j < kTile; ++j) {
        for (int i = 0; i < kTile; ++i) {
            const int west = i * kColumns;
            const int north = j * kColumns;
            float ground_m = 0;
            float soak_sum = 0;
            float level_m = kAbsentM;
            float depth_m = 0;
            int wet = 0;
            OwnWater water{};
            for (int k = 0; k < kColumns * kColumns; ++k) {
                const int column = (north + k / kColumns) * kChunkSide + west + k % kColumns;
                const float height_m = chunk.height_m(west + k % kColumns, north + k / kColumns);
                ground_m += height_m - chunk.height_m(west, north);
                if (chunk.water_m[column] > height_m) {
                    level_m = std::min(level_m, chunk.water_m[column]);
                    depth_m += chunk.water_m[column] - height_m;
                    ++wet;
                    water.wet |= 1U << k;
                    if (is_river(chunk.family[column])) water.river_cells = 1;
                } else {
                    soak_sum += soak_mm_h(chunk, column);
                }
            }
            const std::ptrdiff_t cell = at(x * kTile + i, y * kTile + j);
            const bool sea = level_m == sea_m && water.river_cells == 0;
            // A cell that a stream only touches still carries it, so that every channel runs on unbroken.
            bed_m[cell] = wet > 0 ? level_m : chunk.height_m(west, north) + ground_m / 16;
            own_depth_m[cell] = wet > 0 ? depth_m / static_cast<float>(wet) : 0;
            own[cell] = water;
            soak[cell] = sea ? kSea : wet > 0 ? 0 : soak_sum * static_cast<float>(kDropsPerM / 16 / 3.6e6);
            rise_x[cell] = (chunk.height_m(west + 4, north + 2) - chunk.height_m(west - 1, north + 2)) / 5;
            rise_y[cell] = (chunk.height_m(west + 2, north + 4) - chunk.height_m(west + 2, north - 1)) / 5;
            held[cell] = wet == 16 ? 0 : snow_held(math::hypot(rise_x[cell], rise_y[cell]));
            any_river |= water.river_cells > 0;
        }
    }
    if (any_river) add_currents(footing, x, y);
    tile(x, y) = {.loaded = true, .marked = true, .revision = ++revision};
    ++terrain_revision;
}

// Each cell of a river takes the direction of the nearest piece, and Manning's speed for its depth and fall.
void GroundCells::add_currents(const Footing& footing, int x, int y) {
    struct Piece {
        Vec2 start;
        Vec2 along;
        double length_m;
        double half_width_m;
        double speed_m_s;
    };
    Vec2 corner = place_of(x * kTile, y * kTile);
    if (const Frame& base = footing.settings().base; base.wraps)
        corner.x -= base.extent_x_m() * std::floor(corner.x / base.extent_x_m());
    const int river_x = floor_div(static_cast<int>(corner.x) + kChunkSide / 2, kRiverTileM);
    const int river_y = floor_div(static_cast<int>(corner.y) + kChunkSide / 2, kRiverTileM);
    footing.rivers(river_x, river_y, rivers_);
    corner = corner - Vec2{1.0 * river_x, 1.0 * river_y} * kRiverTileM;

    // Braids and the mouths of deltas lie some way outside the nominal bank.
    const auto reach_m = [](double half_width_m) { return 2 * half_width_m + 6; };
    std::vector<Piece> pieces;
    for (std::size_t k = 0; k + 1 < rivers_.size(); ++k) {
        const RiverNode& from = rivers_[k];
        const RiverNode& to = rivers_[k + 1];
        const Vec2 start = Vec2{from.x_m, from.y_m} - corner;
        const Vec2 run{to.x_m - from.x_m, to.y_m - from.y_m};
        const double length_m = run.length();
        const double off_m = std::max(std::abs(start.x - 30), std::abs(start.y - 30)) - 30;
        if (from.joined == 0 || !(length_m > 0) || !(off_m < length_m + reach_m(from.half_width_m))) continue;
        const double fall = std::max(0.0, (from.level_m - to.level_m) / length_m);
        // Boulders and steps make a steep bed far rougher (Jarrett 1984).
        const double roughness = std::max<double>(kManningN, 0.39 * math::pow(fall, 0.38));
        const double speed_m_s =
            math::pow(std::max(0.1F, from.depth_m), 2.0 / 3) * std::sqrt(fall) / roughness;
        pieces.push_back(
            {start, run.unit(), length_m, from.half_width_m, std::max(0.3, std::min(2.5, speed_m_s))});
    }
    for (int j = 0; j < kTile; ++j) {
        for (int i = 0; i < kTile; ++i) {
            OwnWater& water = own[at(x * kTile + i, y * kTile + j)];
            if (water.river_cells == 0) continue;
            water.river_cells = 0;
            double nearest = 1;
            for (const Piece& piece : pieces) {
                const Vec2 from = Vec2{1.0 * i, 1.0 * j} * GroundMaps::kCellM - piece.start;
                const Vec2 off = from - piece.along * std::clamp(from.dot(piece.along), 0.0, piece.length_m);
                const double out = off.dot(off) / math::square(reach_m(piece.half_width_m));
                if (!(out < nearest)) continue;
                nearest = out;
                const Vec2 current = piece.along * (piece.speed_m_s * (1 - out) / OwnWater::kSpeedStep);
                water.current_x = static_cast<std::int8_t>(std::round(current.x));
                water.current_y = static_cast<std::int8_t>(std::round(current.y));
                water.river_cells = static_cast<std::uint8_t>(std::clamp(piece.half_width_m / 2, 1.0, 255.0));
            }
        }
    }
}

}  // namespace thalweg::environment
