// Small made-up worlds for the detail room's tests.
#pragma once

#include <functional>

#include "core/math.hpp"
#include "core/noise.hpp"
#include "core/parallel.hpp"
#include "detail/detailer.hpp"

namespace thalweg::test {

struct SmallWorld {
    Frame frame;
    Grid<float> height_m;
    Mask land;
    Grid<float> sediment_m;

    SmallWorld(const Frame& geology, const std::function<double(double, double)>& height_at)
        : frame(geology),
          height_m(make_grid(
              {}, frame,
              [&](int x, int y) { return static_cast<float>(height_at(frame.x_m(x), frame.y_m(y))); })),
          land(make_mask({}, frame, [&](std::size_t i) { return height_m[i] > 0; })),
          sediment_m(frame) {}

    DetailSource source() const {
        return {.frame = frame, .height_m = &height_m, .land = &land, .sediment_m = &sediment_m};
    }
    Frame final_frame() const { return frame.with_cell(frame.cell_m / 4); }
};

/// Steep hills that sink into the sea towards the south.
inline SmallWorld hills(const Frame& frame) {
    const Noise noise(Seed(1),
                      {.wavelength_m = 260, .octaves = 3, .gain = 0.4, .period_m = frame.period_m()});
    return {frame,
            [&](double x, double y) { return 22 * noise.at(x, y) + 0.4 * (0.7 * frame.extent_y_m() - y); }};
}

/// A plane, high above the sea, that falls by `slope` to the east.
inline SmallWorld incline(double slope) {
    return {{49, 49, 8}, [=](double x, double) { return 1000 - slope * x; }};
}

inline DetailParams no_passes() {
    DetailParams params;
    params.roughness.octaves = 0;
    params.strata.contrast = 0;
    params.particle.droplets = 0;
    params.thermal.fine_passes = 0;
    return params;
}

constexpr std::array kMaps{
    &DetailMaps::height_m,         &DetailMaps::slope,          &DetailMaps::curvature_per_m,
    &DetailMaps::wear_m,           &DetailMaps::deposit_m,      &DetailMaps::flow_m2,
    &DetailMaps::water_distance_m, &DetailMaps::sea_distance_m, &DetailMaps::bare_rock};

/// The strips of `window`, joined.
inline DetailMaps fill(const Context& ctx, const Detailer& detailer, const SampleWindow& window,
                       DetailScratch& scratch) {
    DetailMaps all{window};
    detailer.stream(ctx, window, scratch, [&](const SampleWindow& strip, const DetailMaps& maps) {
        const auto append = [&](const std::vector<float>& from, std::vector<float>& to) {
            const std::size_t first = static_cast<std::size_t>(strip.y - maps.window.y) * strip.width;
            for (std::size_t i = 0; i < strip.size(); ++i) to.push_back(from.empty() ? 0 : from[first + i]);
        };
        for (const auto map : kMaps) append(maps.*map, all.*map);
        all.class_shares.resize(maps.class_shares.size());
        for (std::size_t i = 0; i < maps.class_shares.size(); ++i)
            append(maps.class_shares[i], all.class_shares[i]);
    });
    return all;
}

inline DetailMaps fill(const Detailer& detailer, const SampleWindow& window, Simd simd = best_simd_level()) {
    DetailScratch scratch;
    return fill({nullptr, simd}, detailer, window, scratch);
}

inline SampleWindow all_of(const Frame& frame) {
    return {0, 0, frame.width, frame.height};
}

inline DetailMaps whole(const SmallWorld& world, const DetailParams& params,
                        DetailMode mode = DetailMode::full) {
    return fill(Detailer(world.source(), world.final_frame(), params, Seed(3), mode),
                all_of(world.final_frame()));
}

inline float at(const DetailMaps& maps, const std::vector<float>& map, int x, int y) {
    return map[static_cast<std::size_t>(y - maps.window.y) * maps.window.width + (x - maps.window.x)];
}

inline double mean(const std::vector<float>& map) {
    double sum = 0;
    for (const float value : map) sum += value;
    return sum / static_cast<double>(map.size());
}

inline double rms_difference_m(const DetailMaps& a, const DetailMaps& b) {
    double sum = 0;
    for (std::size_t i = 0; i < a.height_m.size(); ++i) sum += math::square(a.height_m[i] - b.height_m[i]);
    return std::sqrt(sum / static_cast<double>(a.height_m.size()));
}

/// Samples above the sea and off the edge that lie more than `depth_m` below all eight neighbours.
inline int count_pits(const float* h, int width, int height, float depth_m) {
    int pits = 0;
    for (int y = 1; y + 1 < height; ++y) {
        for (int x = 1; x + 1 < width; ++x) {
            const float own = h[y * width + x];
            bool pit = own > 0;
            for (int k = 0; k < 9; ++k)
                pit &= k == 4 || h[(y + k / 3 - 1) * width + x + k % 3 - 1] > own + depth_m;
            pits += pit ? 1 : 0;
        }
    }
    return pits;
}

}  // namespace thalweg::test
