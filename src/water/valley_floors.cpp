#include "water/valley_floors.hpp"

#include "core/array_math.hpp"
#include "core/filters.hpp"
#include "core/math.hpp"
#include "core/noise.hpp"
#include "erosion/flow_tree.hpp"
#include "water/relax.hpp"

namespace thalweg {
namespace {

/// Thinner than this is bare rock.
constexpr float kTraceM = 0.05F;

/// Each cell's catchment in km2, to the power `exponent`.
Grid<float> catchment_power(const Context& ctx, const Frame& frame, const Grid<std::uint32_t>& cells,
                            float exponent) {
    const auto cell_km2 = static_cast<float>(frame.cell_m * frame.cell_m * 1e-6);
    Grid<float> size(frame);
    parallel_rows(ctx, frame.height, [&](int y) {
        const std::span<float> row(size.row(y), frame.width);
        for (int x = 0; x < frame.width; ++x) row[x] = static_cast<float>(cells(x, y)) * cell_km2;
        pow_each(ctx.simd, row, exponent);
    });
    return size;
}

/// The mean slope of each cell's catchment, which decides how much its river carries.
Grid<float> catchment_steepness(const Context& ctx, const FlowTree& tree, const Grid<std::uint32_t>& cells,
                                const Grid<float>& top_m) {
    const Frame& frame = tree.domain().frame();
    // Summed in hundredths, to be exact.
    Grid<std::uint64_t> sums = make_grid(ctx, frame, [](int /*x*/, int /*y*/) { return std::uint64_t{0}; });
    tree.downstream(
        [&](std::uint32_t cell, std::uint32_t below) {
            const float length_m = step_length(tree.direction(cell)) * static_cast<float>(frame.cell_m);
            const float slope = (top_m[cell] - top_m[below]) / length_m;
            sums[below] += sums[cell] += static_cast<std::uint64_t>(100 * std::clamp(slope, 0.0F, 1.0F));
        },
        top_m, sums);
    return make_grid(ctx, frame, [&](int x, int y) {
        return static_cast<float>(sums(x, y)) / (100 * static_cast<float>(std::max(cells(x, y), 1U)));
    });
}

/// The relief round each place against `AlluviumParams::relief_m`; great everywhere without one.
Grid<float> stature_of(const Context& ctx, const Frame& frame, const Grid<float>& rock_m, double relief_m) {
    if (relief_m <= 0) return {frame, 1e3F};
    const int radius = std::max(1, static_cast<int>(500 / frame.cell_m));
    Grid<float> stature = sliding_max(ctx, frame, rock_m, radius);
    const Grid<float> lowest_m = sliding_min(ctx, frame, rock_m, radius);
    parallel_cells(ctx, frame, [&](std::size_t i) {
        stature[i] = (stature[i] - lowest_m[i]) / static_cast<float>(relief_m);
    });
    return gaussian_blur(ctx, frame, stature, 400);
}

/// From the sea up, raises each river's bed by about `depth_m` if it drains a few km2 of steep ground, where
/// it is gentle enough to drop its load, and carries the new level across its valley.
void aggrade(const Context& ctx, const Domain& domain, float depth_m, const Grid<float>& stature,
             Grid<float>& top_m) {
    const Frame& frame = domain.frame();
    const auto cell_m = static_cast<float>(frame.cell_m);
    const FlowTree tree(ctx, domain, top_m);
    const Grid<std::uint32_t> cells = tree.cells_drained();
    const Grid<float> sizes = catchment_power(ctx, frame, cells, 0.4F);

    const Grid<float> loads = catchment_steepness(ctx, tree, cells, top_m);

    tree.upstream(
        [&](std::uint32_t cell, std::uint32_t below) {
            const float length_m = step_length(tree.direction(cell)) * cell_m;
            const float size = sizes[cell];
            const float scale = std::min(stature[cell], 1.0F);
            const float load = std::min(loads[cell], 0.4F * stature[cell]);
            const float wanted_m = top_m[cell] + depth_m * std::min(scale, 0.05F * scale + 3 * load) *
                                                     std::clamp(size - 0.45F, 0.0F, 1.2F);
            const float steepest = std::min(0.006F * scale + 0.15F * load / std::max(size, 0.4F), 0.15F);
            const float most_m = std::max(top_m[below], 0.0F) + length_m * steepest;
            const float graded_m = std::min(
                top_m[below] +
                    length_m * std::min(0.006F * scale + 0.04F * load / std::max(size, 0.7F), steepest),
                top_m[cell] + 1.2F * depth_m * scale);
            const float least_m = std::max(graded_m, top_m[below] + length_m * (0.001F * scale));
            top_m[cell] = std::max({top_m[cell], least_m, std::min(wanted_m, most_m)});
        },
        top_m, sizes, loads, stature);
}

/// Heaps a cone of gravel wherever a steep valley opens onto the sediment.
void build_fans(const Context& ctx, const Domain& domain, const Grid<float>& rock_m, float depth_m,
                Grid<float>& top_m) {
    const Frame& frame = domain.frame();
    const auto cell_m = static_cast<float>(frame.cell_m);
    const Grid<float> buried = make_grid(
        ctx, frame, [&](int x, int y) { return top_m(x, y) > rock_m(x, y) + kTraceM ? 1.0F : 0.0F; });
    const Grid<float> openness = gaussian_blur(ctx, frame, buried, 110);
    const FlowTree tree(ctx, domain, top_m);
    const Grid<std::uint32_t> cells = tree.cells_drained();
    const Grid<float> sizes = catchment_power(ctx, frame, cells, 0.4F);
    const Grid<float> loads = catchment_steepness(ctx, tree, cells, top_m);

    constexpr float kOpen = 0.4F;
    Grid<float> fans_m = top_m.clone();
    for (std::uint32_t apex = 0; apex < frame.size(); ++apex) {
        if (sizes[apex] < 0.4F || openness[apex] >= kOpen || openness[tree.receiver(apex)] < kOpen) continue;
        const float radius_m = 800 * std::min(sizes[apex], 1.0F);
        const auto reach = static_cast<int>(radius_m / cell_m);
        std::uint32_t toe = apex;
        float room = 0;
        for (int i = 0; i < reach; ++i) {
            toe = tree.receiver(toe);
            room += openness[toe] / static_cast<float>(reach);
        }
        // A large river carries its gravel on, a gentle catchment has little to give, and a narrow valley
        // has no room for it.
        const float supply = math::smoothstep(0.15F, 0.35F, loads[apex]) *
                             math::smoothstep(2.2F, 1.2F, sizes[apex]) * math::smoothstep(0.6F, 0.85F, room);
        const float lift_m = std::min({0.045F * radius_m, 0.6F * depth_m, 0.6F * top_m[apex]}) * supply;
        if (lift_m < 1) continue;
        const auto apex_x = static_cast<int>(apex % frame.width);
        const auto apex_y = static_cast<int>(apex / frame.width);
        for (int y = frame.row(apex_y - reach); y <= frame.row(apex_y + reach); ++y) {
            for (int x = apex_x - reach; x <= apex_x + reach; ++x) {
                const std::size_t cell = top_m.index(frame.column(x), y);
                const float away =
                    math::hypot(static_cast<float>(x - apex_x), static_cast<float>(y - apex_y)) * cell_m /
                    radius_m;
                const float cone_m =
                    math::lerp(top_m[apex] + lift_m, top_m[toe], away * (1.2F - 0.2F * away));
                // The bound keeps it from standing as a wall over lower ground, or in the sea.
                const float most_m = top_m[cell] + std::min(2 * lift_m * (1 - away), top_m[cell]);
                fans_m[cell] = std::max(fans_m[cell], std::min(cone_m, most_m));
            }
        }
    }
    top_m = std::move(fans_m);
}

/// How far streams have cut back into the sediment: shallow branching valleys, and gaps through whatever dams
/// a fan has thrown across a river.
Grid<float> dissection_m(const Context& ctx, const Frame& frame, const Grid<float>& rock_m, float least_slope,
                         Seed seed, const Grid<float>& top_m) {
    const auto cell_m = static_cast<float>(frame.cell_m);
    const Domain domain(ctx, frame, make_mask(ctx, frame, [&](std::size_t i) { return top_m[i] > 0; }));
    // A smooth floor would send streams straight down it, side by side. The hollows of this noise form a web.
    Grid<float> ground_m = Noise(seed, {900, 4, 0.55, frame.period_m()}).grid(ctx, frame);
    parallel_cells(ctx, frame, [&](std::size_t i) {
        const float loose_m = std::clamp(0.5F * std::min(top_m[i] - rock_m[i], top_m[i]), 0.0F, 3.0F);
        ground_m[i] = top_m[i] + loose_m * (std::abs(ground_m[i]) - 0.8F);
    });
    const FlowTree tree(ctx, domain, ground_m);
    const Grid<float> sizes = catchment_power(ctx, frame, tree.cells_drained(), 0.25F);
    parallel_cells(ctx, frame, [&](std::size_t i) {
        const float deepest_m = std::max(0.0F, std::min(top_m[i] - rock_m[i], 0.25F * top_m[i]));
        ground_m[i] = math::lerp(top_m[i], ground_m[i], 0.2F) -
                      std::min(5.0F * std::clamp(sizes[i] - 0.45F, 0.0F, 1.0F), deepest_m);
    });
    tree.breach(ground_m, least_slope);

    Grid<float> cut_m = make_grid(
        ctx, frame, [&](int x, int y) { return top_m(x, y) - std::max(ground_m(x, y), rock_m(x, y)); });
    const float bank_m = 0.06F * cell_m;
    for (int ring = 0; ring < static_cast<int>(100 / cell_m); ++ring) {
        // The first ring is nearly level, as a floodplain; beyond it the banks steepen with their height.
        const float rise_m = ring == 0 ? 0.3F * bank_m : bank_m;
        const float steepening = ring == 0 ? 0.0F : 0.2F;
        cut_m = map_windows(ctx, frame, cut_m, [=](Window<float> around) {
            const float axis =
                std::max(std::max(around(-1, 0), around(1, 0)), std::max(around(0, -1), around(0, 1)));
            const float diagonal =
                std::max(std::max(around(-1, -1), around(1, 1)), std::max(around(1, -1), around(-1, 1)));
            return std::max(around(0, 0),
                            std::max(axis - (rise_m + steepening * axis),
                                     diagonal - step_length(1) * (rise_m + steepening * diagonal)));
        });
    }
    // Old bends have scalloped the banks.
    const Grid<float> scars = Noise(seed["scars"], {320, 2, 0.5, frame.period_m()}).grid(ctx, frame);
    cut_m = gaussian_blur(ctx, frame, cut_m, 16);
    parallel_cells(ctx, frame, [&](std::size_t i) {
        cut_m[i] = std::clamp(cut_m[i] * (1 + 0.2F * scars[i]), 0.0F, 0.6F * std::max(top_m[i], 0.0F));
    });
    return cut_m;
}

/// Carries the surface two cells on under the rock, and lets it dive away beyond that.
void extend(const Context& ctx, const Frame& frame, const Grid<float>& rock_m, Mask buried,
            Grid<float>& top_m) {
    for (int ring = 0; ring < 2; ++ring) {
        Mask reached(frame);
        top_m = make_grid(ctx, frame, [&](int x, int y) {
            reached(x, y) = 1;
            if (buried(x, y) != 0) return top_m(x, y);
            float sum_m = 0;
            float weight = 0;
            float lowest_m = rock_m(x, y);
            for (int d = 0; d < 8; ++d) {
                const std::size_t cell = top_m.index(frame.column(x + kStepX[d]), frame.row(y + kStepY[d]));
                const auto share = static_cast<float>(buried[cell] * (2 - d % 2));
                sum_m += share * top_m[cell];
                weight += share;
                lowest_m = std::min(lowest_m, rock_m[cell]);
            }
            if (weight > 0) return std::min(sum_m / weight, rock_m(x, y));
            reached(x, y) = 0;
            return 2 * lowest_m - rock_m(x, y) - 0.5F;
        });
        buried = std::move(reached);
    }
}

}  // namespace

ValleyFloors valley_floors(const Context& ctx, const Frame& frame, const Grid<float>& rock_m,
                           const Mask& land, const AlluviumParams& params, Seed seed) {
    const double depth_m = params.depth_m;
    const Grid<float> stature = stature_of(ctx, frame, rock_m, params.relief_m);
    const Domain domain(ctx, frame, land);
    Grid<float> top_m = rock_m.clone();
    // A river that has raised its bed leaves it for lower ground. Routing afresh each round spreads the
    // sediment into plains and fans, where one round would leave each river on an embankment.
    constexpr int kRounds = 5;
    for (int round = 0; round < kRounds; ++round) {
        aggrade(ctx, domain, static_cast<float>(depth_m / kRounds), stature, top_m);
        relax_sediment(ctx, domain, rock_m, 70, top_m);
    }
    build_fans(ctx, domain, rock_m, static_cast<float>(depth_m), top_m);
    // Fills in behind the fans.
    aggrade(ctx, domain, static_cast<float>(0.05 * depth_m), stature, top_m);
    relax_sediment(ctx, domain, rock_m, 35, top_m);
    Mask buried = make_mask(ctx, frame, [&](std::size_t i) { return top_m[i] > rock_m[i] + kTraceM; });
    Grid<float> cut_m = dissection_m(ctx, frame, rock_m, params.least_slope(), seed, top_m);
    extend(ctx, frame, rock_m, std::move(buried), top_m);
    return {std::move(top_m), std::move(cut_m)};
}

float terraced(float cut_m) {
    return 0.6F * cut_m + 1.6F * (math::smoothstep(2.2F, 3.4F, cut_m) + math::smoothstep(6.0F, 7.2F, cut_m));
}

}  // namespace thalweg
