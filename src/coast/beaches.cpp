#include <array>

#include "coast/deposits.hpp"
#include "coast/soften.hpp"

namespace thalweg::coast {
namespace {

/// A beach follows the shore rounded off over this distance, so it spans coves and leaves points bare.
constexpr double kRoundingM = 45;
/// Sand thins out over the land behind the old waterline.
constexpr float kBackM = 90;
constexpr int kTrials = 9;

/// Cubic metres to a metre of shore, after drift and what waves take out to sea.
std::vector<float> drifted_m2(const Context& ctx, const Terrain& terrain, const CoastParams& params,
                              const Shore& shore, const std::vector<double>& supply_m3) {
    const Shoreline& line = shore.line;
    const std::vector<float> behind_m =
        smooth_along(line, backshore_m(ctx, terrain, line, shore.seaward, 0, 120), 40);
    const std::vector<float> welcome = tabulate(ctx, line.size(), [&](int i) {
        return 0.02F + math::square(1.15F - shore.exposure[i]) * math::smoothstep(30.0F, 0.0F, behind_m[i]);
    });
    // Dividing by the smoothed welcome before spreading, and multiplying by the welcome after, loses nothing.
    const std::vector<float> nearby = smooth_along(line, welcome, params.drift_m);
    const std::vector<float> offered = smooth_along(
        line,
        tabulate(ctx, line.size(),
                 [&](int i) {
                     constexpr double kMostM3 = 1e9;  // More than any beach holds, and safe to sum.
                     return static_cast<float>(std::min(supply_m3[i], kMostM3) / line.points[i].length_m /
                                               nearby[i]);
                 }),
        params.drift_m);
    return tabulate(ctx, line.size(), [&](int i) {
        const float kept =
            (0.9F - 0.5F * math::square(shore.exposure[i])) * math::smoothstep(45.0F, 10.0F, behind_m[i]);
        return offered[i] * welcome[i] * kept;
    });
}

/// How far a beach can stand out at each point before waves sweep it away. Under cliffs that is only as far
/// as a cove is deep.
std::vector<float> shelter_m(const Context& ctx, const Terrain& terrain, const Shore& shore, double reach_m) {
    constexpr double kCoveM = 130;
    const Shoreline& line = shore.line;
    const std::vector<float> behind_m =
        smooth_along(line, backshore_m(ctx, terrain, line, shore.seaward, 0, 300), 200);
    const std::vector<float> bend = smooth_along(line, bends_per_km(ctx, shore), kCoveM);
    return tabulate(ctx, line.size(), [&](int i) {
        const double plain = math::smoothstep(35.0F, 8.0F, behind_m[i]) * (1.25 - shore.exposure[i]);
        const double cove_m = -0.6e-3 * bend[i] * kCoveM * kCoveM;
        return static_cast<float>(std::min(0.5 * reach_m * plain + cove_m - 16, reach_m));
    });
}

float thickness_m(const Terrain& terrain, const Shore& shore, std::size_t i, float beach_inland_m) {
    if (beach_inland_m <= -kFrontM || shore.inland_m[i] >= kBackM) return 0;
    return deposit_thickness_m(beach_inland_m, terrain.above_m(i)) *
           math::smoothstep(kBackM, 0.5F * kBackM, shore.inland_m[i]);
}

/// How far the waterline must advance at each point to hold `wanted_m2`. The room under a few trial beaches
/// is measured on the grid, and the answer read between them.
std::vector<float> advance_m(const Context& ctx, const Terrain& terrain, const Shore& shore,
                             const Grid<float>& rounded_m, double rounding_m, double reach_m,
                             const std::vector<float>& wanted_m2) {
    const Shoreline& line = shore.line;
    std::array<float, kTrials> trials_m{};
    for (int k = 1; k < kTrials; ++k) {
        trials_m[k] = static_cast<float>(
            math::lerp(-0.7 * rounding_m, 0.5 * reach_m, math::square((k - 1.0) / (kTrials - 2))));
    }
    trials_m[0] = static_cast<float>(-2 * rounding_m);

    std::vector<std::array<Ticks, kTrials>> room(line.size());

    // Every few rows will do, since the room is smoothed along the shore.
    const int stride = std::max(1, static_cast<int>(24 / terrain.frame.cell_m));
    parallel_rows(ctx, terrain.frame.height, [&](int y) {
        if (y % stride != 0) return;
        for (int x = 0; x < terrain.frame.width; ++x) {
            const std::size_t i = rounded_m.index(x, y);
            for (int k = kTrials - 1; k > 0; --k) {
                const float laid_m = thickness_m(terrain, shore, i, rounded_m[i] + trials_m[k]);
                if (laid_m <= 0) break;
                add_ticks(room[shore.nearest[i]][k], stride * to_ticks(laid_m));
            }
        }
    });

    const double stretch_m = 2 * rounding_m;
    const std::vector<float> goal_m2 = smooth_along(line, wanted_m2, stretch_m);
    std::vector<float> advance(line.size(), trials_m[0]);
    std::vector<float> last_m2(line.size());
    for (int k = 1; k < kTrials; ++k) {
        std::vector<float> room_m2 = smooth_along(
            line,
            tabulate(
                ctx, line.size(),
                [&](int i) { return static_cast<float>(terrain.m3(room[i][k]) / line.points[i].length_m); }),
            stretch_m);
        for (std::size_t i = 0; i < line.size(); ++i) {
            const float share = (goal_m2[i] - last_m2[i]) / std::max(room_m2[i] - last_m2[i], 1.0F);
            advance[i] += std::clamp(share, 0.0F, 1.0F) * (trials_m[k] - trials_m[k - 1]);
        }
        last_m2 = std::move(room_m2);
    }
    const std::vector<float> limit_m = shelter_m(ctx, terrain, shore, reach_m);
    for (std::size_t i = 0; i < line.size(); ++i) advance[i] = std::min(advance[i], limit_m[i]);
    return smooth_along(line, std::move(advance), rounding_m);
}

}  // namespace

Ticks build_beaches(const Context& ctx, const Terrain& terrain, const CoastParams& params, const Shore& shore,
                    const Mask& channel, const std::vector<double>& supply_m3) {
    const Frame& frame = terrain.frame;
    if (params.deposit_reach_m <= 0 || std::ranges::max(supply_m3) <= 0) return 0;
    const double rounding_m = std::max(kRoundingM, 0.6 * frame.cell_m);
    // One grid holds the rounded shore, then the distance inland of the beach, then its thickness.
    Grid<float> sand_m(frame);
    soften(ctx, frame, shore.inland_m, rounding_m, sand_m);
    const std::vector<float> advance =
        advance_m(ctx, terrain, shore, sand_m, rounding_m, params.deposit_reach_m,
                  drifted_m2(ctx, terrain, params, shore, supply_m3));

    parallel_cells(ctx, frame,
                   [&](std::size_t i) { sand_m[i] = shore.inland_m[i] + advance[shore.nearest[i]]; });
    soften(ctx, frame, sand_m, rounding_m);
    const Ticks room = move_cells(ctx, frame, [&](std::size_t i) {
                           sand_m[i] = channel[i] != 0 && terrain.land[i] != 0
                                           ? 0.0F
                                           : thickness_m(terrain, shore, i, sand_m[i]);
                           return to_ticks(sand_m[i]);
                       }).laid;

    // The fit is local and not exact, so it could ask for more than there is.
    Ticks supply = 0;
    for (const double each_m3 : supply_m3)
        supply += to_ticks(std::min(each_m3, 1e9) / math::square(frame.cell_m));
    const auto share =
        static_cast<float>(std::min(0.95 * static_cast<double>(supply) / static_cast<double>(room + 1), 1.0));
    return move_cells(ctx, frame,
                      [&](std::size_t i) {
                          return sand_m[i] > 0 ? terrain.move_to(i, terrain.height_m[i] + share * sand_m[i])
                                               : 0;
                      })
        .laid;
}

}  // namespace thalweg::coast
