// Made-up ground for chunks, and mosaics of chunks to measure.
#pragma once

#include <cmath>
#include <functional>

#include "core/height_steps.hpp"
#include "core/parallel.hpp"
#include "support/chunk_source.hpp"
#include "water/waters.hpp"

namespace thalweg::test {

struct Ground {
    std::function<double(double, double)> height_m;
    double width_m = 1024;
    double length_m = 1024;
    bool wraps = false;
    /// Null is none.
    std::function<double(double, double)> aridity;
    float glaciation = 0;
    float drainage_area_m2 = 0;
    Waters waters;
    std::optional<SpawnPad> spawn_pad;
    std::int64_t seed = 7;
};

/// Surveys `ground` on cells of 8 m, with final heights 2 m apart.
inline MemoryChunkSource survey(const Ground& ground) {
    const Frame geology{static_cast<int>(ground.width_m / 8) + (ground.wraps ? 0 : 1),
                        static_cast<int>(ground.length_m / 8) + 1, 8, ground.wraps};
    const ChunkSettings settings{.seed = ground.seed,
                                 .base = geology.with_cell(2),
                                 .elevation_m = {-512, 1536},
                                 .snow_line_m = 1200,
                                 .spawn_pad = ground.spawn_pad};
    const auto sampled = [](const Frame& frame, const std::function<double(double, double)>& value) {
        return make_grid({}, frame, [&](int x, int y) {
            return value ? static_cast<float>(value(frame.x_m(x), frame.y_m(y))) : 0.0F;
        });
    };
    const Grid<float> height_m = sampled(geology, ground.height_m);
    const Mask land = make_mask({}, geology, [&](std::size_t i) { return height_m[i] > 0; });
    const Grid<float> aridity = sampled(geology, ground.aridity);
    const Grid<float> glaciation(geology, ground.glaciation);
    const Grid<float> area_m2(geology, ground.drainage_area_m2);
    const Surveyor surveyor({}, settings,
                            {.ground = {.frame = geology,
                                        .height_m = &height_m,
                                        .land = &land,
                                        .drainage_area_m2 = &area_m2,
                                        .waters = &ground.waters},
                             .aridity = &aridity,
                             .glaciation = &glaciation});
    Grid<std::uint16_t> samples(settings.base);
    HeightSteps(settings.elevation_m)(sampled(settings.base, ground.height_m), samples.data());
    return {surveyor, std::move(samples)};
}

/// The columns of some chunks side by side.
struct Mosaic {
    /// `window` is in chunks.
    Mosaic(const MemoryChunkSource& source, const SampleWindow& window)
        : west_m(window.x * kChunkSide),
          north_m(window.y * kChunkSide),
          columns(window.width * kChunkSide, window.height * kChunkSide) {
        ChunkScratch scratch;
        const auto chunk = std::make_unique<Chunk>();
        for (int y = 0; y < window.height; ++y) {
            for (int x = 0; x < window.width; ++x) {
                make_chunk(source.world, source, window.x + x, window.y + y, scratch, *chunk);
                for (int k = 0; k < kChunkColumns; ++k) {
                    columns(x * kChunkSide + k % kChunkSide, y * kChunkSide + k / kChunkSide) =
                        chunk->column(k % kChunkSide, k / kChunkSide);
                }
            }
        }
    }

    double height_m(int x, int y) const { return columns(x, y).height_m; }

    /// The mean of `value(x, y)` over the columns that are at least `margin` from the rim.
    template <class Value>
    double mean(int margin, const Value& value) const {
        double sum = 0;
        for (int y = margin; y < columns.height() - margin; ++y) {
            for (int x = margin; x < columns.width() - margin; ++x) sum += value(x, y);
        }
        return sum / ((columns.width() - 2 * margin) * (columns.height() - 2 * margin));
    }
    double share(Family family) const {
        return mean(0, [&](int x, int y) { return columns(x, y).family == family; });
    }
    double share(Material cover) const {
        return mean(0, [&](int x, int y) { return columns(x, y).cover == cover; });
    }

    int west_m, north_m;
    Grid<VoxelColumn> columns;
};

}  // namespace thalweg::test
