#include "coast/surf.hpp"

#include "coast/soften.hpp"

namespace thalweg::coast {
namespace {

constexpr float kCliffSlope = 1.5F;
/// The rubble at a cliff's foot runs from this far above the sea to this far below it.
constexpr float kToeM = 1.8F;
constexpr double kStackRadiusM = 13;
constexpr double kStackSpacingM = 350;

/// How far surf reaches at each point, in ordinary rock.
std::vector<float> reach_along_m(const Context& ctx, const Terrain& terrain, const CoastParams& params,
                                 const Shore& shore) {
    constexpr double kBehindM = 200;
    constexpr double kMostBulk = 1.2;
    const std::vector<float> behind_m = backshore_m(ctx, terrain, shore.line, shore.seaward, 0, kBehindM);
    const std::vector<float> here_m = smooth_along(shore.line, behind_m, 20);
    const std::vector<float> about_m = smooth_along(shore.line, behind_m, 160);
    return tabulate(ctx, shore.line.size(), [&](int i) {
        // Waves spend themselves on a shore that is hardly steeper than a platform.
        const double slope = std::min(here_m[i], about_m[i]) / (0.5 * kBehindM);
        const double bite = math::smoothstep(0.015, 0.16, slope);
        // A spur has more rock to carry away than the gully beside it, and is left as a headland.
        const double bulk = std::clamp((about_m[i] + 2.0) / (here_m[i] + 2.0), 0.5, kMostBulk);
        // So has a mountainside, which gives way more slowly than a hill.
        const double height = 1 / math::hypot(1.0, about_m[i] / 65.0);
        return static_cast<float>(params.surf_reach_m * math::square(shore.exposure[i]) * bite * height *
                                  math::square(bulk / kMostBulk));
    });
}

/// The stacks' centres. Each is the stump of the sharpest point of a high, retreating stretch.
std::vector<std::pair<Anchor, Vec2>> find_stacks(const Context& ctx, const Terrain& terrain,
                                                 const Shore& shore, const Grid<float>& reach_m) {
    const Shoreline& line = shore.line;
    const Frame& frame = line.frame;
    std::vector<std::pair<Anchor, Vec2>> stacks;
    if (frame.cell_m > kStackRadiusM) return stacks;
    const std::vector<float> sharpness = smooth_along(line, bends_per_km(ctx, shore), 20);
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
        const std::size_t cell = point.at.cell(frame, centre);
        if (reach_m[cell] > 3 * kStackRadiusM && terrain.above_m(cell) > 6)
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
    Grid<float> reach_m(frame);
    parallel_cells(ctx, frame, [&](std::size_t i) {
        const float softness = ground.erodibility != nullptr ? (*ground.erodibility)[i] * per_ordinary : 1.0F;
        reach_m[i] = along_m[shore.nearest[i]] * std::sqrt(std::min(std::max(0.3F, softness), 1.6F));
    });
    soften(ctx, frame, reach_m, std::max(frame.cell_m, 12.0));

    const auto cell_m = static_cast<float>(frame.cell_m);
    // From the foot of the cliff; negative on the platform.
    Grid<float> behind_m(frame);
    parallel_cells(ctx, frame, [&](std::size_t i) { behind_m[i] = shore.inland_m[i] - reach_m[i] - 8; });
    for (const auto& stack : find_stacks(ctx, terrain, shore, reach_m)) {
        const float top_m = terrain.height_m[stack.first.cell(frame, stack.second)];
        stack.first.around(
            frame, stack.second, 5 * kStackRadiusM / cell_m, 0, frame.height, [&](std::size_t i, Vec2 p) {
                const double out_m = (p - stack.second).length() * cell_m;
                // Its outline follows the spur that it was part of.
                const double spur_m = std::clamp(0.8F * (terrain.height_m[i] - top_m), -9.0F, 7.0F);
                behind_m[i] = std::max(behind_m[i], static_cast<float>(kStackRadiusM + spur_m - out_m -
                                                                       math::square(out_m / 15)));
            });
    }

    // What surf leaves is a rough platform, and not a share of a whole headland.
    const auto left = static_cast<float>(1 - params.cut_fraction);
    const auto most_left_m = static_cast<float>(6 * left / params.cut_fraction + 1e-6);
    const auto grade = static_cast<float>(params.platform_grade);
    const float toe_run_m = 1.3F * cell_m;
    const auto cut_cell = [&](std::size_t i) -> Ticks {
        const float from_foot_m = behind_m[i];
        const float above_m = terrain.above_m(i);
        if (shore.inland_m[i] < -80 - cell_m || from_foot_m * kCliffSlope > above_m + 2 * kToeM) return 0;
        const float platform_m = kToeM * std::clamp(1 + from_foot_m / toe_run_m, -1.0F, 1.0F) - 0.6F +
                                 grade * std::min(from_foot_m + 2 * toe_run_m, 0.0F) +
                                 kCliffSlope * std::max(from_foot_m, 0.0F);
        const float over_m = above_m - platform_m;
        if (over_m <= 0) return 0;
        const float strength = math::smoothstep(1.0F, 12.0F, reach_m[i]) *
                               math::smoothstep(-80 - cell_m, -cell_m, shore.inland_m[i]);
        const float taken_m =
            strength * (over_m - most_left_m * left * over_m / math::hypot(most_left_m, left * over_m));
        const Ticks gain = terrain.move_to(i, terrain.height_m[i] - taken_m);
        add_ticks(cut[shore.nearest[i]], -gain);
        return gain;
    };
    parallel_cells(ctx, frame, cut_cell);
    return cut;
}

}  // namespace thalweg::coast
