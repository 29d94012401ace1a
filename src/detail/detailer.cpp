#include "detail/detailer.hpp"

#include "detail/creases.hpp"
#include "detail/droplets.hpp"
#include "detail/ground.hpp"
#include "detail/maps.hpp"
#include "detail/roughness.hpp"
#include "detail/spawn_pad.hpp"
#include "detail/strata.hpp"
#include "detail/talus.hpp"
#include "detail/wave.hpp"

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

void map_moisture(const Patch& patch, const Patch::Values& moisture, DetailMaps& maps) {
    const SampleWindow& window = maps.window;
    maps.moisture.resize(moisture.empty() ? 0 : window.size());
    if (moisture.empty()) return;
    patch.spline(moisture, window, [&](int y) { return &maps.moisture[Index{y - window.y} * window.width]; });
}

/// Brings `shares` up to the window of `maps`. They are 0 at sea.
void map_class_shares(const Patch& patch, const std::vector<Patch::Values>& shares, DetailMaps& maps) {
    const SampleWindow& window = maps.window;
    maps.class_shares.resize(shares.size());
    for (std::size_t group = 0; group < shares.size(); ++group) {
        std::vector<float>& map = maps.class_shares[group];
        map.resize(shares[group].empty() ? 0 : window.size());
        if (map.empty()) continue;
        patch.spline(shares[group], window, [&](int y) { return &map[Index{y - window.y} * window.width]; });
        for (std::size_t i = 0; i < map.size(); ++i) map[i] = maps.sea_distance_m[i] > 0.0F ? map[i] : 0.0F;
    }
}

}  // namespace

struct DetailScratch::Memory {
    Sheet sheet;
    Grid<float> carved_m;
    DetailMaps maps;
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
    ClassRules classes;
    std::optional<WaterIndex> waters;

    /// Leaves `part` exact, having started from a sheet that is exact over the reach of the passes.
    void add_weather(const SampleWindow& part, Sheet& sheet, Wave& wave) const {
        if (mode == DetailMode::full) {
            const int reach = crease_reach(source.frame, frame);
            wave.add(part.grown(erosion_reach(params, mode)), {reach, reach}, [&](const SampleWindow& strip) {
                sharpen_creases(source.frame, strip, sheet);
                roughness.apply(strip, sheet);
                strata.apply(strip, sheet);
            });
        }
        add_droplets(params.particle, seed["droplets"], part.grown(talus_reach(params.thermal)), sheet, wave);
        add_talus(params.thermal, part, sheet, wave);
    }

    /// The last changes to the heights.
    void finish(const SampleWindow& part, Grid<float>& carved_m, Sheet& sheet) const {
        if (mode == DetailMode::untouched) sheet.copy(part, sheet.base_m, sheet.height_m);
        if (mode != DetailMode::full) return;
        keep_shore(part, sheet);
        if (source.spawn_pad) level_pad(*source.spawn_pad, part, sheet);
        if (waters) carve_waters(*waters, part, carved_m, sheet);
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
                            DetailMode mode, const SampleWindow& window, bool with_classes) {
    const SampleWindow eroded = window.grown(kShapeReach + erosion_reach(params, mode));
    const SampleWindow read = patch_window(geology, frame, sheet_area(geology, frame, window, eroded))
                                  .grown(with_classes ? class_reach(geology) : 0);
    const int y = geology.row(read.y);
    const int rows = geology.row(read.end_y() - 1) + 1 - y;
    if (geology.wraps) return {read.x, y, std::min(read.width, geology.width), rows};
    const int x = geology.column(read.x);
    return {x, y, geology.column(read.end_x() - 1) + 1 - x, rows};
}

Detailer::Detailer(const DetailSource& source, const Frame& frame, const DetailParams& params, Seed seed,
                   DetailMode mode, ClassRules classes, std::optional<WaterIndex> waters)
    : plan_(std::make_shared<Plan>(
          Plan{.source = source,
               .frame = frame,
               .params = params,
               .seed = seed,
               .mode = mode,
               .roughness = Roughness(params.roughness, source.frame, frame, seed["roughness"]),
               .strata = Strata(params.strata, frame, seed["strata"]),
               .classes = std::move(classes),
               .waters = !waters && source.waters != nullptr ? WaterIndex(*source.waters, frame)
                                                             : std::move(waters)})) {}

void Detailer::stream(const Context& ctx, const SampleWindow& window, DetailScratch& scratch,
                      const TakeStrip& take) const {
    const Plan& plan = *plan_;
    if (window.size() == 0) return;

    // Erosion leaves the sea floor alone, so only the window's land needs it, and its halo.
    const SampleWindow shaped = window.grown(kShapeReach);
    const SampleWindow land = Patch(ctx.simd, plan.source, plan.frame, shaped).land_bounds();
    const bool has_land = land.size() > 0;
    const bool weathered = has_land && plan.mode != DetailMode::upsampled;
    const SampleWindow eroded = has_land ? land.grown(erosion_reach(plan.params, plan.mode)) : shaped;
    const SampleWindow area = sheet_area(plan.source.frame, plan.frame, window, shaped.joined(eroded));

    const Patch patch(ctx.simd, plan.source, plan.frame, area);
    const BaseGround base(
        patch, plan.mode == DetailMode::untouched || plan.frame.cell_m == plan.source.frame.cell_m);
    const Patch::Values moisture =
        plan.source.moisture ? patch.read(plan.source.moisture, 0) : Patch::Values();
    std::optional<GroundTraits> traits;
    std::vector<Patch::Values> shares(plan.classes.groups.size());
    if (has_land) {
        ClassPatch classes(ctx.simd, plan.source, plan.classes, plan.seed["classes"], patch.window());
        traits.emplace(ctx.simd, patch, plan.source, plan.classes, classes);
        for (std::size_t i = 0; i < shares.size(); ++i) shares[i] = classes.share(plan.classes.groups[i]);
    }

    DetailScratch::Memory& memory = *scratch.memory_;
    Sheet& sheet = memory.sheet;
    sheet.frame = plan.frame;
    sheet.simd = ctx.simd;
    sheet.sea_level_m = static_cast<float>(plan.source.sea_level_m);

    Wave wave(ctx);
    wave.add(area, {}, [&](const SampleWindow& strip) {
        base.lay(strip, sheet);
        if (traits) traits->lay(eroded.rows(strip.y, strip.end_y()), sheet);
        for (auto* plane : {&sheet.visits, &sheet.wear_m, &sheet.deposit_m})
            sheet.set(shaped.rows(strip.y, strip.end_y()), *plane, 0.0F);
    });
    if (weathered) plan.add_weather(land, sheet, wave);
    wave.add(shaped, {}, [&](const SampleWindow& strip) { plan.finish(strip, memory.carved_m, sheet); });

    const int sea_reach = sea_distance_reach(plan.frame);
    const SampleWindow seen = window.grown(sea_reach);
    wave.begin_task();
    wave.add(seen, {.north = 1}, [&](const SampleWindow& strip) { count_rows_from_sea(seen, strip, sheet); });
    wave.add(window, {1 + kShapeReach, 1 + std::max(kShapeReach, sea_reach)}, [&](const SampleWindow& strip) {
        size_maps(window.rows(strip.y - 1, strip.end_y() + 1), memory.maps);
        derive_shape(sheet, memory.maps);
        derive_surface(sheet, weathered ? droplet_density(plan.params.particle) : 0.0, memory.maps);
        plan.measure_water_distance(sheet, memory.maps);
        map_class_shares(patch, shares, memory.maps);
        map_moisture(patch, moisture, memory.maps);
        take(strip, memory.maps);
    });

    sheet.cover(area, wave.rows());
    if (traits) traits->drop_idle_planes(sheet);
    wave.run();
}

}  // namespace thalweg
