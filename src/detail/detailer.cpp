#include "detail/detailer.hpp"

#include "core/math.hpp"
#include "detail/creases.hpp"
#include "detail/droplets.hpp"
#include "detail/ground.hpp"
#include "detail/maps.hpp"
#include "detail/roughness.hpp"
#include "detail/spawn_pad.hpp"
#include "detail/strata.hpp"
#include "detail/talus.hpp"
#include "water/water_index.hpp"

namespace thalweg {
namespace {

int erosion_reach(const DetailParams& params, DetailMode mode) {
    return mode == DetailMode::upsampled ? 0 : droplet_reach(params.particle) + talus_reach(params.thermal);
}

/// All that is read in making `window`, if erosion starts from `eroded`.
SampleWindow sheet_area(const Frame& geology, const Frame& frame, const SampleWindow& window,
                        const SampleWindow& eroded) {
    return eroded.grown(crease_reach(geology, frame)).joined(window.grown(sea_distance_reach(frame)));
}

/// The sea floor and the waterline stay where the geology put them.
void keep_shore(const SampleWindow& part, Sheet& sheet) {
    sheet.sweep(part, [h = sheet.height_m.data(), base = sheet.base_m.data(), dry = sheet.dry.data(),
                       sea_m = sheet.sea_level_m](Index i) {
        const float least = base[i] > sea_m ? lesser(base[i], sea_m + 0.5F) : -1e30F;
        const float kept = greater(h[i], least);
        h[i] = dry[i] > 0.0F ? kept : base[i];
    });
}

void level_pad(const SpawnPad& pad, const SampleWindow& part, Sheet& sheet) {
    const auto level_m = static_cast<float>(pad.level_m);
    const double reach_m = pad_reach_m(pad);
    for (int y = part.y; y < part.end_y(); ++y) {
        if (std::abs(sheet.frame.y_m(y) - pad.y_m) >= reach_m) continue;
        for (int x = part.x; x < part.end_x(); ++x) {
            const Index i = sheet.index(x, y);
            const float kept = 1.0F - pad_weight(pad, sheet.frame.x_m(x), sheet.frame.y_m(y)) * sheet.dry[i];
            if (kept >= 1.0F) continue;
            sheet.height_m[i] = level_m + (sheet.height_m[i] - level_m) * kept;
            for (auto* map : {&sheet.wear_m, &sheet.deposit_m, &sheet.visits, &sheet.bare}) (*map)[i] *= kept;
        }
    }
}

void carve_waters(const WaterIndex& waters, const SampleWindow& part, Grid<float>& height_m, Sheet& sheet) {
    if (height_m.width() != part.width || height_m.height() != part.height) {
        height_m = Grid<float>(part.width, part.height);
    }
    const auto row = [&](int y) { return &sheet.height_m[sheet.index(part.x, part.y + y)]; };
    for (int y = 0; y < part.height; ++y) std::copy_n(row(y), part.width, height_m.row(y));
    waters.carve(part.x, part.y, height_m);
    for (int y = 0; y < part.height; ++y) std::copy_n(height_m.row(y), part.width, row(y));
}

}  // namespace

struct DetailScratch::Memory {
    Sheet sheet;
    Grid<float> carved_m;
};

DetailScratch::DetailScratch() : memory_(std::make_unique<Memory>()) {}
DetailScratch::DetailScratch(DetailScratch&&) noexcept = default;
DetailScratch& DetailScratch::operator=(DetailScratch&&) noexcept = default;
DetailScratch::~DetailScratch() = default;

struct Detailer::Plan {
    DetailSource source;
    Frame frame;
    DetailParams params;
    Seed seed;
    DetailMode mode;
    Roughness roughness;
    Strata strata;
    std::optional<WaterIndex> waters;

    /// Leaves `part` exact, having started from a sheet that is exact over the reach of the passes.
    void weather(const SampleWindow& part, Sheet& sheet) const {
        if (mode == DetailMode::full) {
            const SampleWindow all = part.grown(erosion_reach(params, mode));
            sharpen_creases(source.frame, all, sheet);
            roughness.apply(all, sheet);
            strata.apply(all, sheet);
        }
        run_droplets(params.particle, seed["droplets"], part.grown(talus_reach(params.thermal)), sheet);
        shed_talus(params.thermal, part, sheet);
    }

    void measure_water_distance(Sheet& sheet, DetailMaps& maps) const {
        measure_sea_distance(sheet, maps);
        maps.water_distance_m = maps.sea_distance_m;
        const SampleWindow& window = maps.window;
        if (!waters || !any_positive(maps.sea_distance_m.data(), std::ssize(maps.sea_distance_m))) return;
        const Grid<float> inland_m =
            waters->distance_m(window.x, window.y, window.width, window.height, kWaterDistanceCapM);
        vector_for(sheet.simd, 0, std::ssize(maps.water_distance_m),
                   [any = maps.water_distance_m.data(), inland = inland_m.data()](Index i) {
                       any[i] = lesser(any[i], inland[i]);
                   });
    }
};

SampleWindow geology_window(const Frame& geology, const Frame& frame, const DetailParams& params,
                            DetailMode mode, const SampleWindow& window) {
    const SampleWindow eroded = window.grown(kShapeReach + erosion_reach(params, mode));
    const SampleWindow read = patch_window(geology, frame, sheet_area(geology, frame, window, eroded));
    const int y = geology.row(read.y);
    const int rows = geology.row(read.end_y() - 1) + 1 - y;
    if (geology.wraps) return {read.x, y, std::min(read.width, geology.width), rows};
    const int x = geology.column(read.x);
    return {x, y, geology.column(read.end_x() - 1) + 1 - x, rows};
}

Detailer::Detailer(const DetailSource& source, const Frame& frame, const DetailParams& params, Seed seed,
                   DetailMode mode)
    : plan_(std::make_shared<Plan>(
          Plan{.source = source,
               .frame = frame,
               .params = params,
               .seed = seed,
               .mode = mode,
               .roughness = Roughness(params.roughness, source.frame, frame, seed["roughness"]),
               .strata = Strata(params.strata, frame, seed["strata"]),
               .waters = source.waters != nullptr ? std::optional(WaterIndex(*source.waters, frame))
                                                  : std::nullopt})) {}

void Detailer::fill(Simd simd, const SampleWindow& window, DetailScratch& scratch, DetailMaps& maps) const {
    const Plan& plan = *plan_;
    size_maps(window, maps);
    if (window.size() == 0) return;

    // Erosion leaves the sea floor alone, so only the window's land needs it, and its halo.
    const SampleWindow shaped = window.grown(kShapeReach);
    const SampleWindow land = Patch(simd, plan.source, plan.frame, shaped).land_bounds();
    const bool weathered = plan.mode != DetailMode::upsampled && land.size() > 0;
    const SampleWindow eroded =
        weathered ? shaped.joined(land.grown(erosion_reach(plan.params, plan.mode))) : shaped;

    Sheet& sheet = scratch.memory_->sheet;
    sheet.frame = plan.frame;
    sheet.simd = simd;
    sheet.sea_level_m = static_cast<float>(plan.source.sea_level_m);
    sheet.cover(sheet_area(plan.source.frame, plan.frame, window, eroded));

    const Patch patch(simd, plan.source, plan.frame, sheet.area);
    const bool through_samples =
        plan.mode == DetailMode::untouched || plan.frame.cell_m == plan.source.frame.cell_m;
    lay_base(patch, through_samples, sheet.area, sheet);
    describe_ground(patch, plan.source, eroded, sheet);
    for (auto* plane : {&sheet.visits, &sheet.wear_m, &sheet.deposit_m}) sheet.set(shaped, *plane, 0.0F);
    if (weathered) plan.weather(land, sheet);
    if (plan.mode == DetailMode::untouched) sheet.copy(shaped, sheet.base_m, sheet.height_m);
    if (plan.mode == DetailMode::full) {
        keep_shore(shaped, sheet);
        if (plan.source.spawn_pad) level_pad(*plan.source.spawn_pad, shaped, sheet);
        if (plan.waters) carve_waters(*plan.waters, shaped, scratch.memory_->carved_m, sheet);
    }

    derive_shape(sheet, maps);
    const double visits_per_m2 = droplet_density(plan.params.particle) / math::square(plan.frame.cell_m);
    derive_surface(sheet, weathered ? static_cast<float>(visits_per_m2) : 0.0F, maps);
    plan.measure_water_distance(sheet, maps);
    patch.interpolate(patch.read(plan.source.sediment_m, 0.0F), window, maps.sediment_m.data(), window.width);
}

}  // namespace thalweg
