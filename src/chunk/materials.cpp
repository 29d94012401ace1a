#include "chunk/materials.hpp"

#include "chunk/warp.hpp"

namespace thalweg {
namespace {

constexpr std::int32_t id(Material material) {
    return static_cast<std::int32_t>(material);
}

std::uint32_t bed_seed(const ChunkSettings& settings) {
    return static_cast<std::uint32_t>(chunk_seed(settings.seed)["beds"].bits());
}

/// Formations of about 24 m, each mostly of one rock, with thin beds of others. Granite lies under them all.
std::int32_t bed_at(std::uint32_t seed, float level_m) {
    constexpr float kBasementM = -900;
    const auto bed = static_cast<std::uint32_t>(static_cast<std::int32_t>(whole_below(level_m * 0.5F)));
    const std::uint32_t own = scramble(bed + seed);
    const std::uint32_t formation = scramble(((bed + (own & 3U)) >> 4) ^ seed);
    const std::uint32_t dice = (own >> 28) < 4 ? own : formation;
    const auto kind = static_cast<std::int32_t>((((dice >> 8) & 0xffU) * 3) >> 8);
    return pick(level_m < kBasementM, id(Material::granite), id(Material::shale) + kind);
}

/// What grows: moisture is from about -1, desert, to 1, lush.
const std::int32_t* turf(Workbench& bench, const float* height_m) {
    const float* wet = bench.knots(Trait::wetness);
    const float* arid = bench.knots(Trait::aridity);
    const float* hollow = bench.knots(Trait::hollow);
    // Slopes that face south dry out.
    const float* south = bench.knots(Trait::fall_y);
    const float* patches = bench.knot_noise({"turf", 240, 4, 0.62});
    const float* moisture = bench.spread(bench.knots_of([=](Index i) {
        return 0.4F + 0.7F * wet[i] + held(4 * hollow[i], -0.25F, 0.25F) -
               0.25F * held(south[i], -0.5F, 0.5F) - 1.7F * arid[i] + 0.1F * patches[i];
    }));
    const auto snow_line_m = static_cast<float>(bench.settings().snow_line_m - bench.settings().sea_level_m);
    const auto heath_m = static_cast<float>(bench.settings().sea_level_m) + 0.68F * snow_line_m;
    std::int32_t* kinds = bench.plane_of([=, fray = bench.fray()](Index i) {
        const float damp = moisture[i] + 0.03F * fray[i];
        const bool high = height_m[i] + 150 * (0.4F - damp) > heath_m;
        const std::int32_t green = pick(high, id(Material::heath), id(Material::grass));
        const std::int32_t waste = pick(damp < -1.17F, id(Material::gravel),
                                        pick(damp < -0.65F, id(Material::sand), id(Material::clay)));
        return pick(damp > 0.1F, green, pick(damp > -0.45F, id(Material::dry_grass), waste));
    });

    // Nothing grows where the waves reach, as on the banks of a river that crosses a beach.
    constexpr float kSwashM = 20;
    if (Workbench::least(bench.knots(Trait::sea_m)) > 2 * kSwashM) return kinds;
    bench.sweep([=, sea_m = bench.plane(Trait::sea_m), slope = bench.slope(), fray = bench.fray(),
                 level_m = static_cast<float>(bench.settings().sea_level_m)](Index i) {
        const float clear_m =
            greater(sea_m[i], 8 * (height_m[i] - level_m) + 30 * slope[i]) + 1.5F * held(fray[i], -3, 3);
        kinds[i] = pick(clear_m < kSwashM, id(Material::sand), kinds[i]);
    });
    return kinds;
}

/// How far above the snow line each column is, or null if none can be.
const float* above_snow_m(Workbench& bench, const float* height_m) {
    constexpr float kSwayM = 60;
    const auto line_m = static_cast<float>(bench.settings().snow_line_m);
    const float* painted = bench.knots(Trait::snow);
    const auto is_high = [=](float h) { return h > line_m - kSwayM - 20; };
    if (Workbench::most(painted) <= 0 &&
        std::count_if(height_m + bench.first(), height_m + bench.end(), is_high) == 0)
        return nullptr;

    // It lingers in hollows and on slopes that face north.
    const float* hollow = bench.knots(Trait::hollow);
    const float* south = bench.knots(Trait::fall_y);
    const float* drifts = bench.knot_noise({"snow", 90, 3, 0.6});
    const float* sway_m = bench.spread(bench.knots_of(
        [=](Index i) { return held(170 * hollow[i] - 28 * south[i] + 14 * drifts[i], -kSwayM, kSwayM); }));
    return bench.plane_of([=, fray = bench.fray(), paint = bench.plane(Trait::snow)](Index i) {
        const float frayed = held(fray[i], -3, 3);
        return greater(height_m[i] - line_m + sway_m[i] + 4 * frayed, 200 * (paint[i] - 0.5F) + 8 * frayed);
    });
}

/// Copies the chunk's own columns out of a plane.
template <class To, class Value>
void crop(Simd simd, To* out, const Value& value) {
    wide_for(simd, 0, kChunkSide, [=](Index row) {
        loops::plain(0, kChunkSide, [=](Index i) {
            out[row * kChunkSide + i] = static_cast<To>(value((row + kMargin) * kPlaneSide + kMargin + i));
        });
    });
}

}  // namespace

void dress(Workbench& bench, const float* height_m, const float* water_m, const Coat* coats, Chunk& out) {
    const Simd simd = bench.simd();
    const float* lift_m = bench.bed_lift_m();
    const float* fray = bench.fray();
    const std::int32_t* green = turf(bench, height_m);
    const float* snow_m = above_snow_m(bench, height_m);
    if (snow_m == nullptr) snow_m = bench.plane_of([](Index) { return -1.0F; });
    const float* hardness = bench.plane(Trait::hardness);
    const std::uint32_t seed = bed_seed(bench.settings());

    std::int32_t* lift_dm = bench.spare_integers();
    Coat* settled = bench.spare_integers();
    bench.sweep([=](Index i) {
        const float slope = 0.5F * math::hypot(height_m[i + 1] - height_m[i - 1],
                                               height_m[i + kPlaneSide] - height_m[i - kPlaneSide]);
        lift_dm[i] = static_cast<std::int32_t>(held(10 * lift_m[i], -32000, 32000));
        // The hardest rock is a mass of granite, with no beds near the surface.
        const bool massive = hardness[i] + 0.01F * fray[i] > 0.68F;
        const std::int32_t bed = bed_at(seed, height_m[i] + 0.1F * static_cast<float>(lift_dm[i]));
        const std::int32_t rock = pick(massive, id(Material::granite), bed);

        std::int32_t cover = coats[i] & 0xff;
        std::int32_t soil = (coats[i] >> 8) & 0xff;
        std::int32_t soil_dm = coats[i] >> 16;
        const bool wet = water_m[i] > height_m[i];
        const bool torn = slope + 0.08F * fray[i] > 1.15F;
        const std::int32_t bed_of_water =
            pick(water_m[i] - height_m[i] < 0.7F, id(Material::sand), id(Material::mud));
        const std::int32_t plants = pick(wet, bed_of_water, pick(torn, soil, green[i]));
        cover = pick(cover == id(kTurf), pick(green[i] < id(Material::snow), plants, green[i]), cover);
        cover = pick(cover == id(kBedrock), rock, cover);
        soil_dm = pick(soil == id(kBedrock), pick(massive, 255, 0), soil_dm);
        soil = pick(soil == id(kBedrock), rock, soil);
        const float snow_holds_to = pick(wet, -1.0F, lesser(0.02F * snow_m[i] + 0.5F, 1.25F));
        cover = pick(lesser(snow_m[i], snow_holds_to - slope) > 0, id(Material::snow), cover);
        settled[i] = cover | soil << 8 | soil_dm << 16;
    });
    crop(simd, out.cover.data(), [=](Index i) { return settled[i] & 0xff; });
    crop(simd, out.soil.data(), [=](Index i) { return (settled[i] >> 8) & 0xff; });
    crop(simd, out.soil_dm.data(), [=](Index i) { return (settled[i] >> 16) & 0xff; });
    crop(simd, out.bed_lift_dm.data(), [=](Index i) { return lift_dm[i]; });
}

Material material_at(const ChunkSettings& settings, const VoxelColumn& column, float height_m) {
    const float depth_m = column.height_m - height_m;
    if (!(depth_m >= 0)) return height_m <= column.water_m ? Material::water : Material::air;
    if (depth_m <= VoxelColumn::kCoverM) return column.cover;
    if (depth_m <= column.soil_m) return column.soil;
    return static_cast<Material>(bed_at(bed_seed(settings), held(height_m + column.bed_lift_m, -1e6F, 1e6F)));
}

}  // namespace thalweg
