#include "globe/globe.hpp"

#include "globe/boundaries.hpp"
#include "globe/landforms.hpp"
#include "globe/waters.hpp"

namespace thalweg {
namespace {

Globe blank_globe(const Context& ctx, const GlobeParams& params) {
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
    return globe;
}

}  // namespace

Globe make_globe(const Context& ctx, Seed seed, const GlobeParams& params) {
    Globe globe = blank_globe(ctx, params);
    const Skeleton skeleton(ctx);
    PlateMap map = drift_plates(skeleton, seed["drift"], params);
    globe.boundaries = settle_boundaries(skeleton, seed["boundaries"], map);
    globe.plates = map.plates;
    // Plates move at the same speeds on a planet of any size.
    const auto stretch = static_cast<float>(params.radius_km / kEarthRadiusKm);
    for (GlobePlate& plate : globe.plates) plate.spin = plate.spin * (1 / stretch);
    const Settings settings = survey_settings(skeleton, seed["settings"], map, globe.boundaries);
    ctx.progress(0.1);
    const RegionField<float> platform = raise_landforms(skeleton, seed["landforms"], params, settings, globe);
    raise_hotspots(skeleton, seed["hotspots"], params, map, globe);
    for (HotspotVolcano& volcano : globe.volcanoes) volcano.radius_km *= stretch;
    ctx.progress(0.7);
    pour_sea(ctx, params.land_share, platform, globe);
    cut_valleys(ctx, params.erosion, globe);
    ctx.progress(1.0);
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
