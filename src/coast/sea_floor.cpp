#include "coast/sea_floor.hpp"

#include "coast/sea_valleys.hpp"
#include "coast/soften.hpp"

namespace thalweg::coast {
namespace {

/// The relief behind a shore is the highest ground this far inland.
constexpr double kHinterlandM = 1400;
/// A margin takes no more than this share of a sea's width, but shrinks no further than `kLeastSqueeze`: a
/// narrow bay is shallow.
constexpr double kMostOfSea = 0.4;
constexpr double kLeastSqueeze = 0.4;
/// The shelf begins at this depth.
constexpr float kShorefaceDepthM = 3.5F;

/// The highest ground in a fan behind each point.
std::vector<float> relief_behind_m(const Context& ctx, const Terrain& terrain, const Shoreline& line) {
    constexpr int kSamples = 8;
    const std::vector<Vec2> seaward = seaward_normals(ctx, line, 200);
    return tabulate(ctx, line.size(), [&](int i) {
        float highest_m = 0;
        for (const double aside : {-0.7, 0.0, 0.7}) {
            const Vec2 step = veer(seaward[i], aside) * (-kHinterlandM / kSamples / line.frame.cell_m);
            for (int k = 1; k <= kSamples; ++k) {
                highest_m =
                    std::max(highest_m, terrain.above_m(line.points[i].at.cell(line.frame, step * k)));
            }
        }
        return highest_m;
    });
}

/// 0 at the shore, 1 at the break and 2 at the foot of the slope.
Grid<float> margin_field(const Context& ctx, const Terrain& terrain, const CoastParams& params,
                         const Shore& shore) {
    const Frame& frame = terrain.frame;
    const std::vector<float> relief_m =
        smooth_along(ctx, shore.line, relief_behind_m(ctx, terrain, shore.line), 500);
    const std::vector<float> sea_m = smooth_along(ctx, shore.line, shore.sea_width_m, 500);
    const std::vector<std::pair<float, float>> widths_m = tabulate(ctx, shore.line.size(), [&](int i) {
        const double low = std::max(1 - relief_m[i] / params.steep_coast_m, 0.0);
        const double shelf_m = 1e3 * params.shelf_km.at(low * low) + 1;
        const double slope_m = 1e3 * params.slope_km + 1;
        const double squeeze = std::clamp(kMostOfSea * sea_m[i] / (shelf_m + slope_m), kLeastSqueeze, 1.0);
        return std::pair(static_cast<float>(squeeze * shelf_m), static_cast<float>(squeeze * slope_m));
    });
    // Far out, the nearest shore jumps from headland to headland along straight lines. The shelf's width is
    // blurred first, or its edge would follow those lines.
    Grid<float> margin =
        make_grid(ctx, frame, [&](int x, int y) { return widths_m[shore.nearest(x, y)].first; });
    soften(ctx, shore.band, margin, std::min(330 * params.shelf_km.hi, 4000.0));
    parallel_cells(ctx, frame, [&](std::size_t i) {
        const float out_m = std::max(-shore.inland_m[i], 0.0F);
        const float shelf_m = margin[i];
        margin[i] = out_m < shelf_m
                        ? out_m / shelf_m
                        : std::min(1 + (out_m - shelf_m) / widths_m[shore.nearest[i]].second, 3.0F);
    });
    // Where the nearest shore changes there is a crease or a step, which this turns into a broad swell.
    soften(ctx, shore.band, margin, std::min(190 * (params.shelf_km.lo + params.slope_km), 2000.0));
    return margin;
}

float margin_depth_m(float margin, float break_m, float floor_m) {
    break_m = std::min(break_m, floor_m);
    const float shelf = std::min(margin, 1.0F);
    // Steepest just under the break, and easing into the deep floor as a continental rise does.
    const float left = std::clamp(2 - margin, 0.0F, 1.0F);
    const float slope = 1 - left * left * left * (4 - 3 * left);
    return math::lerp(std::min(kShorefaceDepthM, break_m), break_m, shelf * (1.5F - 0.5F * shelf)) +
           (floor_m - break_m) * slope;
}

}  // namespace

double margin_sight_m(const CoastParams& params) {
    return 1e3 * (params.shelf_km.hi + params.slope_km) / kMostOfSea;
}

Grid<float> margin_depths_m(const Context& ctx, const Terrain& terrain, const CoastGround& ground,
                            const CoastParams& params, const std::vector<Mouth>& mouths, const Shore& shore) {
    Grid<float> field = margin_field(ctx, terrain, params, shore);
    cut_sea_valleys(ctx, shore, mouths, field);
    const auto break_m = static_cast<float>(params.break_m.value_or(ground.auto_break_m));
    const auto deep_m = static_cast<float>(ground.deep_m);
    parallel_cells(ctx, terrain.frame,
                   [&](std::size_t i) { field[i] = margin_depth_m(field[i], break_m, deep_m); });
    return field;
}

}  // namespace thalweg::coast
