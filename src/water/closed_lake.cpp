#include <algorithm>

#include "water/hollows.hpp"
#include "water/lakes.hpp"

namespace thalweg {
namespace {

/// The lake covers this much of its basin, unless it would then be deeper than `kMostDepthM`.
constexpr double kShareOfBasin = 0.03;
constexpr float kMostDepthM = 6;
constexpr float kLeastDepthM = 1;

/// The samples of `basin` at or under `level_m`.
std::vector<Regions::Run> runs_under(std::span<const Regions::Run> basin, const Grid<float>& height_m,
                                     float level_m) {
    std::vector<Regions::Run> runs;
    for_samples(basin, [&](int x, int y) {
        if (height_m(x, y) > level_m) return;
        if (runs.empty() || runs.back().y != y || runs.back().end != x) runs.push_back({y, x, x, 0});
        ++runs.back().end;
    });
    return runs;
}

}  // namespace

Lake make_closed_lake(const Frame& frame, double sea_level_m, std::span<const Regions::Run> basin,
                      Grid<float>& height_m) {
    std::vector<float> heights_m;
    for_samples(basin, [&](int x, int y) { heights_m.push_back(height_m(x, y)); });
    const auto shore = heights_m.begin() +
                       static_cast<std::ptrdiff_t>(kShareOfBasin * static_cast<double>(heights_m.size()));
    std::ranges::nth_element(heights_m, shore);
    const float floor_m = std::ranges::min(heights_m);
    const float level_m = std::min(*shore, floor_m + kMostDepthM);
    const std::vector<Regions::Run> runs = runs_under(basin, height_m, level_m);

    // Its floor stays above the sea, so that nothing mistakes it for sea.
    const float least_depth_m = std::min(kLeastDepthM, 0.5F * (level_m - static_cast<float>(sea_level_m)));
    if (level_m > floor_m && level_m - floor_m < least_depth_m) {
        const float stretch = least_depth_m / (level_m - floor_m);
        for_samples(runs,
                    [&](int x, int y) { height_m(x, y) = level_m - stretch * (level_m - height_m(x, y)); });
    }
    Lake lake = lake_over(frame, runs, height_m, level_m);
    lake.closed = true;
    return lake;
}

}  // namespace thalweg
