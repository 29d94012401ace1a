// Ice gathers above a snow line, follows the river valleys and melts below it. Its discharge sets how far it
// lowers a valley and how wide a trough it leaves, so a small glacier's valley hangs above a large one's. The
// ground is then cut down to the lower envelope of the troughs, which truncates spurs and leaves sharp ridges
// between neighbours. Ice dynamics are not simulated.
#include "erosion/glaciers.hpp"

#include "core/filters.hpp"
#include "core/math.hpp"
#include "core/noise.hpp"
#include "core/regions.hpp"
#include "core/resample.hpp"
#include "core/sea_level.hpp"
#include "core/vec2.hpp"
#include "erosion/flow_tree.hpp"

namespace thalweg {
namespace {

/// Troughs are smooth, so they are laid out on cells no finer than this.
constexpr double kIceCellM = 24;
/// Snow gathers at its full rate this far above the snow line, and melts at that rate as far below it.
constexpr float kBalanceRangeM = 250;
/// The discharge, as an area that gathers at the full rate, at which a glacier begins.
constexpr float kLeastIceKm2 = 0.13F;
/// Of a glacier of 1 km2, at grade 1. Larger ones grow by a power of their discharge.
constexpr float kCutM = 75;
constexpr float kHalfWidthM = 175;
/// A trunk glacier also flattens its valley: at this discharge it takes half of the floor's height.
constexpr float kTrunkKm2 = 2.0F;
/// Its axis is smoothed over this length.
constexpr double kStiffnessM = 420;
constexpr double kSillM = 14;
constexpr float kWidestM = 900;
/// A wall steepens to this, and runs on at it until it meets the old ground.
constexpr float kWallSlope = 1.25F;
/// In half-widths: how far a trough's walls may reach.
constexpr float kReach = 3.6F;
/// A wall keeps these shares of the rock above it and of that rock's fine relief: its old spurs and gullies.
constexpr float kKeptShare = 0.1F;
constexpr float kKeptRelief = 0.45F;
constexpr float kLeastFloorSlope = 0.004F;
/// Above any ground, where no trough reaches.
constexpr float kUncutM = 60;

/// A trough's cross-section at one point of its axis.
struct Section {
    /// The cell of the old valley that it comes from, and where the axis lies from there, in cells.
    int column = 0;
    int row = 0;
    Vec2 shift;
    float floor_m = 0;
    float half_width_m = 0;

    /// Flat in the middle, and at `kWallSlope` from a half-width out.
    float height_m(float off_m) const {
        const float t = off_m / half_width_m;
        return floor_m + kWallSlope * half_width_m * (t < 1 ? t * t * t / 3 : t - 2.0F / 3);
    }
};

/// From 0, for the least glacier, to 1.
double trunk_share(float ice_km2) {
    const double size = ice_km2 / kTrunkKm2;
    return 1 - 1 / (1 + size * std::sqrt(size));
}

/// A tenth of the land lies above the snow line at the least grade, and four fifths at the greatest.
float usual_snow_line_m(const Grid<float>& above_m, double grade) {
    std::vector<float> heights_m;
    std::copy_if(above_m.begin(), above_m.end(), std::back_inserter(heights_m),
                 [](float m) { return m > 0; });
    if (heights_m.empty()) return 0;
    const auto rank =
        static_cast<std::ptrdiff_t>(math::lerp(0.9, 0.2, grade) * static_cast<double>(heights_m.size()));
    std::nth_element(heights_m.begin(), heights_m.begin() + rank, heights_m.end());
    return heights_m[rank];
}

/// Ice runs on down a narrow inlet, to the open sea.
Grid<float> fill_inlets(const Context& ctx, const Frame& frame, const Grid<float>& above_m) {
    const Grid<float> land_share = gaussian_blur(
        ctx, frame, make_grid(ctx, frame, [&](int x, int y) { return above_m(x, y) > 0 ? 1.0F : 0.0F; }),
        400);
    return make_grid(ctx, frame,
                     [&](int x, int y) { return std::max(above_m(x, y), land_share(x, y) - 0.5F); });
}

Grid<float> ice_discharge_km2(const Context& ctx, const FlowTree& tree, const Grid<float>& above_m,
                              float snow_line_m) {
    // In whole parts, since donors arrive in any order.
    constexpr float kParts = 1024;
    const Frame& frame = tree.domain().frame();
    Grid<std::int64_t> ice(frame);
    tree.downstream([&](std::uint32_t cell, std::uint32_t below) {
        const float balance = std::clamp((above_m[cell] - snow_line_m) / kBalanceRangeM, -1.0F, 1.0F);
        // A tongue melts over its whole width, not only along the path of its axis.
        const float gain = balance < 0 ? balance * static_cast<float>(kHalfWidthM / frame.cell_m) : balance;
        ice[cell] = std::max<std::int64_t>(ice[cell] + std::llround(gain * kParts), 0);
        if (tree.direction(below) != kOutlet) ice[below] += ice[cell];
    });
    const auto part_km2 = static_cast<float>(math::square(frame.cell_m / 1000) / kParts);
    return make_grid(ctx, frame, [&](int x, int y) { return static_cast<float>(ice(x, y)) * part_km2; });
}

/// North to south.
std::vector<Section> lay_out_troughs(const Context& ctx, const FlowTree& tree, const Grid<float>& above_m,
                                     const Grid<float>& ice_km2, const GlacierParams& params, Seed seed) {
    const Frame& frame = tree.domain().frame();
    // Ice quarries some stretches more than others, which leaves basins and steps.
    const Noise quarrying(seed["steps"], {1700, 2, 0.5, frame.period_m()});
    const Noise widening(seed["widths"], {2600, 1, 0.5, frame.period_m()});
    Mask fed(frame);
    tree.downstream([&](std::uint32_t cell, std::uint32_t below) {
        if (ice_km2[cell] >= kLeastIceKm2 && tree.direction(below) != kOutlet) fed[below] = 1;
    });
    Grid<float> floor_m = make_grid(ctx, frame, [&](int x, int y) {
        if (ice_km2(x, y) < kLeastIceKm2) return above_m(x, y);
        const double swell = 1 + 0.22 * quarrying.at(frame.x_m(x), frame.y_m(y));
        // A glacier's head digs in, and the bowl that this leaves is a cirque.
        const double cut_m = kCutM * std::max(math::pow(ice_km2(x, y), 0.3), fed(x, y) == 0 ? 1.0 : 0.0);
        const double trunk = trunk_share(ice_km2(x, y));
        // Only a trunk cuts below the sea, where a lesser glacier would float.
        const double most_m = 0.5 * above_m(x, y) + 3 * trunk * cut_m;
        return static_cast<float>(above_m(x, y) -
                                  params.grade * (std::min(cut_m * swell, most_m) + trunk * above_m(x, y)));
    });
    // A floor falls all the way, unless it is a fjord's.
    const auto lowest_m = static_cast<float>(params.fjord_depth_m > 0 ? -params.fjord_depth_m : 0.5);
    const auto rise_m = static_cast<float>(kLeastFloorSlope * frame.cell_m);
    tree.upstream([&](std::uint32_t cell, std::uint32_t below) {
        const bool open = params.fjord_depth_m > 0 && floor_m[below] <= 0;
        floor_m[cell] =
            std::min(above_m[cell],
                     std::max(floor_m[cell], open ? lowest_m : std::max(floor_m[below] + rise_m, lowest_m)));
    });

    // Ice cannot follow a river's bends: each point of the axis is drawn towards those below it.
    Grid<Vec2> shift(frame);
    Grid<float> from_sea_m(frame);
    tree.upstream([&](std::uint32_t cell, std::uint32_t below) {
        const int direction = tree.direction(cell);
        const double stiffness = kStiffnessM * trunk_share(ice_km2[cell]) / frame.cell_m;
        shift[cell] = (shift[below] + Vec2{1.0 * kStepX[direction], 1.0 * kStepY[direction]}) *
                      (stiffness / (1 + stiffness));
        from_sea_m[cell] = from_sea_m[below] + step_length(direction) * static_cast<float>(frame.cell_m);
    });

    std::vector<Section> sections;
    for (int y = 0; y < frame.height; ++y) {
        for (int x = 0; x < frame.width; ++x) {
            if (ice_km2(x, y) < kLeastIceKm2) continue;
            // At its mouth a glacier spreads and thins, which leaves a sill.
            const double spread = math::smoothstep(2200.0F, 500.0F, from_sea_m(x, y));
            const double size = std::max(math::pow(ice_km2(x, y), 0.25), fed(x, y) == 0 ? 1.0 : 0.0) *
                                (1 + 0.12 * widening.at(frame.x_m(x), frame.y_m(y))) *
                                (1 + 0.9 * spread * trunk_share(ice_km2(x, y)));
            const double sill_m = std::max<double>(floor_m(x, y), -kSillM);
            sections.push_back(
                {x, y, shift(x, y), static_cast<float>(math::lerp<double>(floor_m(x, y), sill_m, spread)),
                 std::min(static_cast<float>(kHalfWidthM * size * math::lerp(0.6, 1.0, params.grade)),
                          kWidestM)});
        }
    }
    return sections;
}

/// The lowest of all the sections at each sample; `ceiling_m` where that is lower still.
Grid<float> envelope_m(const Context& ctx, const Frame& frame, const std::vector<Section>& sections,
                       Grid<float> ceiling_m) {
    const auto cell_m = static_cast<float>(frame.cell_m);
    parallel_bands(ctx, frame.height, [&](int first, int end) {
        const int furthest = 1 + static_cast<int>((kReach * kWidestM + 2 * kStiffnessM) / cell_m);
        const auto from = std::ranges::lower_bound(sections, first - furthest, {}, &Section::row);
        for (auto at = from; at != sections.end() && at->row < end + furthest; ++at) {
            const Section& section = *at;
            const float reach_m = kReach * section.half_width_m;
            const int reach = static_cast<int>(reach_m / cell_m);
            const Vec2 axis = Vec2{1.0 * section.column, 1.0 * section.row} + section.shift;
            const auto column = static_cast<int>(std::lround(axis.x));
            const auto row = static_cast<int>(std::lround(axis.y));
            for (int y = std::max(first, row - reach); y < std::min(end, row + reach + 1); ++y) {
                for (int x = column - reach; x <= column + reach; ++x) {
                    if (!frame.wraps && frame.column(x) != x) continue;
                    const float off_m =
                        cell_m * math::hypot(static_cast<float>(x - axis.x), static_cast<float>(y - axis.y));
                    float& low_m = ceiling_m(frame.column(x), y);
                    if (off_m < reach_m) low_m = std::min(low_m, section.height_m(off_m));
                }
            }
        }
    });
    return ceiling_m;
}

/// 0 for `over_m` well under 0, and `over_m` itself well above, with no corner between.
float eased(float over_m) {
    constexpr float kShoulderM = 7;
    const float t = std::clamp(over_m + kShoulderM, 0.0F, 2 * kShoulderM);
    return t * t / (4 * kShoulderM) + std::max(over_m - kShoulderM, 0.0F);
}

void flood_and_drain(const Context& ctx, const GlacierGround& ground, bool floods) {
    constexpr double kLeastSeaM2 = 2e5;
    const Frame& frame = ground.frame;
    const float level_m = level_of(ground.sea_level_m);
    if (floods) {
        Mask dry = make_mask(
            ctx, frame, [&](std::size_t i) { return ground.land[i] != 0 && ground.height_m[i] > level_m; });
        remove_small_regions(ctx, frame, 0, kLeastSeaM2, dry);
        parallel_cells(ctx, frame, [&](std::size_t i) { ground.land[i] &= dry[i]; });
    }
    // Rivers grade to the sea's surface, not to its floor.
    const float shore_m = level_m + std::max(0.01F, 2 * least_rise(level_m));
    Grid<float> surface_m = make_grid(ctx, frame, [&](int x, int y) {
        return ground.land(x, y) != 0 ? std::max(ground.height_m(x, y), shore_m) : level_m;
    });
    const Domain domain(ctx, frame, ground.land);
    FlowTree(ctx, domain, surface_m).breach(surface_m);
    parallel_cells(ctx, frame, [&](std::size_t i) {
        if (ground.land[i] != 0) ground.height_m[i] = surface_m[i];
    });
}

}  // namespace

void declare(const ParamGroup& group, GlacierParams& params) {
    group.add("grade", &params.grade,
              {"", 0, 1, "How heavily ice has carved the land into troughs and cirques. 0 is no ice."});
    group.add(
        "snow_line_m", &params.snow_line_m,
        {"m", -1000, 9000,
         "The height above the sea over which that ice gathered. \"auto\" lowers it as the grade rises."});
    group.add("fjord_depth_m", &params.fjord_depth_m,
              {"m", 0, 1500, "The most that ice cuts below sea level. 0 keeps the shore where it is."});
}

Glaciation carve_with_ice(const Context& ctx, const GlacierGround& ground, const GlacierParams& params,
                          Seed seed) {
    const Frame& frame = ground.frame;
    const float level_m = level_of(ground.sea_level_m);
    const Frame coarse = frame.cell_m < kIceCellM ? frame.with_cell(kIceCellM) : frame;
    const Grid<float> above_m = resample(
        ctx, frame,
        make_grid(
            ctx, frame,
            [&](int x, int y) { return ground.land(x, y) != 0 ? ground.height_m(x, y) - level_m : -0.1F; }),
        coarse, Interpolation::linear);
    const Grid<float> bed_m = fill_inlets(ctx, coarse, above_m);
    const Domain domain(ctx, coarse, make_mask(ctx, coarse, [&](std::size_t i) { return bed_m[i] > 0; }));
    const FlowTree tree(ctx, domain, bed_m);
    const auto snow_line_m = static_cast<float>(
        params.snow_line_m ? *params.snow_line_m : usual_snow_line_m(above_m, params.grade));
    const std::vector<Section> sections =
        lay_out_troughs(ctx, tree, bed_m, ice_discharge_km2(ctx, tree, bed_m, snow_line_m), params, seed);
    const Grid<float> troughs_m = envelope_m(
        ctx, coarse, sections, make_grid(ctx, coarse, [&](int x, int y) { return above_m(x, y) + kUncutM; }));

    const Grid<float> covered = make_grid(ctx, coarse, [&](int x, int y) {
        return static_cast<float>(params.grade) *
               std::max(math::smoothstep(kUncutM, 0.0F, troughs_m(x, y) - above_m(x, y)),
                        math::smoothstep(0.0F, kBalanceRangeM, above_m(x, y) - snow_line_m));
    });
    Glaciation result{
        resample(ctx, coarse, gaussian_blur(ctx, coarse, covered, 120), frame, Interpolation::linear),
        resample(ctx, coarse, gaussian_blur(ctx, coarse, troughs_m, 0.6 * kIceCellM), frame,
                 Interpolation::cubic)};
    const Grid<float> smooth_m = resample(ctx, coarse, gaussian_blur(ctx, coarse, above_m, 2 * kIceCellM),
                                          frame, Interpolation::cubic);
    // 1 on walls, and 0 on floors, where any relief would dam the river.
    const Grid<float> wall = map_windows(ctx, frame, result.fjord_depth_m, [&](const Window<float>& around) {
        const float rise_m = math::hypot(around(1, 0) - around(-1, 0), around(0, 1) - around(0, -1));
        return math::smoothstep(0.08F, 0.6F, rise_m / static_cast<float>(2 * frame.cell_m));
    });
    const Grid<float> knobs = Noise(seed["knobs"], {260, 4, 0.55, frame.period_m()}).grid(ctx, frame);
    parallel_cells(ctx, frame, [&](std::size_t i) {
        // The troughs' grid becomes that of the depths.
        float& slot_m = result.fjord_depth_m[i];
        const float before_m = ground.land[i] != 0 ? ground.height_m[i] - level_m : 0.0F;
        const float over_m = math::lerp(before_m, smooth_m[i], kKeptRelief * wall[i]) - slot_m;
        const float cut_m = (1 - kKeptShare) * eased(over_m - (0.4F + 2.4F * wall[i]) * knobs[i] *
                                                                  math::smoothstep(0.0F, 40.0F, over_m));
        slot_m = params.fjord_depth_m > 0 ? std::max(cut_m - before_m, 0.0F) : 0.0F;
        if (ground.land[i] == 0) return;
        ground.height_m[i] -= cut_m;
        if (!ground.sediment_m.empty()) ground.sediment_m[i] = std::max(ground.sediment_m[i] - cut_m, 0.0F);
    });
    flood_and_drain(ctx, ground, params.fjord_depth_m > 0);
    return result;
}

void deepen_fjords(const Context& ctx, const GlacierGround& ground, const Grid<float>& fjord_depth_m) {
    const float level_m = level_of(ground.sea_level_m);
    parallel_cells(ctx, ground.frame, [&](std::size_t i) {
        if (ground.land[i] != 0) return;
        const float depth_m = level_m - ground.height_m[i];
        ground.height_m[i] -=
            math::smoothstep(0.5F, 3.0F, depth_m) * std::max(fjord_depth_m[i] - depth_m, 0.0F);
    });
}

}  // namespace thalweg
