#include "paint/crater_shape.hpp"

#include "core/distance.hpp"
#include "core/filters.hpp"
#include "core/math.hpp"
#include "core/noise.hpp"
#include "core/regions.hpp"
#include "core/resample.hpp"
#include "erosion/flow_tree.hpp"
#include "erosion/stepper.hpp"

namespace thalweg {
namespace {

constexpr double kLeastRadiusCells = 4;
/// The finest cells that the main valleys are cut on.
constexpr double kCellsPerRadius = 48;
/// A lobe counts as no narrower than this share of the widest part.
constexpr float kLeastLobe = 0.4F;

/// The mean of `values` over the nearby cells of `where`.
Grid<float> spread(const Context& ctx, const Frame& frame, const Mask& where, const Grid<float>& values,
                   double sigma_m, float otherwise) {
    const auto blurred = [&](const auto& value) {
        return gaussian_blur(
            ctx, frame,
            make_grid(ctx, frame, [&](int x, int y) { return where(x, y) != 0 ? value(x, y) : 0.0F; }),
            sigma_m);
    };
    const Grid<float> weight = blurred([](int /*x*/, int /*y*/) { return 1.0F; });
    Grid<float> mean = blurred([&](int x, int y) { return values(x, y) - otherwise; });
    const float faint = 0.01F * largest(ctx, weight);
    parallel_cells(ctx, frame, [&](std::size_t i) { mean[i] = otherwise + mean[i] / (weight[i] + faint); });
    return mean;
}

/// Where each cell lies in the crater.
struct Plan {
    /// Of the largest circle that fits the patch.
    float radius_m = 0;
    /// The same nearby, as a share of that, so that a lobe of the patch has a rim and floor too.
    Grid<float> lobe;
    /// 0 at the patch's edge and near 1 in its middle, with no crease where two edges are equally near.
    Grid<float> inward;
};

Grid<float> measure_lobes(const Context& ctx, const Frame& frame, const Mask& patch,
                          const Grid<float>& inside_m, float radius_m) {
    Grid<float> lobe(frame, kLeastLobe);
    for (const float share : {0.5F, 0.62F, 0.76F, 0.92F}) {
        const Mask centres =
            make_mask(ctx, frame, [&](std::size_t i) { return inside_m[i] >= share * radius_m; });
        const Grid<float> off_m = distance_transform(ctx, frame, centres).distance_m;
        parallel_cells(ctx, frame, [&](std::size_t i) {
            if (off_m[i] <= 1.08F * share * radius_m) lobe[i] = share / 0.92F;
        });
    }
    return spread(ctx, frame, patch, lobe, 0.25 * radius_m, 1);
}

Plan draw_plan(const Context& ctx, const Frame& frame, const Mask& patch) {
    const Mask outside = make_mask(ctx, frame, [&](std::size_t i) { return patch[i] == 0; });
    Grid<float> inside_m = distance_transform(ctx, frame, outside).distance_m;
    Plan plan{largest(ctx, inside_m)};
    plan.lobe = measure_lobes(ctx, frame, patch, inside_m, plan.radius_m);
    const Grid<float> rounded_m = gaussian_blur(ctx, frame, inside_m, 0.09 * plan.radius_m);
    plan.inward = gaussian_blur(ctx, frame, inside_m, std::max(frame.cell_m, 0.015 * plan.radius_m));
    parallel_cells(ctx, frame, [&](std::size_t i) {
        const float own_m = plan.lobe[i] * plan.radius_m;
        const float far = math::smoothstep(0.0F, 0.2F * own_m, plan.inward[i]);
        plan.inward[i] = patch[i] != 0 ? math::lerp(plan.inward[i], rounded_m[i], far) / own_m : 0;
    });
    return plan;
}

/// The crater that the patch has room for: a small one is lower, rather than sheer.
Crater fitted(Crater crater, const Plan& plan, float most_inward) {
    constexpr double kSteepestFlank = 0.9;
    constexpr double kSteepestWall = 1.3;
    crater.wall_at = std::clamp(crater.wall_at, 0.1, 0.92 * most_inward);
    crater.rim_at = std::clamp(crater.rim_at, 0.05, crater.wall_at - 0.05);
    const double flank_m = kSteepestFlank * crater.rim_at * plan.radius_m;
    const double wall_m = kSteepestWall * (crater.wall_at - crater.rim_at) * plan.radius_m;
    const double depth_m = std::max(crater.rim_m - crater.floor_m, 0.1);
    const double share = std::min({1.0, flank_m / std::max(crater.rim_m, 0.1), wall_m / depth_m});
    crater.rim_m *= share;
    crater.floor_m = crater.rim_m - share * depth_m;
    return crater;
}

/// The land that a crater stands on.
struct Setting {
    /// The mean along the patch's edge.
    float datum_m = 0;
    /// The nearby edge's, carried smoothly inward.
    Grid<float> base_m;
};

Setting survey_setting(const Context& ctx, const Frame& frame, const Mask& patch, const Grid<float>& height_m,
                       float radius_m) {
    const Mask round = map_windows(ctx, frame, patch, [](Window<std::uint8_t> at) -> std::uint8_t {
        return at(0, 0) == 0 && (at(1, 0) | at(-1, 0) | at(0, 1) | at(0, -1)) != 0 ? 1 : 0;
    });
    double sum_m = 0;
    double cells = 0;
    for (std::size_t i = 0; i < round.size(); ++i) {
        sum_m += round[i] != 0 ? height_m[i] : 0;
        cells += round[i];
    }
    const auto datum_m = static_cast<float>(sum_m / cells);
    return {datum_m, spread(ctx, frame, round, height_m, 0.3 * radius_m, datum_m)};
}

/// From 1 at the crest, where `down` is 0, to 0 at the floor: a scarp, slumped benches and a long foot.
float wall_profile(float down, float benches, float shift) {
    constexpr float kBenches = 2.7F;
    const auto phase = static_cast<double>(kBenches * down + shift);
    const auto stair = static_cast<float>(math::sin(2 * math::kPi * phase) / (2 * math::kPi * kBenches));
    const float left = std::clamp(
        1 - down - benches * stair * math::smoothstep(0.0F, 0.15F, std::min(down, 1 - down)), 0.0F, 1.0F);
    return left * (0.3F + left * (1.0F - 0.3F * left));
}

/// The middle of each part of the patch that lies well inside the rim.
std::vector<std::size_t> find_floors(const Context& ctx, const Frame& frame, const Plan& plan,
                                     const Crater& crater) {
    const double level = math::lerp(crater.rim_at, crater.wall_at, 0.25);
    const Regions found = find_regions(
        ctx, frame, make_mask(ctx, frame, [&](std::size_t i) { return plan.inward[i] > level; }), 1);
    const auto deep = [&](std::size_t i) { return plan.inward[i] * plan.lobe[i]; };
    std::vector<std::size_t> middles(found.regions.size());
    for (const Regions::Run& run : found.runs) {
        for (int x = run.first; x < run.end; ++x) {
            const std::size_t i = plan.inward.index(x, run.y);
            if (deep(i) > deep(middles[run.region])) middles[run.region] = i;
        }
    }
    std::erase_if(middles, [&](std::size_t i) { return plan.inward[i] < crater.wall_at; });
    return middles;
}

void raise(const Context& ctx, const Frame& frame, const Mask& patch, const Plan& plan, const Crater& crater,
           const Mask& middles, Seed seed, Grid<float>& height_m) {
    const auto noise = [&](std::string_view purpose, double radii, int octaves, double gain) {
        return Noise(seed[purpose], {radii * plan.radius_m, octaves, gain, frame.period_m()})
            .grid(ctx, frame);
    };
    const Grid<float> scallops = noise("scallops", 0.8, 4, 0.5);
    const Grid<float> crest = noise("crest", 1.0, 4, 0.6);
    const Grid<float> slumps = noise("slumps", 0.9, 3, 0.4);
    const Grid<float> rubble = noise("rubble", 0.26, 4, 0.6);
    const Grid<float> off_middle_m = distance_transform(ctx, frame, middles).distance_m;
    const Setting setting = survey_setting(ctx, frame, patch, height_m, plan.radius_m);

    const auto rim_at = static_cast<float>(crater.rim_at);
    const auto wall_at = static_cast<float>(crater.wall_at);
    const auto rim_m = static_cast<float>(crater.rim_m);
    const auto depth_m = static_cast<float>(crater.rim_m - crater.floor_m);
    float floor_m = setting.datum_m + rim_m - depth_m;
    if (std::abs(floor_m) < 0.1F) floor_m = 0.1F;  // Dry, rather than half awash.
    const float play = 0.075F * std::min(rim_at, wall_at - rim_at);
    parallel_cells(ctx, frame, [&](std::size_t i) {
        if (patch[i] == 0) return;
        const float inward =
            plan.inward[i] + play * scallops[i] * math::smoothstep(0.0F, rim_at, plan.inward[i]);
        // The crest starts high by what wear will take off it.
        const float top_m = std::max(
            setting.base_m[i] + (rim_m * 1.15F + 0.055F * depth_m * crest[i]) * std::sqrt(plan.lobe[i]),
            floor_m + 0.5F * depth_m);
        float rough = 0;
        if (inward < rim_at) {
            const float up = std::max(inward / rim_at, 0.0F);
            const float ground_m =
                math::lerp(height_m[i], setting.base_m[i], math::smoothstep(0.0F, 0.9F, up));
            height_m[i] = ground_m + (top_m - setting.base_m[i]) * up * up * (1.35F - 0.35F * up);
            rough = math::smoothstep(0.0F, 0.7F, up);
        } else {
            const float down = (inward - rim_at) / (wall_at - rim_at);
            const float wall = wall_profile(
                down, math::smoothstep(-1.4F, 0.6F, crest[i] - scallops[i] * 0.5F), 0.4F * slumps[i]);
            const float apron = math::square(std::clamp((1.6F - down) / 1.6F, 0.0F, 1.0F));
            const float dish = off_middle_m[i] / (off_middle_m[i] + plan.radius_m);
            const float low_m = floor_m + depth_m * 0.03F * dish;
            height_m[i] = math::lerp(low_m, top_m, math::lerp(wall, apron, 0.07F));
            rough = math::smoothstep(1.15F, 0.55F, down) + 0.02F * dish;
        }
        height_m[i] += 0.028F * std::min(depth_m, 0.15F * plan.radius_m) * rough * rubble[i];
        if (inward < rim_at) height_m[i] = std::max(height_m[i], 0.01F);
    });
}

/// Gullies the flanks and walls, and spreads their debris as fans. With m = 1/2, K times the time is a pure
/// number, so craters of every size are worn alike.
void wear(const Context& ctx, const Frame& frame, const Grid<float>& inward, double rim_at, Mask land,
          double radius_m, double amount, Grid<float>& height_m) {
    constexpr int kSteps = 16;
    constexpr double kStepYr = 1000;
    const ForcingGrids forcing{std::move(land), Grid<float>(frame)};
    const Domain domain(ctx, frame, forcing.land);
    {
        // Valleys that the crater dams silt up. Inside it, that would raise a floor.
        Grid<float> filled_m = height_m.clone();
        FlowTree(ctx, domain, height_m).fill(filled_m);
        parallel_cells(ctx, frame, [&](std::size_t i) {
            if (inward[i] < 0.8 * rim_at) height_m[i] = filled_m[i];
        });
    }
    FlowTree(ctx, domain, height_m).breach(height_m);
    // A crest loses height in step with the cell size, so a crater of few cells is worn less.
    const double fine = std::min(radius_m / kCellsPerRadius / frame.cell_m, 1.0);
    const FluvialParams params{.k = fine * amount / (kSteps * kStepYr),
                               .diffusion_m2_yr = 0.035 * math::square(fine * frame.cell_m) / kStepYr,
                               .hillslope_area_m2 = 0,
                               .max_slope_deg = 65,
                               .deposition = 0.3,
                               .grade = 0.01,
                               .gullying = 0};

    Stepper stepper(ctx, domain, forcing, params, kStepYr);
    for (int step = 0; step < kSteps; ++step) stepper.step(height_m);
}

/// A gully is a cell wide at first, so the main valleys are cut on cells that are a set share of the crater.
void cut_valleys(const Context& ctx, const Frame& frame, const Plan& plan, const Crater& crater,
                 Grid<float>& height_m) {
    const Frame coarse = frame.with_cell(std::max(plan.radius_m / kCellsPerRadius, frame.cell_m));
    const Grid<float> inward = resample(ctx, frame, plan.inward, coarse, Interpolation::linear);
    const Grid<float> before_m = resample(ctx, frame, height_m, coarse, Interpolation::linear);
    const double floor_at = math::lerp<double>(crater.wall_at, largest(ctx, inward), 0.5);
    Mask slopes =
        make_mask(ctx, coarse, [&](std::size_t i) { return inward[i] < floor_at && before_m[i] != 0; });
    Grid<float> change_m = before_m.clone();
    wear(ctx, coarse, inward, crater.rim_at, std::move(slopes), plan.radius_m, 0.75, change_m);
    parallel_cells(ctx, coarse, [&](std::size_t i) {
        change_m[i] = (change_m[i] - before_m[i]) *
                      static_cast<float>(math::smoothstep<double>(floor_at, crater.wall_at, inward[i]));
    });
    change_m = resample(ctx, coarse, change_m, frame, Interpolation::cubic);
    parallel_cells(ctx, frame, [&](std::size_t i) {
        // The sea stays as it is, and dry ground stays dry.
        if (height_m[i] > 0) height_m[i] = std::max(height_m[i] + change_m[i], 0.2F * height_m[i]);
    });
}

}  // namespace

std::vector<std::size_t> shape_crater(const Context& ctx, const Frame& frame, const Mask& patch,
                                      const Mask& land, double border_m, const Crater& crater, Seed seed,
                                      Grid<float>& height_m) {
    const Plan plan = draw_plan(ctx, frame, patch);
    if (plan.radius_m < kLeastRadiusCells * frame.cell_m) return {};
    const Crater fit = fitted(crater, plan, largest(ctx, plan.inward));
    std::vector<std::size_t> floors = find_floors(ctx, frame, plan, fit);
    if (floors.empty()) return {};
    Mask middles(frame);
    for (const std::size_t i : floors) middles[i] = 1;
    raise(ctx, frame, patch, plan, fit, middles, seed, height_m);

    const Grid<float> unworn_m = height_m.clone();
    cut_valleys(ctx, frame, plan, fit, height_m);
    for (const std::size_t i : floors) height_m[i] = unworn_m[i];
    Mask slopes = make_mask(ctx, frame, [&](std::size_t i) { return (land[i] | patch[i]) > middles[i]; });
    wear(ctx, frame, plan.inward, fit.rim_at, std::move(slopes), plan.radius_m, 0.28, height_m);

    const Grid<float> outside_m = distance_transform(ctx, frame, patch).distance_m;
    parallel_cells(ctx, frame, [&](std::size_t i) {
        height_m[i] = math::lerp(unworn_m[i], height_m[i],
                                 math::smoothstep(static_cast<float>(border_m), 0.0F, outside_m[i]));
    });
    return floors;
}

}  // namespace thalweg
