#include "chunk/materials.hpp"

#include "chunk/warp.hpp"

namespace thalweg {
namespace {

constexpr std::int32_t id(Material material) {
    return static_cast<std::int32_t>(material);
}

constexpr Coat covered(Coat own, std::int32_t cover) {
    return (own & ~0xff) | cover;
}

/// With `cover` in place of any turf.
Coat sown(Coat own, std::int32_t cover) {
    return pick((own & 0xff) == id(kTurf), covered(own, cover), own);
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

/// From about -1, desert, to 1, lush.
Spread moisture_of(Workbench& bench) {
    const float* wet = bench.knots(Trait::wetness);
    const float* arid = bench.knots(Trait::aridity);
    const float* hollow = bench.knots(Trait::hollow);
    // Slopes that face south dry out.
    const float* south = bench.knots(Trait::fall_y);
    const float* patches = bench.knot_noise({"turf", 240, 4, 0.62});
    return bench.spread(bench.knots_of([=](Index i) {
        return 0.4F + 0.7F * wet[i] + held(4 * hollow[i], -0.25F, 0.25F) -
               0.25F * held(south[i], -0.5F, 0.5F) - 1.7F * arid[i] + 0.1F * patches[i];
    }));
}

/// Nothing grows where the waves reach, as on the banks of a river that crosses a beach.
void wash_turf(Workbench& bench, const float* height_m, Coat* coats) {
    constexpr float kSwashM = 20;
    if (bench.least(bench.knots(Trait::sea_m)) > 2 * kSwashM) return;
    bench.sweep([=, sea_m = bench.spread(Trait::sea_m), slope = bench.slope(), fray = bench.fray(),
                 level_m = static_cast<float>(bench.settings().sea_level_m)](Column i) {
        const float clear_m =
            greater(sea_m[i], 8 * (height_m[i] - level_m) + 30 * slope[i]) + 1.5F * held(fray[i], -3, 3);
        coats[i] = pick(clear_m < kSwashM, sown(coats[i], id(Material::sand)), coats[i]);
    });
}

/// How far above the snow line each column is, or null if none can be.
const float* above_snow_m(Workbench& bench, const float* height_m) {
    constexpr float kSwayM = 60;
    const auto line_m = static_cast<float>(bench.settings().snow_line_m);
    const float* painted = bench.knots(Trait::snow);
    if (bench.most(painted) <= 0 && bench.focus().above(bench.simd(), height_m, line_m - kSwayM - 20).empty())
        return nullptr;

    // It lingers in hollows and on slopes that face north.
    const float* hollow = bench.knots(Trait::hollow);
    const float* south = bench.knots(Trait::fall_y);
    const float* drifts = bench.knot_noise({"snow", 90, 3, 0.6});
    const Spread sway_m = bench.spread(bench.knots_of(
        [=](Index i) { return held(170 * hollow[i] - 28 * south[i] + 14 * drifts[i], -kSwayM, kSwayM); }));
    return bench.plane_of([=, fray = bench.fray(), paint = bench.spread(Trait::snow)](Column i) {
        const float frayed = held(fray[i], -3, 3);
        return greater(height_m[i] - line_m + sway_m[i] + 4 * frayed, 200 * (paint[i] - 0.5F) + 8 * frayed);
    });
}

std::int32_t in_decimetres(float lift_m) {
    return static_cast<std::int32_t>(held(10 * lift_m, -32000, 32000));
}

float slope_at(const float* height_m, Index i) {
    return 0.5F * math::hypot(height_m[i + 1] - height_m[i - 1],
                              height_m[i + kPlaneSide] - height_m[i - kPlaneSide]);
}

/// Gives bare rock the material of the bed that comes to the surface.
void expose_beds(Workbench& bench, const float* height_m, Coat* coats) {
    bench.focus_on(kOwnRows.with(bench.simd(), coats, kBareRock));
    if (bench.focus().empty()) return;
    bench.sweep([=, lift_m = bench.bed_lift_m(), fray = bench.fray(),
                 hardness = bench.spread(Trait::hardness), seed = bed_seed(bench.settings())](Column i) {
        // The hardest rock is a mass of granite, with no beds near the surface.
        const bool massive = hardness[i] + 0.01F * fray[i] > 0.68F;
        const std::int32_t bed =
            bed_at(seed, height_m[i] + 0.1F * static_cast<float>(in_decimetres(lift_m[i])));
        const Coat rock = pick(massive, coat(Material::granite, Material::granite, 25.5F), bed | bed << 8);
        coats[i] = pick(coats[i] == kBareRock, rock, coats[i]);
    });
}

/// Turf follows moisture and height. It gives way under water, and to its own soil where the ground is too
/// steep.
void grow_turf(Workbench& bench, const float* height_m, const float* water_m, Coat* coats) {
    const auto snow_line_m = static_cast<float>(bench.settings().snow_line_m - bench.settings().sea_level_m);
    const auto heath_m = static_cast<float>(bench.settings().sea_level_m) + 0.68F * snow_line_m;
    bench.sweep([=, moisture = moisture_of(bench), fray = bench.fray()](Column i) {
        const float damp = moisture[i] + 0.03F * fray[i];
        const bool high = height_m[i] + 150 * (0.4F - damp) > heath_m;
        const std::int32_t green =
            pick(damp > 0.1F, pick(high, id(Material::heath), id(Material::grass)), id(Material::dry_grass));
        const std::int32_t waste = pick(damp < -1.17F, id(Material::gravel),
                                        pick(damp < -0.65F, id(Material::sand), id(Material::clay)));
        const bool torn = slope_at(height_m, i) + 0.08F * fray[i] > 1.15F;
        const std::int32_t bed_of_water =
            pick(water_m[i] - height_m[i] < 0.7F, id(Material::sand), id(Material::mud));
        const std::int32_t plants =
            pick(water_m[i] > height_m[i], bed_of_water, pick(torn, (coats[i] >> 8) & 0xff, green));
        coats[i] = sown(coats[i], pick(damp > -0.45F, plants, waste));
    });
}

void lay_snow(Workbench& bench, const float* height_m, const float* water_m, Coat* coats) {
    const float* snow_m = above_snow_m(bench, height_m);
    if (snow_m == nullptr) return;
    bench.sweep([=](Column i) {
        const float holds_to = pick(water_m[i] > height_m[i], -1.0F, lesser(0.02F * snow_m[i] + 0.5F, 1.25F));
        const bool lies = lesser(snow_m[i], holds_to - slope_at(height_m, i)) > 0;
        coats[i] = pick(lies, covered(coats[i], id(Material::snow)), coats[i]);
    });
}

}  // namespace

void dress(Workbench& bench, const float* height_m, const float* water_m, Coat* coats, Chunk& out) {
    expose_beds(bench, height_m, coats);
    bench.focus_on(kOwnRows);
    wash_turf(bench, height_m, coats);
    grow_turf(bench, height_m, water_m, coats);
    lay_snow(bench, height_m, water_m, coats);
    crop(bench.simd(), [coats, lift_m = bench.bed_lift_m(), &out](Index from, Index to) {
        out.cover[to] = static_cast<Material>(coats[from] & 0xff);
        out.soil[to] = static_cast<Material>((coats[from] >> 8) & 0xff);
        out.soil_dm[to] = static_cast<std::uint8_t>(coats[from] >> 16);
        out.bed_lift_dm[to] = static_cast<std::int16_t>(in_decimetres(lift_m[from]));
    });
}

Material material_at(const ChunkSettings& settings, const VoxelColumn& column, float height_m) {
    const float depth_m = column.height_m - height_m;
    if (!(depth_m >= 0)) return height_m <= column.water_m ? Material::water : Material::air;
    if (depth_m <= VoxelColumn::kCoverM) return column.cover;
    if (depth_m <= column.soil_m) return column.soil;
    return static_cast<Material>(bed_at(bed_seed(settings), held(height_m + column.bed_lift_m, -1e6F, 1e6F)));
}

}  // namespace thalweg
