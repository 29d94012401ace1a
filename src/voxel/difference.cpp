#include "voxel/difference.hpp"

#include <algorithm>

namespace thalweg::voxel {

Squares::Squares(const Frame& world)
    : across(floor_int(world.extent_x_m() / kSquareM + 0.5) + (world.wraps ? 0 : 1)),
      down(floor_int(world.extent_y_m() / kSquareM + 0.5) + 1),
      period_m(world.period_m()) {
    across = std::max(across, 1);
    if (wraps()) per_metre_x = across / period_m;
}

SampleWindow Squares::under(Vec2 least_m, Vec2 most_m, int margin) const {
    const int x = along_x(least_m.x).square - margin;
    const int y = along_y(least_m.y).square - margin;
    return {x, y, along_x(most_m.x).square + margin + 1 - x, along_y(most_m.y).square + margin + 1 - y};
}

void Difference::read(const SampleWindow& window, std::int32_t* out) const {
    std::uint64_t last_key = ~std::uint64_t{0};
    const Tile* tile = nullptr;
    for (int j = 0; j < window.height; ++j) {
        const int y = std::clamp(window.y + j, 0, squares.down - 1);
        for (int i = 0; i < window.width;) {
            const int asked = squares.wrapped(window.x + i);
            const int x = std::clamp(asked, 0, squares.across - 1);
            const int run =
                x != asked ? 1 : std::min({window.width - i, kTileSide - x % kTileSide, squares.across - x});
            if (const std::uint64_t key = key_of(x / kTileSide, y / kTileSide); key != last_key) {
                const auto found = index->find(key);
                tile = found == index->end() ? nullptr : tiles[found->second].get();
                last_key = key;
            }
            if (tile == nullptr) {
                std::fill_n(out, run, 0);
            } else {
                std::copy_n(tile->data() + y % kTileSide * kTileSide + x % kTileSide, run, out);
            }
            out += run;
            i += run;
        }
    }
}

float Difference::at_m(Vec2 place) const {
    const Blend x = squares.along_x(place.x);
    const Blend y = Squares::along_y(place.y);
    std::array<std::int32_t, 9> grains{};
    read({x.square - 1, y.square - 1, 3, 3}, grains.data());
    return blended_m(&grains[4], 3, x, y);
}

void Difference::sample(Vec2 first_m, double step_m, int width, int height, float* out,
                        std::size_t stride) const {
    if (width <= 0) return;
    std::vector<Blend> columns(width);
    for (int i = 0; i < width; ++i) columns[i] = squares.along_x(first_m.x + i * step_m);
    const int west = columns.front().square - 1;
    const int across = columns.back().square + 2 - west;
    // Between places far apart, most squares are not needed.
    const bool dense = step_m <= 8 * kSquareM;
    std::vector<std::int32_t> grains(dense ? 3 * static_cast<std::size_t>(across) : 0);
    for (int j = 0; j < height; ++j) {
        const double y_m = first_m.y + j * step_m;
        const Blend y = Squares::along_y(y_m);
        if (dense) read({west, y.square - 1, across, 3}, grains.data());
        for (int i = 0; i < width; ++i) {
            out[j * stride + i] =
                dense ? blended_m(&grains[across + columns[i].square - west], across, columns[i], y)
                      : at_m({first_m.x + i * step_m, y_m});
        }
    }
}

Difference Difference::raised(const SampleWindow& window, const std::vector<std::int32_t>& grains) const {
    Difference copy = *this;
    const auto own_index = std::make_shared<Index>(*index);
    copy.index = own_index;
    std::unordered_map<std::uint32_t, std::shared_ptr<Tile>> own;
    for (std::size_t k = 0; k < window.size(); ++k) {
        const int x = squares.wrapped(window.x + static_cast<int>(k % window.width));
        const int y = window.y + static_cast<int>(k / window.width);
        if (!squares.holds(x, y)) continue;
        const std::uint64_t key = key_of(x / kTileSide, y / kTileSide);
        const std::uint32_t slot = own_index->try_emplace(key, copy.tiles.size()).first->second;
        if (slot == copy.tiles.size()) copy.tiles.emplace_back();
        std::shared_ptr<Tile>& tile = own[slot];
        if (!tile) {
            tile = std::make_shared<Tile>(copy.tiles[slot] ? *copy.tiles[slot] : Tile{});
            copy.tiles[slot] = tile;
        }
        (*tile)[y % kTileSide * kTileSide + x % kTileSide] += grains[k];
    }
    return copy;
}

}  // namespace thalweg::voxel
