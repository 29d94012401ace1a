#include "globe/globe.hpp"

#include "globe/sphere_noise.hpp"

namespace thalweg {

// Noise alone, until the tectonics are in.
Globe make_globe(const Context& ctx, Seed seed, const GlobeParams& params) {
    Globe globe{.mesh = SphereMesh(ctx, params.regions), .radius_km = params.radius_km};
    GlobeContributions& parts = globe.parts;
    for (auto* field :
         {&globe.elevation_m, &globe.stress, &globe.activity, &globe.uplift_mm_yr, &globe.age_myr,
          &globe.drainage_km2, &parts.crust_m, &parts.sea_floor_m, &parts.ranges_m, &parts.plateaus_m,
          &parts.forelands_m, &parts.old_ranges_m, &parts.rifts_m, &parts.trenches_m, &parts.arcs_m,
          &parts.back_arcs_m, &parts.hotspots_m, &parts.rivers_m})
        *field = RegionField<float>(params.regions);
    for (auto* field : {&globe.plate, &globe.crust, &globe.boundary})
        *field = RegionField<std::uint8_t>(params.regions);
    globe.receiver = RegionField<int>(params.regions);
    globe.plates.resize(1);
    SphereNoise(seed, {12000, 100}).at(ctx.simd, globe.mesh.centres(), globe.elevation_m.data());
    for (int i = 0; i < params.regions; ++i) {
        const float above = globe.elevation_m[i] - 0.6F;
        globe.elevation_m[i] = above > 0 ? 900 * above * above : std::max(-5000.0F, 6000 * above);
        globe.receiver[i] = i;
    }
    return globe;
}

std::vector<NamedField> named_fields(const Globe& globe) {
    const GlobeContributions& parts = globe.parts;
    return {{"stress", "", globe.stress},
            {"activity", "", globe.activity},
            {"uplift", "mm/yr", globe.uplift_mm_yr},
            {"age", "Myr", globe.age_myr},
            {"drainage", "km2", globe.drainage_km2},
            {"crust_height", "m", parts.crust_m},
            {"sea_floor", "m", parts.sea_floor_m},
            {"ranges", "m", parts.ranges_m},
            {"plateaus", "m", parts.plateaus_m},
            {"forelands", "m", parts.forelands_m},
            {"old_ranges", "m", parts.old_ranges_m},
            {"rifts", "m", parts.rifts_m},
            {"trenches", "m", parts.trenches_m},
            {"arcs", "m", parts.arcs_m},
            {"back_arcs", "m", parts.back_arcs_m},
            {"hotspots", "m", parts.hotspots_m},
            {"rivers", "m", parts.rivers_m}};
}

}  // namespace thalweg
