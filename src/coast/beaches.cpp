#include <array>

#include "coast/deposits.hpp"
#include "coast/soften.hpp"

namespace thalweg::coast {
namespace {

/// A beach follows the shore rounded off over this distance, so it spans coves and leaves points bare.
constexpr double kRoundingM = 45;
/// Sand thins out over the land behind the old waterline.
constexpr float kBackM = 90;
/// The furthest that a beach advances by default.
constexpr double kUsualAdvanceM = 175;
constexpr int kTrials = 9;

/// Cubic metres to a metre of shore, after drift and what waves take out to sea.
std::vector<float> drifted_m2(const Context& ctx, const Terrain& terrain, const CoastParams& params,
                              const Shore& shore, const std::vector<double>& supply_m3) {
    const Shoreline& line = shore.line;
    const std::vector<float> behind_m =
        smooth_along(ctx, line, backshore_m(ctx, terrain, line, shore.seaward, 0, 120), 40);
    const std::vector<float> welcome = tabulate(ctx, line.size(), [&](int i) {
        return 0.02F + math::square(1.15F - shore.exposure[i]) * math::smoothstep(30.0F, 0.0F, behind_m[i]);
    });
    // Dividing by the smoothed welcome before spreading, and multiplying by the welcome after, loses nothing.
    const std::vector<float> nearby = smooth_along(ctx, line, welcome, params.drift_m);
    const std::vector<float> offered = smooth_along(
        ctx, line,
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
        smooth_along(ctx, line, backshore_m(ctx, terrain, line, shore.seaward, 0, 300), 200);
    const std::vector<float> bend = smooth_along(ctx, line, bends_per_km(ctx, shore), kCoveM);
    return tabulate(ctx, line.size(), [&](int i) {
        const double plain = math::smoothstep(35.0F, 8.0F, behind_m[i]) * (1.25 - shore.exposure[i]);
        const double cove_m = -0.6e-3 * bend[i] * kCoveM * kCoveM;
        return static_cast<float>(std::min(0.5 * reach_m * plain + cove_m - 16, reach_m));
    });
}

float thickness_m(const Terrain& terrain, const Shore& shore, Band::Cell cell, float beach_inland_m) {
    const float inland_m = shore.inland_m[cell.packed];
    if (beach_inland_m <= -kFrontM || inland_m >= kBackM) return 0;
    return deposit_thickness_m(beach_inland_m, terrain.above_m(cell.index)) *
           math::smoothstep(kBackM, 0.5F * kBackM, inland_m);
}

/// Holds the beach's waterline back where rounding the shore would carry it across a strait or a lake.
void restrain(const Context& ctx, const Shore& shore, double reach_m, Grid<float>& beach_inland_m) {
    if (shore.may_advance_m.empty()) return;
    const auto scale = static_cast<float>(0.5 * reach_m / kUsualAdvanceM);
    Grid<float> most_m = shore.band.packed_grid<float>();
    shore.band.visit(ctx, [&](Band::Cell cell) {
        most_m[cell.packed] = scale * shore.may_advance_m[shore.nearest[cell.packed]];
    });
    soften(ctx, shore.band, most_m, 20);
    shore.band.visit(ctx, [&](Band::Cell cell) {
        const std::size_t i = cell.packed;
        beach_inland_m[i] = std::min(beach_inland_m[i], shore.inland_m[i] + most_m[i]);
    });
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
        shore.band.visit(y, y + 1, [&](Band::Cell cell) {
            for (int k = kTrials - 1; k > 0; --k) {
                const float laid_m = thickness_m(terrain, shore, cell, rounded_m[cell.packed] + trials_m[k]);
                if (laid_m <= 0) break;
                add_ticks(room[shore.nearest[cell.packed]][k], stride * to_ticks(laid_m));
            }
        });
    });

    const double stretch_m = 2 * rounding_m;
    const std::vector<float> goal_m2 = smooth_along(ctx, line, wanted_m2, stretch_m);
    std::vector<float> advance(line.size(), trials_m[0]);
    std::vector<float> last_m2(line.size());
    for (int k = 1; k < kTrials; ++k) {
        std::vector<float> room_m2 = smooth_along(
            ctx, line,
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
    for (std::size_t i = 0; i < line.size(); ++i) {
        advance[i] = std::min(advance[i], limit_m[i]);
        if (advance[i] > 0)
            advance[i] *= static_cast<float>(restraint(shore.may_advance_m, i, kUsualAdvanceM));
    }
    return smooth_along(ctx, line, std::move(advance), rounding_m);
}

}  // namespace

Ticks build_beaches(const Context& ctx, const Terrain& terrain, const CoastParams& params, const Shore& shore,
                    const Mask& channel, const std::vector<double>& supply_m3) {
    const Frame& frame = terrain.frame;
    if (params.deposit_reach_m <= 0 || std::ranges::max(supply_m3) <= 0) return 0;
    const double rounding_m = std::max(kRoundingM, 0.6 * frame.cell_m);
    // One grid holds the rounded shore, then the distance inland of the beach, then its thickness.
    const Band& band = shore.band;
    Grid<float> sand_m = band.packed_grid<float>();
    soften(ctx, band, shore.inland_m, rounding_m, sand_m);
    const std::vector<float> advance =
        advance_m(ctx, terrain, shore, sand_m, rounding_m, params.deposit_reach_m,
                  drifted_m2(ctx, terrain, params, shore, supply_m3));

    band.visit(ctx, [&](Band::Cell cell) {
        sand_m[cell.packed] = shore.inland_m[cell.packed] + advance[shore.nearest[cell.packed]];
    });
    soften(ctx, band, sand_m, rounding_m);
    restrain(ctx, shore, params.deposit_reach_m, sand_m);
    const auto measure = [&](Band::Cell cell) {
        const bool in_river = channel[cell.index] != 0 && terrain.land[cell.index] != 0;
        float& value_m = sand_m[cell.packed];
        value_m = in_river ? 0.0F : thickness_m(terrain, shore, cell, value_m);
        return to_ticks(value_m);
    };
    const Ticks room = move_cells(ctx, band, measure).laid;

    // The fit is local and not exact, so it could ask for more than there is.
    Ticks supply = 0;
    for (const double each_m3 : supply_m3)
        supply += to_ticks(std::min(each_m3, 1e9) / math::square(frame.cell_m));
    const auto share =
        static_cast<float>(std::min(0.95 * static_cast<double>(supply) / static_cast<double>(room + 1), 1.0));
    const auto lay = [&](Band::Cell cell) {
        const float room_m = sand_m[cell.packed];
        return room_m > 0 ? terrain.move_to(cell.index, terrain.height_m[cell.index] + share * room_m) : 0;
    };
    return move_cells(ctx, band, lay).laid;
}

}  // namespace thalweg::coast
