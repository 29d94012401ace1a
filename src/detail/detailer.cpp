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

/// The rows at a time that keep the first passes' planes in the cache, and those that make good strips of
/// maps.
constexpr int kGroundRows = 4;
constexpr int kMapRows = 32;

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
    sheet.sweep_land(part, [h = sheet.height_m.data(), base = sheet.base_m.data(), dry = sheet.dry.data(),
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

Detailer::LaidWaters lay_waters(const DetailSource& source, const Frame& frame) {
    if (source.waters == nullptr) return {};
    return [index = WaterIndex(*source.waters, frame)]() -> const WaterIndex& { return index; };
}

/// A map that comes straight from the geology, if it has any values.
class SmoothMap {
public:
    SmoothMap(const Patch& patch, Patch::Values values, const SampleWindow& window) {
        if (!values.empty()) upsampler_.emplace(patch, std::move(values), window);
    }

    void fill(const SampleWindow& window, std::vector<float>& map) {
        map.resize(upsampler_ ? window.size() : 0);
        if (upsampler_)
            upsampler_->rows(window, [&](int y) { return &map[Index{y - window.y} * window.width]; });
    }

private:
    std::optional<Upsampler<Spline>> upsampler_;
};

/// They are 0 at sea.
void map_class_shares(Simd simd, std::vector<SmoothMap>& shares, DetailMaps& maps) {
    maps.class_shares.resize(shares.size());
    for (std::size_t group = 0; group < shares.size(); ++group) {
        std::vector<float>& map = maps.class_shares[group];
        shares[group].fill(maps.window, map);
        wide_for(simd, 0, std::ssize(map),
                 [share = map.data(), inland_m = maps.sea_distance_m.data()](Index i) {
                     const float on_land = share[i];
                     share[i] = inland_m[i] > 0.0F ? on_land : 0.0F;
                 });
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
    /// Empty if there are none.
    LaidWaters waters;

    /// Leaves `part` exact, having started from a sheet that is exact over the reach of the passes.
    void add_weather(const SampleWindow& part, Sheet& sheet, Wave& wave) const {
        if (mode == DetailMode::full) {
            const int reach = crease_reach(source.frame, frame);
            const SampleWindow ground = part.grown(erosion_reach(params, mode));
            wave.add("creases", ground, {reach, reach},
                     [&](const SampleWindow& strip) { sharpen_creases(source.frame, strip, sheet); });
            wave.add("noise", ground, {}, [&](const SampleWindow& strip) { roughness.apply(strip, sheet); });
            wave.add("strata", ground, {}, [&](const SampleWindow& strip) { strata.apply(strip, sheet); });
        }
        add_droplets(params.particle, seed["droplets"], part.grown(talus_reach(params.thermal)), sheet, wave);
        add_talus(params.thermal, part, sheet, wave);
    }

    /// The last changes to the heights.
    void finish(const SampleWindow& part, Grid<float>& carved_m, Sheet& sheet) const {
        if (mode == DetailMode::untouched) sheet.copy_land(part, sheet.base_m, sheet.height_m);
        if (mode != DetailMode::full) return;
        keep_shore(part, sheet);
        if (source.spawn_pad) level_pad(*source.spawn_pad, part, sheet);
        if (waters) carve_waters(waters(), part, carved_m, sheet);
    }

    void measure_water_distance(Sheet& sheet, DetailMaps& maps) const {
        measure_sea_distance(sheet, maps);
        maps.water_distance_m = maps.sea_distance_m;
        const SampleWindow& window = maps.window;
        if (!waters || !any_positive(maps.sea_distance_m.data(), std::ssize(maps.sea_distance_m))) return;
        const Grid<float> inland_m =
            waters().distance_m(window.x, window.y, window.width, window.height, kWaterDistanceCapM);
        wide_for(sheet.simd, 0, std::ssize(maps.water_distance_m),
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
                   DetailMode mode, ClassRules classes, LaidWaters waters)
    : plan_(std::make_shared<Plan>(
          Plan{.source = source,
               .frame = frame,
               .params = params,
               .seed = seed,
               .mode = mode,
               .roughness = Roughness(params.roughness, source.frame, frame, seed["roughness"]),
               .strata = Strata(params.strata, frame, seed["strata"]),
               .classes = std::move(classes),
               .waters = waters ? std::move(waters) : lay_waters(source, frame)})) {}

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
    BaseGround base(patch, area,
                    plan.mode == DetailMode::untouched || plan.frame.cell_m == plan.source.frame.cell_m);
    SmoothMap moisture(patch, plan.source.moisture ? patch.read(plan.source.moisture, 0) : Patch::Values(),
                       window);
    std::optional<GroundTraits> traits;
    std::vector<SmoothMap> shares(plan.classes.groups.size(), SmoothMap(patch, {}, window));
    if (has_land) {
        ClassPatch classes(ctx.simd, plan.source, plan.classes, plan.seed["classes"], patch.window());
        traits.emplace(patch, eroded, plan.source, plan.classes, classes);
        for (std::size_t i = 0; i < shares.size(); ++i)
            shares[i] = SmoothMap(patch, classes.share(plan.classes.groups[i]), window);
    }

    DetailScratch::Memory& memory = *scratch.memory_;
    Sheet& sheet = memory.sheet;
    sheet.frame = plan.frame;
    sheet.area = area;
    sheet.simd = ctx.simd;
    sheet.sea_level_m = static_cast<float>(plan.source.sea_level_m);
    sheet.land = patch.land_runs();

    Wave wave(ctx);
    wave.begin_stage(kGroundRows);
    wave.add("upsampling", area, {}, [&](const SampleWindow& strip) {
        base.lay(strip, sheet);
        if (traits) traits->lay(eroded.rows(strip.y, strip.end_y()), sheet);
    });
    if (weathered) {
        plan.add_weather(land, sheet, wave);
    } else {
        add_no_droplets(land, sheet, wave);
    }
    wave.begin_stage(kMapRows);
    wave.add("shore and water", shaped, {},
             [&](const SampleWindow& strip) { plan.finish(strip, memory.carved_m, sheet); });

    const int sea_reach = sea_distance_reach(plan.frame);
    const SampleWindow seen = window.grown(sea_reach);
    wave.begin_stage(kMapRows);
    wave.add("rows from the sea", seen, {.north = 1},
             [&](const SampleWindow& strip) { count_rows_from_sea(seen, strip, sheet); });
    wave.add("maps", window, {1 + kShapeReach, 1 + std::max(kShapeReach, sea_reach)},
             [&](const SampleWindow& strip) {
                 size_maps(window.rows(strip.y - 1, strip.end_y() + 1), memory.maps);
                 derive_shape(sheet, memory.maps);
                 derive_surface(sheet, weathered ? droplet_density(plan.params.particle) : 0.0, memory.maps);
                 plan.measure_water_distance(sheet, memory.maps);
                 map_class_shares(ctx.simd, shares, memory.maps);
                 moisture.fill(memory.maps.window, memory.maps.moisture);
                 take(strip, memory.maps);
             });

    sheet.hold(wave.rows());
    if (traits) traits->announce(sheet);
    wave.run();
}

}  // namespace thalweg
