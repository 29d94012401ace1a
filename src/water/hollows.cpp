#include "water/hollows.hpp"

#include "erosion/flow_tree.hpp"
#include "water/lakes.hpp"

namespace thalweg {
namespace {

using Run = Regions::Run;

// What tells a lake in an elevation file from noise, or from the valley behind a bridge.
constexpr double kLeastAreaM2 = 4e4;
constexpr double kLeastCells = 100;
constexpr double kLeastMeanDepthM = 3;
/// The errors of a survey grow with its cells.
constexpr double kLeastMeanDepthCells = 0.17;
/// Area against that of a circle with as long a shore. A valley behind a pinched gorge is all arms.
constexpr double kLeastRoundness = 0.15;
/// A lake is this many cells across somewhere, and a ditch or a pinched canyon is not.
constexpr int kLeastCellsAcross = 7;
/// A hollow that would drain if a rim this narrow were cut is a valley with something across it.
constexpr double kBarrierM = 100;
constexpr int kBarrierCells = 6;
/// Of the samples around a water surface, at most this share are lower. Around a level field half are.
constexpr double kLeakyShare = 0.1;

bool is_broad(const Frame& frame, std::span<const Run> runs, const Mask& mask) {
    constexpr int kRadius = kLeastCellsAcross / 2;
    for (const Run& run : runs) {
        for (int x = run.first + kRadius; x < run.end - kRadius; ++x) {
            bool full = true;
            for (int i = 0; full && i < kLeastCellsAcross * kLeastCellsAcross; ++i)
                full = mask(x + i % kLeastCellsAcross - kRadius,
                            frame.row(run.y + i / kLeastCellsAcross - kRadius)) != 0;
            if (full) return true;
        }
    }
    return false;
}

/// Calls `visit(x, y)` for the samples `gap` cells east, west, north and south of each of `runs`' own that
/// `mask` does not hold.
template <class Visit>
void beside(const Frame& frame, std::span<const Run> runs, const Mask& mask, int gap, const Visit& visit) {
    for_samples(runs, [&](int x, int y) {
        for (int direction = 0; direction < 8; direction += 2) {
            const int near_x = frame.column(x + gap * kStepX[direction]);
            const int near_y = frame.row(y + gap * kStepY[direction]);
            if (mask(near_x, near_y) == 0) visit(near_x, near_y);
        }
    });
}

/// Surveys see a lake's surface, and often set it to one height.
void find_surfaces(const Context& ctx, const Frame& frame, const Mask& land, const Grid<float>& height_m,
                   double least_cells, std::vector<Lake>& lakes, Mask& taken) {
    // Two flats at different heights cannot touch once each has lost its outermost samples.
    const Mask level = make_grid(ctx, frame, [&](int x, int y) -> std::uint8_t {
        for (int direction = 0; direction < 8; ++direction) {
            if (height_m(frame.column(x + kStepX[direction]), frame.row(y + kStepY[direction])) !=
                height_m(x, y))
                return 0;
        }
        return land(x, y) != 0 ? 1 : 0;
    });
    const Regions cores = find_regions(ctx, frame, level, 1);
    const std::vector<std::vector<Run>> core_runs = runs_by_region(cores);
    Mask surfaces(frame);
    for (std::size_t i = 0; i < core_runs.size(); ++i) {
        const std::vector<Run>& runs = core_runs[i];
        if (static_cast<double>(cores.regions[i].cells) < least_cells || !is_broad(frame, runs, level))
            continue;
        const float level_m = height_m(runs[0].first, runs[0].y);
        double lower = 0, higher = 0;
        bool by_sea = false;
        beside(frame, runs, level, 2, [&](int x, int y) {
            lower += height_m(x, y) < level_m ? 1 : 0;
            higher += height_m(x, y) > level_m ? 1 : 0;
            by_sea |= land(x, y) == 0;
        });
        if (by_sea || higher == 0 || lower > kLeakyShare * (lower + higher)) continue;
        bool touches = false;
        beside(frame, runs, level, 2,
               [&](int x, int y) { touches |= surfaces(x, y) != 0 && height_m(x, y) != level_m; });
        if (touches) continue;
        for_samples(runs, [&](int x, int y) {
            for (int k = 0; k < 9; ++k) surfaces(frame.column(x + k % 3 - 1), frame.row(y + k / 3 - 1)) = 1;
        });
    }
    for (const std::vector<Run>& runs : runs_by_region(find_regions(ctx, frame, surfaces, 1)))
        lakes.push_back(lake_over(frame, runs, height_m, height_m(runs[0].first, runs[0].y), true));
    taken = std::move(surfaces);
}

void find_hollows(const Context& ctx, const Frame& frame, const Mask& land, const Grid<float>& height_m,
                  double least_cells, const Mask& taken, std::vector<Lake>& lakes) {
    const Grid<float> water_m = flooded(ctx, frame, land, height_m);
    const Mask wet = make_mask(ctx, frame, [&](std::size_t i) { return water_m[i] > height_m[i] + 0.1F; });
    const Regions hollows = find_regions(ctx, frame, wet, 1);
    const int barrier = std::max(kBarrierCells, static_cast<int>(kBarrierM / frame.cell_m));
    const std::vector<std::vector<Run>> hollow_runs = runs_by_region(hollows);
    for (std::size_t i = 0; i < hollow_runs.size(); ++i) {
        const std::vector<Run>& runs = hollow_runs[i];
        const auto cells = static_cast<double>(hollows.regions[i].cells);
        if (cells < least_cells) continue;
        float level_m = water_m(runs[0].first, runs[0].y);
        double mean_m = 0;
        bool known = false;
        for_samples(runs, [&](int x, int y) {
            level_m = std::min(level_m, water_m(x, y));
            mean_m += height_m(x, y) / cells;
            known |= taken(x, y) != 0;
        });
        if (known || level_m - mean_m < std::max(kLeastMeanDepthM, kLeastMeanDepthCells * frame.cell_m) ||
            !is_broad(frame, runs, wet))
            continue;
        // Counted along the grid's axes, a shore is longer by 4 / pi.
        double shore_cells = 0;
        beside(frame, runs, wet, 1, [&](int, int) { shore_cells += math::kPi / 4; });
        if (4 * math::kPi * cells < kLeastRoundness * shore_cells * shore_cells) continue;
        bool dammed = false;
        for (const int gap : {1, barrier / 2, barrier}) {
            beside(frame, runs, wet, gap,
                   [&](int x, int y) { dammed |= height_m(x, y) < mean_m || (gap == 1 && land(x, y) == 0); });
        }
        if (!dammed) lakes.push_back(lake_over(frame, runs, height_m, level_m));
    }
}

}  // namespace

Grid<float> flooded(const Context& ctx, const Frame& frame, const Mask& land, const Grid<float>& height_m) {
    const Domain domain(ctx, frame, land);
    Grid<float> water_m = height_m.clone();
    FlowTree(ctx, domain, height_m)
        .upstream([&](std::uint32_t cell,
                      std::uint32_t below) { water_m[cell] = std::max(water_m[cell], water_m[below]); },
                  water_m);
    return water_m;
}

Lake lake_over(const Frame& frame, std::span<const Run> runs, const Grid<float>& height_m, double level_m,
               bool surface_only) {
    Lake lake{.level_m = whole_cm(level_m)};
    const auto depth_m = [&](int x, int y) { return static_cast<float>(level_m) - height_m(x, y); };
    lake.shore = surface_only ? outline_region(frame, runs) : outline_region(frame, runs, depth_m);
    lake.area_m2 = quantised(area_m2(lake.shore), 1);
    for_samples(runs, [&](int x, int y) { lake.depth_m = std::max<double>(lake.depth_m, depth_m(x, y)); });
    lake.depth_m = whole_cm(lake.depth_m);
    return lake;
}

std::vector<Lake> find_lakes(const Context& ctx, const Frame& frame, const WaterParams& params,
                             const Mask& land, const Grid<float>& height_m) {
    std::vector<Lake> lakes;
    if (params.lakes <= 0) return lakes;
    const double least_cells =
        std::max(kLeastCells, kLeastAreaM2 / math::square(frame.cell_m)) / params.lakes;
    Mask taken;
    find_surfaces(ctx, frame, land, height_m, least_cells, lakes, taken);
    find_hollows(ctx, frame, land, height_m, least_cells, taken, lakes);
    for (std::size_t i = 0; i < lakes.size(); ++i) lakes[i].id = static_cast<int>(i);
    return lakes;
}

}  // namespace thalweg
