#include "studio/scene.hpp"

#include <algorithm>
#include <cmath>

#include "core/distance.hpp"
#include "core/math.hpp"
#include "core/parallel.hpp"
#include "core/resample.hpp"
#include "pipeline/load_manifest.hpp"
#include "pipeline/load_palette.hpp"
#include "render/mouths.hpp"
#include "render/view.hpp"
#include "stats/terrain.hpp"
#include "store/geojson.hpp"
#include "store/world_files.hpp"

namespace thalweg::studio {
namespace {

constexpr double kMostCells = 24e6;
constexpr double kMostCoarseCells = 1e6;

Frame within(const Frame& frame, double most_cells) {
    const double thinning = std::ceil(std::sqrt(static_cast<double>(frame.size()) / most_cells));
    return thinning <= 1 ? frame : frame.with_cell(frame.cell_m * thinning);
}

Rates rates_of(const Context& ctx, const Geology& geology) {
    Rates rates{within(geology.frame, kMostCoarseCells)};
    const auto coarse = [&](const char* name) {
        const Grid<float>* field = geology.field(name);
        return field ? nearest_samples(ctx, geology.frame, *field, rates.frame) : Grid<float>();
    };
    rates.land = nearest_samples(ctx, geology.frame, geology.land, rates.frame);
    rates.uplift_mm_yr = coarse("uplift");
    rates.erodibility = coarse("erodibility");
    rates.moisture = coarse("moisture");
    if (rates.erodibility.empty() || rates.uplift_mm_yr.empty()) return rates;

    // A painted world has no rates at sea, nor on the land that its coast has gained.
    const Mask known = make_mask(ctx, rates.frame, [&](std::size_t i) { return rates.erodibility[i] > 0; });
    const Grid<std::uint32_t> nearest = distance_transform(ctx, rates.frame, known).nearest;
    for (std::size_t i = 0; i < known.size(); ++i) {
        if (nearest[i] == DistanceField::kNone) continue;
        rates.uplift_mm_yr[i] = rates.uplift_mm_yr[nearest[i]];
        rates.erodibility[i] = rates.erodibility[nearest[i]];
    }
    return rates;
}

}  // namespace

const Patch::Flow& Patch::flow(const Context& ctx) const {
    std::call_once(traced_, [&] {
        const Mask dry = land.empty() ? make_mask(ctx, frame, [&](std::size_t i) { return height_m[i] > 0; })
                                      : land.clone();
        Drainage drainage = trace_drainage(ctx, frame, height_m, dry);
        flow_.mouth = find_mouths(ctx, {frame, 1, frame, frame}, dry, drainage);
        flow_.area_m2 = std::move(drainage.area_m2);
    });
    return flow_;
}

Range<float> Scene::extremes_m() const {
    Range<float> all = patches.front().patch->extremes_m;
    for (const Shown& shown : patches) all.hi = std::max(all.hi, shown.patch->extremes_m.hi);
    return all;
}

Scene scene_of(const Context& ctx, World world) {
    Geology& geology = world.geology;
    const Frame& frame = geology.frame;
    const auto sea_level_m = static_cast<float>(geology.sea_level_m);
    Scene scene{frame, geology.sea_level_m, world.palette};
    scene.rates = std::make_shared<Rates>(rates_of(ctx, geology));
    geology.fields.clear();
    scene.legend = world.manifest.legend;
    if (!geology.classes.empty())
        scene.classes =
            std::make_shared<Placed<std::uint8_t>>(Placed<std::uint8_t>{frame, std::move(geology.classes)});

    Placed<float> depth_m{within(frame, 4 * kMostCoarseCells)};
    depth_m.values = nearest_samples(ctx, frame, geology.height_m, depth_m.frame);
    for (float& value : depth_m.values) value = std::max(sea_level_m - value, 0.0F);
    parallel_cells(ctx, frame, [&](std::size_t i) {
        geology.height_m[i] = geology.land[i] != 0 ? geology.height_m[i] - sea_level_m : 0.0F;
    });

    const auto patch = std::make_shared<Patch>();
    patch->frame = within(frame, kMostCells);
    patch->height_m = resample(ctx, frame, geology.height_m, patch->frame, Interpolation::linear);
    patch->extremes_m = {smallest(ctx, patch->height_m), largest(ctx, patch->height_m)};
    patch->land = nearest_samples(ctx, frame, geology.land, patch->frame);
    patch->depth_m = std::make_shared<Placed<float>>(std::move(depth_m));
    patch->waters = std::move(world.waters);
    scene.patches.push_back({patch});
    return scene;
}

Scene read_scene(const Context& ctx, const std::filesystem::path& world_folder) {
    WorldHeader header = read_world_header(world_folder);
    std::erase_if(header.field_names, [](const std::string& name) {
        return name != "uplift" && name != "erodibility" && name != "moisture";
    });
    World world{load_manifest_file(world_folder / "manifest.json"), read_geology(ctx, world_folder, header)};
    world.palette = palette_of(world.manifest);
    if (world.manifest.runs_coast_stage())
        world.waters = read_waters(world_folder / kRiversFile, world_folder / kLakesFile,
                                   header.geology_frame, header.place);
    return scene_of(ctx, std::move(world));
}

std::optional<float> value_at(const Frame& world, const Frame& frame, const Grid<float>& values, Vec2 at_m) {
    double east_m = at_m.x - frame.origin_x_m;
    if (world.wraps) east_m -= world.period_m() * std::floor(east_m / world.period_m());
    const double column = east_m / frame.cell_m;
    const double row = (at_m.y - frame.origin_y_m) / frame.cell_m;
    if (column < -1 || column > frame.width || row < -1 || row > frame.height) return std::nullopt;
    return sample_linear(frame, values, static_cast<float>(column), static_cast<float>(row));
}

Probe probe_scene(const Scene& scene, double x, double y) {
    const Vec2 at_m{x * scene.world.extent_x_m(), y * scene.world.extent_y_m()};
    const auto read = [&](const Frame& frame, const Grid<float>& values) {
        return value_at(scene.world, frame, values, at_m).value_or(0.0F);
    };
    Probe probe;
    double depth_m = 0;
    for (const auto& [patch, kept] : scene.patches) {
        if (kept && read(kept->frame, kept->values) < 0.5F) continue;
        const float height_m = read(patch->frame, patch->height_m);
        if (patch->whole()) depth_m = read(patch->depth_m->frame, patch->depth_m->values);
        if (height_m == 0 && !patch->whole()) continue;
        const double cell_m = patch->frame.cell_m;
        const auto rise = [&](Vec2 step) {
            const auto at = [&](Vec2 offset) {
                return value_at(scene.world, patch->frame, patch->height_m, at_m + offset).value_or(height_m);
            };
            return (at(step) - at(step * -1.0)) / (2 * cell_m);
        };
        probe = {height_m, slope_deg(math::square(rise({cell_m, 0})) + math::square(rise({0, cell_m})))};
    }
    if (probe.height_m == 0) probe = {-depth_m, 0};
    probe.height_m += scene.sea_level_m;
    return probe;
}

}  // namespace thalweg::studio
