// What the ground maps answer from their cells.
#include <hwy/cache_control.h>

#include "environment/ground_cells.hpp"

namespace thalweg::environment {
namespace {

constexpr int kTile = GroundCells::kTile;
constexpr float kMetresPerDrop = 1 / kDropsPerM;

/// The four cells round a place.
struct Stencil {
    std::array<std::ptrdiff_t, 4> cells;
    /// 0 for one that is absent.
    std::array<float, 4> weights;
    std::ptrdiff_t nearest;
    /// Of the nearest cell's 16.
    int column;
};

std::optional<Stencil> stencil(const GroundCells& cells, Vec2 place) {
    const Vec2 at = cells.cell_of(place);
    if (!(at.x >= -0.5 && at.y >= -0.5 && at.x < cells.side - 0.5 && at.y < cells.side - 0.5))
        return std::nullopt;
    const auto column_x = static_cast<int>(4 * at.x + 2);
    const auto column_y = static_cast<int>(4 * at.y + 2);
    if (!cells.has(column_x / 4, column_y / 4)) return std::nullopt;
    const int i = static_cast<int>(at.x + 1) - 1;
    const int j = static_cast<int>(at.y + 1) - 1;
    const auto u = static_cast<float>(at.x - i);
    const auto v = static_cast<float>(at.y - j);
    Stencil found{{},
                  {(1 - u) * (1 - v), u * (1 - v), (1 - u) * v, u * v},
                  cells.at(column_x / 4, column_y / 4),
                  column_y % 4 * 4 + column_x % 4};
    for (int k = 0; k < 4; ++k) {
        const bool present = cells.has(i + k % 2, j + k / 2);
        found.cells[k] = present ? cells.at(i + k % 2, j + k / 2) : found.nearest;
        if (!present) found.weights[k] = 0;
    }
    return found;
}

/// About the nearest cell, so that equal values come back exactly.
template <class Value>
float blend(const Stencil& round, const Value& value) {
    const float nearest = value(round.nearest);
    float sum = 0;
    float weight = 0;
    for (int k = 0; k < 4; ++k) {
        sum += round.weights[k] * (value(round.cells[k]) - nearest);
        weight += round.weights[k];
    }
    return nearest + sum / weight;
}

std::optional<float> sample(const GroundCells& cells, const Sliding<float>& plane, Vec2 place) {
    const std::optional<Stencil> round = stencil(cells, place);
    if (!round) return std::nullopt;
    return std::max(0.0F, blend(*round, [&](std::ptrdiff_t cell) { return plane[cell]; }));
}

float added_m(const GroundCells& cells, std::ptrdiff_t cell) {
    return static_cast<float>(cells.drops[cell]) * kMetresPerDrop;
}

/// `axis` is 0 for east and 1 for south.
float velocity(const GroundCells& cells, std::ptrdiff_t cell, int axis) {
    const OwnWater own = cells.own[cell];
    const float current =
        OwnWater::kSpeedStep * static_cast<float>(axis == 0 ? own.current_x : own.current_y);
    if (cells.drops[cell] <= kFilmDrops) return current;
    const Sliding<float>& speed = axis == 0 ? cells.speed_x : cells.speed_y;
    const std::ptrdiff_t step = axis == 0 ? 1 : cells.stride;
    const float share = added_m(cells, cell) / (added_m(cells, cell) + cells.own_depth_m[cell]);
    const auto through = [&](std::ptrdiff_t face, std::ptrdiff_t other) {
        const bool in_lake = cells.bed_m[other] == cells.bed_m[cell] && cells.own_depth_m[other] > 0;
        return in_lake ? current + speed[face] : math::lerp(current, speed[face], share);
    };
    return (through(cell, cell + step) + through(cell - step, cell - step)) / 2;
}

/// What there is of a puddle: none on the world's water, and none in a sheet that runs.
float standing_m(const GroundCells& cells, std::ptrdiff_t cell) {
    if (cells.drops[cell] <= kFilmDrops || cells.own[cell].wet != 0) return 0;
    const float depth_m = added_m(cells, cell);
    // Manning's speed on a slope of 1 % is near enough 8 times the depth, for depths of a few
    // centimetres.
    const float running =
        math::hypot(velocity(cells, cell, 0), velocity(cells, cell, 1)) / (0.02F + 8 * depth_m);
    return depth_m * math::smoothstep(1.5F, 0.75F, running);
}

float value(const GroundCells& cells, GroundLayer layer, std::ptrdiff_t cell) {
    switch (layer) {
        case GroundLayer::snow_depth:
            return cells.snow_m[cell];
        case GroundLayer::wetness:
            return cells.wetness[cell];
        case GroundLayer::water_level:
            return cells.bed_m[cell] + added_m(cells, cell);
        case GroundLayer::water_depth:
            return cells.own_depth_m[cell] + added_m(cells, cell);
        case GroundLayer::added_depth:
            return added_m(cells, cell);
        case GroundLayer::puddle:
            return puddle_cover(standing_m(cells, cell));
        case GroundLayer::velocity_x:
            return velocity(cells, cell, 0);
        case GroundLayer::velocity_y:
            return velocity(cells, cell, 1);
    }
    return 0;
}

}  // namespace

std::optional<float> GroundMaps::snow_depth_m(Vec2 place) const {
    return sample(cells(), cells().snow_m, place);
}

std::optional<float> GroundMaps::snow_water_mm(Vec2 place) const {
    return sample(cells(), cells().snow_mm, place);
}

std::optional<float> GroundMaps::wetness(Vec2 place) const {
    return sample(cells(), cells().wetness, place);
}

std::optional<float> GroundMaps::puddle(Vec2 place) const {
    const std::optional<Stencil> round = stencil(cells(), place);
    if (!round) return std::nullopt;
    const auto deep = [&](std::ptrdiff_t cell) { return puddle_cover(added_m(cells(), cell)) > 0; };
    if (std::ranges::none_of(round->cells, deep)) return 0.0F;
    return puddle_cover(blend(*round, [&](std::ptrdiff_t cell) { return standing_m(cells(), cell); }));
}

std::optional<WaterPoint> GroundMaps::water_at(Vec2 place) const {
    const GroundCells& cells = this->cells();
    std::optional<Stencil> round = stencil(cells, place);
    if (!round) return std::nullopt;
    const std::ptrdiff_t nearest = round->nearest;
    // Or else each read would wait for the last.
    for (const std::ptrdiff_t cell : {round->cells[0], round->cells[2]}) {
        hwy::Prefetch(&cells.bed_m[cell]);
        hwy::Prefetch(&cells.drops[cell]);
        hwy::Prefetch(&cells.own_depth_m[cell]);
    }
    for (const float* speed :
         {&cells.speed_x[nearest], &cells.speed_y[nearest], &cells.speed_y[nearest - cells.stride]})
        hwy::Prefetch(speed);
    const std::uint16_t wet = cells.own[nearest].wet;
    // A bank must not lift the edge of its river.
    for (int k = 0; k < 4; ++k) {
        if ((cells.own[round->cells[k]].wet == 0) != (wet == 0)) round->weights[k] = 0;
    }
    const float bed_m = blend(*round, [&](std::ptrdiff_t cell) { return cells.bed_m[cell]; });
    const float over_m =
        std::max(0.0F, blend(*round, [&](std::ptrdiff_t cell) { return added_m(cells, cell); }));
    WaterPoint found{bed_m + over_m, over_m};
    if ((wet >> round->column & 1U) != 0) {
        found.depth_m += blend(*round, [&](std::ptrdiff_t cell) { return cells.own_depth_m[cell]; });
    } else if (wet != 0) {
        constexpr float kBankM = 0.15F;
        found = {bed_m + std::max(over_m, kBankM), std::max(over_m - kBankM, 0.0F)};
    }
    if (found.depth_m > 0) {
        found.velocity_x_m_s = velocity(cells, nearest, 0);
        found.velocity_y_m_s = velocity(cells, nearest, 1);
    }
    return found;
}

double GroundMaps::stored_m3() const {
    const GroundCells& cells = this->cells();
    std::int64_t drops = 0;
    cells.for_loaded_tiles([&](int x, int y) {
        cells.for_cells_of(x, y, [&](std::ptrdiff_t cell) { drops += cells.drops[cell]; });
    });
    return static_cast<double>(drops) * kM3PerDrop;
}

void GroundMaps::read(GroundLayer layer, const SampleWindow& cells, float* out, std::size_t stride) const {
    const GroundCells& held = this->cells();
    const auto within = [&](int start, int step, int first_tile) {
        return static_cast<int>(
            std::clamp<std::int64_t>(std::int64_t{start} + step - first_tile * kTile, -1, held.side));
    };
    for (int row = 0; row < cells.height; ++row) {
        const int j = within(cells.y, row, held.first_y);
        for (int column = 0; column < cells.width; ++column) {
            const int i = within(cells.x, column, held.first_x);
            out[row * stride + column] =
                held.has(i, j) ? value(held, layer, held.at(i, j)) : std::numeric_limits<float>::quiet_NaN();
        }
    }
}

std::uint64_t GroundMaps::revision(int tile_x, int tile_y) const {
    const GroundCells& cells = this->cells();
    const std::int64_t x = std::int64_t{tile_x} - cells.first_x;
    const std::int64_t y = std::int64_t{tile_y} - cells.first_y;
    if (std::min(x, y) < 0 || std::max(x, y) >= cells.across) return 0;
    const GroundTile& tile = cells.tile(static_cast<int>(x), static_cast<int>(y));
    return tile.loaded ? tile.revision : 0;
}

}  // namespace thalweg::environment
