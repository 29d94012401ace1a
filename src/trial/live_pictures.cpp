#include "trial/live_pictures.hpp"

#include <algorithm>

#include "core/parallel.hpp"
#include "io/png.hpp"
#include "trial/chunk_maps.hpp"

namespace thalweg {
namespace {

constexpr int kMostOverviewPixels = 2048;

void write(const Context& ctx, const std::filesystem::path& file, const Grid<Colour>& picture) {
    write_png(ctx, file, {picture.width(), picture.height(), PngFormat::rgb8},
              std::as_bytes(std::span(picture.data(), picture.size())));
}

/// Red where the ground fell and blue where it rose, over a faint relief. Small changes are drawn stronger.
Colour tinted(float change_m, double full_m, float light, bool wet) {
    const float share = std::sqrt(std::min(1.0F, std::abs(change_m) / static_cast<float>(full_m)));
    const Colour plain = wet ? rgb(0xd5dde0) : rgb(0xf6f4ee);
    const Colour half = change_m < 0 ? rgb(0xf0a070) : rgb(0x7fb8dc);
    const Colour full = change_m < 0 ? rgb(0x9c1320) : rgb(0x14458f);
    const auto channel = [&](std::uint8_t Colour::*part) {
        const float value = share < 0.5F ? math::lerp<float>(plain.*part, half.*part, 2 * share)
                                         : math::lerp<float>(half.*part, full.*part, 2 * share - 1);
        return static_cast<std::uint8_t>(value * (0.72F + 0.28F * light));
    };
    return {channel(&Colour::r), channel(&Colour::g), channel(&Colour::b)};
}

/// From the north-west, 0 to 1.
float light_on(float rise_x, float rise_y) {
    return std::clamp((0.75F + 0.55F * (rise_x + rise_y)) / std::sqrt(1 + rise_x * rise_x + rise_y * rise_y),
                      0.0F, 1.0F);
}

/// A round number that 99 in 100 of the squares that moved stay under.
double full_change_m(const voxel::Difference& difference) {
    std::vector<std::int32_t> moved;
    for (const auto& tile : difference.tiles) {
        for (std::size_t k = 0; tile && k < tile->size(); k += 7) {
            if ((*tile)[k] != 0) moved.push_back(std::abs((*tile)[k]));
        }
    }
    if (moved.empty()) return 1;
    const auto high = moved.begin() + static_cast<std::ptrdiff_t>(moved.size() / 100 * 99);
    std::ranges::nth_element(moved, high);
    for (int power = 1;; power *= 10) {
        for (const int digit : {1, 2, 5}) {
            if (digit * power / 100.0 >= *high * double{voxel::kGrainM}) return digit * power / 100.0;
        }
    }
}

void fill_chunk(const voxel::Ground& ground, const Chunk& base, std::span<const float> change_m,
                runtime::Chunk& out) {
    const ChunkSettings& settings = ground.footing->settings();
    for (std::size_t k = 0; k < change_m.size(); ++k) out.skirted_m[k] = base.skirted_m[k] + change_m[k];
    voxel::for_each_in({0, 0, kChunkSide, kChunkSide}, [&](int i, int j) {
        const voxel::Column column{base.column(i, j), change_m[(j + 1) * Chunk::kSkirtedSide + i + 1]};
        runtime::Column& drawn = out.columns[j * kChunkSide + i];
        drawn.height_m = column.height_m();
        drawn.water_m = column.water_m(settings) > drawn.height_m ? column.water_m(settings) : kNoWater;
        drawn.cover = static_cast<thalweg_material>(voxel::land_material(settings, column, drawn.height_m));
    });
}

void draw_overview(const Context& ctx, const voxel::Ground& ground, double full_m,
                   const StagedFolder& folder) {
    std::optional<SampleWindow> tiles;
    for (const auto& [key, slot] : *ground.difference->index) {
        const SampleWindow one{static_cast<int>(key & 0xffffffffU), static_cast<int>(key >> 32U), 1, 1};
        tiles = tiles.value_or(one).joined(one);
    }
    const SampleWindow all = tiles.value_or(SampleWindow{0, 0, 1, 1});
    constexpr int kTileM = voxel::kTileSide * static_cast<int>(voxel::kSquareM);
    int lod = 3;
    while (std::max(all.width, all.height) * kTileM >> lod > kMostOverviewPixels) ++lod;
    const SampleWindow window{all.x * kTileM >> lod, all.y * kTileM >> lod, (all.width * kTileM >> lod) + 1,
                              (all.height * kTileM >> lod) + 1};
    const auto step_m = static_cast<float>(1 << lod);
    Grid<float> heights_m(window.width + 2, window.height + 2);
    Grid<float> change_m(window.width, window.height);
    ground.footing->read_heights(window.grown(1), lod, heights_m.data(), heights_m.width());
    ground.difference->sample(Vec2{1.0 * window.x, 1.0 * window.y} * step_m, step_m, window.width,
                              window.height, change_m.data(), window.width);
    const double sea_level_m = ground.footing->settings().sea_level_m;
    Grid<Colour> picture(window.width, window.height);
    voxel::for_each_in({0, 0, window.width, window.height}, [&](int i, int j) {
        const float light = light_on((heights_m(i + 2, j + 1) - heights_m(i, j + 1)) / (2 * step_m),
                                     (heights_m(i + 1, j + 2) - heights_m(i + 1, j)) / (2 * step_m));
        picture(i, j) = tinted(change_m(i, j), full_m, light, heights_m(i + 1, j + 1) < sea_level_m);
    });
    write(ctx, folder.file("overview.png"), picture);
}

}  // namespace

double draw_live_pictures(const Context& ctx, const voxel::Ground& ground, const SampleWindow& chunks,
                          const StagedFolder& folder) {
    const double full_m = full_change_m(*ground.difference);
    Grid<Colour> before(chunks.width * kChunkSide, chunks.height * kChunkSide);
    Grid<Colour> after = before.clone();
    Grid<Colour> difference = before.clone();
    parallel_for(ctx, static_cast<int>(chunks.size()), [&](int k) {
        const int x = k % chunks.width;
        const int y = k / chunks.width;
        const auto base = std::make_unique<Chunk>();
        const auto drawn = std::make_unique<runtime::Chunk>();
        ground.footing->chunk(chunks.x + x, chunks.y + y, *base);
        std::vector<float> change_m(base->skirted_m.size());
        for (Grid<Colour>* picture : {&before, &after}) {
            if (picture == &after) {
                ground.difference->sample({base->x * kChunkSide - 1.0, base->y * kChunkSide - 1.0}, 1,
                                          Chunk::kSkirtedSide, Chunk::kSkirtedSide, change_m.data(),
                                          Chunk::kSkirtedSide);
            }
            fill_chunk(ground, *base, change_m, *drawn);
            voxel::for_each_in({0, 0, kChunkSide, kChunkSide}, [&](int i, int j) {
                (*picture)(x * kChunkSide + i, y * kChunkSide + j) =
                    shade_column(*drawn, i, j, colour_of(static_cast<Material>(drawn->column(i, j).cover)));
            });
        }
        voxel::for_each_in({0, 0, kChunkSide, kChunkSide}, [&](int i, int j) {
            const float light = light_on((drawn->height_m(i + 1, j) - drawn->height_m(i - 1, j)) / 2,
                                         (drawn->height_m(i, j + 1) - drawn->height_m(i, j - 1)) / 2);
            difference(x * kChunkSide + i, y * kChunkSide + j) =
                tinted(change_m[(j + 1) * Chunk::kSkirtedSide + i + 1], full_m, light,
                       drawn->column(i, j).water_m != kNoWater);
        });
    });
    write(ctx, folder.file("before.png"), before);
    write(ctx, folder.file("after.png"), after);
    write(ctx, folder.file("difference.png"), difference);
    draw_overview(ctx, ground, full_m, folder);
    return full_m;
}

}  // namespace thalweg
