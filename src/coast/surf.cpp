#include "coast/surf.hpp"

#include "coast/soften.hpp"

namespace thalweg::coast {
namespace {

constexpr float kCliffSlope = 1.5F;
/// The rubble at a cliff's foot runs from this far above the sea to this far below it.
constexpr float kToeM = 1.8F;
/// About the most that default surf takes.
constexpr double kUsualRetreatM = 80;
constexpr double kStackRadiusM = 13;
constexpr double kStackSpacingM = 350;

/// How far surf reaches at each point, in ordinary rock.
std::vector<float> reach_along_m(const Context& ctx, const Terrain& terrain, const CoastParams& params,
                                 const Shore& shore) {
    constexpr double kBehindM = 200;
    constexpr double kMostBulk = 1.2;
    const std::vector<float> behind_m = backshore_m(ctx, terrain, shore.line, shore.seaward, 0, kBehindM);
    const std::vector<float> here_m = smooth_along(ctx, shore.line, behind_m, 20);
    const std::vector<float> about_m = smooth_along(ctx, shore.line, behind_m, 160);
    return tabulate(ctx, shore.line.size(), [&](int i) {
        // Waves spend themselves on a shore that is hardly steeper than a platform.
        const double slope = std::min(here_m[i], about_m[i]) / (0.5 * kBehindM);
        const double bite = math::smoothstep(0.015, 0.16, slope);
        // A spur has more rock to carry away than the gully beside it, and is left as a headland.
        const double bulk = std::clamp((about_m[i] + 2.0) / (here_m[i] + 2.0), 0.5, kMostBulk);
        // So has a mountainside, which gives way more slowly than a hill.
        const double height = 1 / math::hypot(1.0, about_m[i] / 65.0);
        const double reach_m = params.surf_reach_m * math::square(shore.exposure[i]) * bite * height *
                               math::square(bulk / kMostBulk);
        return static_cast<float>(reach_m * restraint(shore.may_retreat_m, i, kUsualRetreatM));
    });
}

/// The stacks' centres. Each is the stump of the sharpest point of a high, retreating stretch.
std::vector<std::pair<Anchor, Vec2>> find_stacks(const Context& ctx, const Terrain& terrain,
                                                 const Shore& shore, const Grid<float>& reach_m) {
    const Shoreline& line = shore.line;
    const Frame& frame = line.frame;
    std::vector<std::pair<Anchor, Vec2>> stacks;
    if (frame.cell_m > kStackRadiusM) return stacks;
    const std::vector<float> sharpness = smooth_along(ctx, line, bends_per_km(ctx, shore), 20);
    for (int i = 0; i < std::ssize(line.points); ++i) {
        bool sharpest = sharpness[i] > 4;
        for (const auto link : {&ShorePoint::before, &ShorePoint::after}) {
            double gone_m = 0;
            for (int k = i; sharpest && gone_m < kStackSpacingM; gone_m += line.points[k].length_m) {
                k = line.points[k].*link;
                sharpest = sharpness[k] <= sharpness[i];
            }
        }
        if (!sharpest) continue;
        const ShorePoint& point = line.points[i];
        const Vec2 centre = point.offset - shore.seaward[i] * (2.2 * kStackRadiusM / frame.cell_m);
        if (reach_m[point.at.packed(shore.band, centre)] > 3 * kStackRadiusM &&
            terrain.above_m(point.at.cell(frame, centre)) > 6)
            stacks.emplace_back(point.at, centre);
    }
    return stacks;
}

}  // namespace

std::vector<Ticks> cut_platform(const Context& ctx, const Terrain& terrain, const CoastGround& ground,
                                const CoastParams& params, const Shore& shore) {
    const Frame& frame = terrain.frame;
    std::vector<Ticks> cut(shore.line.size());
    if (params.surf_reach_m <= 0 || params.cut_fraction <= 0) return cut;

    const std::vector<float> along_m = reach_along_m(ctx, terrain, params, shore);
    const auto per_ordinary = static_cast<float>(1 / ground.ordinary_erodibility);
    const Band& band = shore.band;
    Grid<float> reach_m = band.packed_grid<float>();
    band.visit(ctx, [&](Band::Cell cell) {
        const float softness =
            ground.erodibility != nullptr ? (*ground.erodibility)[cell.index] * per_ordinary : 1.0F;
        const std::uint32_t point = shore.nearest[cell.packed];
        // A painted world has no rock under its sea, so there the shore's own stands in.
        const bool known = terrain.painted == nullptr || softness > 0;
        const float rock =
            known ? softness : (*ground.erodibility)[shore.line.points[point].at.cell(frame)] * per_ordinary;
        reach_m[cell.packed] = along_m[point] * std::sqrt(std::min(std::max(0.3F, rock), 1.6F));
    });
    soften(ctx, band, reach_m, std::max(frame.cell_m, 12.0));

    const auto cell_m = static_cast<float>(frame.cell_m);
    // From the foot of the cliff; negative on the platform.
    Grid<float> behind_m = band.packed_grid<float>();
    band.visit(ctx, [&](Band::Cell cell) {
        behind_m[cell.packed] = shore.inland_m[cell.packed] - reach_m[cell.packed] - 8;
    });
    for (const auto& stack : find_stacks(ctx, terrain, shore, reach_m)) {
        const float top_m = terrain.height_m[stack.first.cell(frame, stack.second)];
        stack.first.around(
            frame, stack.second, 5 * kStackRadiusM / cell_m, 0, frame.height, [&](std::size_t i, Vec2 p) {
                const double out_m = (p - stack.second).length() * cell_m;
                // Its outline follows the spur that it was part of.
                const double spur_m = std::clamp(0.8F * (terrain.height_m[i] - top_m), -9.0F, 7.0F);
                float& from_foot_m = behind_m[band.find(i)];
                from_foot_m = std::max(from_foot_m, static_cast<float>(kStackRadiusM + spur_m - out_m -
                                                                       math::square(out_m / 15)));
            });
    }

    // What surf leaves is a rough platform, and not a share of a whole headland.
    const auto left = static_cast<float>(1 - params.cut_fraction);
    const auto most_left_m = static_cast<float>(6 * left / params.cut_fraction + 1e-6);
    const auto grade = static_cast<float>(params.platform_grade);
    const float toe_run_m = 1.3F * cell_m;
    const auto cut_cell = [&](Band::Cell cell) {
        const std::size_t i = cell.packed;
        const float from_foot_m = behind_m[i];
        const float above_m = terrain.above_m(cell.index);
        if (shore.inland_m[i] < -80 - cell_m || from_foot_m * kCliffSlope > above_m + 2 * kToeM) return;
        const float platform_m = kToeM * std::clamp(1 + from_foot_m / toe_run_m, -1.0F, 1.0F) - 0.6F +
                                 grade * std::min(from_foot_m + 2 * toe_run_m, 0.0F) +
                                 kCliffSlope * std::max(from_foot_m, 0.0F);
        const float over_m = above_m - platform_m;
        if (over_m <= 0) return;
        const float strength = math::smoothstep(1.0F, 12.0F, reach_m[i]) *
                               math::smoothstep(-80 - cell_m, -cell_m, shore.inland_m[i]);
        const float taken_m =
            strength * (over_m - most_left_m * left * over_m / math::hypot(most_left_m, left * over_m));
        const Ticks gain = terrain.move_to(cell.index, terrain.height_m[cell.index] - taken_m);
        add_ticks(cut[shore.nearest[i]], -gain);
    };
    band.visit(ctx, cut_cell);
    return cut;
}

}  // namespace thalweg::coast
