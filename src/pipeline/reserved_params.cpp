#include "pipeline/reserved_params.hpp"

namespace thalweg {
namespace {

void declare(const ParamGroup& group, ThermalParams& params) {
    group.add("coarse_passes", &params.coarse_passes, {"", 0, 1000, "Passes of talus on the geology grid."});
    group.add("fine_passes", &params.fine_passes, {"", 0, 1000, "Passes of talus on the final grid."});
    group.add("talus_deg", &params.talus_deg, {"deg", 5, 89, "The angle at which loose rock rests."});
}

void declare(const ParamGroup& group, CoastParams& params) {
    group.add("shelf_km", &params.shelf_km,
              {"km", 0, 500, "Width of the shelf, off steep and off low coasts."});
    group.add("break_m", &params.break_m,
              {"m", 0, 2000, "Depth of the shelf's edge. \"auto\" takes it from continent.sea_floor_m."});
    group.add("steep_coast_m", &params.steep_coast_m,
              {"m", 1, 9000, "Relief behind a shore at which its shelf is narrowest."});
    group.add("slope_km", &params.slope_km, {"km", 0, 500, "Width of the slope from shelf to deep floor."});
    group.add("surf_reach_m", &params.surf_reach_m,
              {"m", 0, 5000, "How far surf cuts into an exposed shore."});
    group.add("platform_grade", &params.platform_grade, {"", 0, 1, "Slope of the surf-cut platform."});
    group.add("cut_fraction", &params.cut_fraction,
              {"", 0, 1, "Share of the rock above the platform that surf removes."});
    group.add("deposit_reach_m", &params.deposit_reach_m,
              {"m", 0, 20000, "How far from the shore sediment settles."});
    group.add("drift_m", &params.drift_m, {"m", 0, 20000, "How far sediment travels along the shore."});
    group.add("river_m3_per_km2", &params.river_m3_per_km2,
              {"m3/km2", 0, 1e8, "Sediment that a river brings to its mouth, by the area that it drains."});
}

void declare(const ParamGroup& group, ParticleParams& params) {
    group.add("droplets", &params.droplets, {"", 0, 2e9, "Droplets on a map of 7141 samples a side."});
    group.add("lifetime", &params.lifetime, {"", 1, 1000, "Steps that a droplet takes."});
    group.add("scale", &params.scale, {"", 0, 10, "Multiplies all that droplets change."});
    group.add("min_erode_slope", &params.min_erode_slope, {"", 0, 10, "Droplets spare gentler ground."});
    group.add("max_change", &params.max_change, {"", 0, 100, "The most that one step cuts or fills."});
    group.add("inertia", &params.inertia, {"", 0, 1, "How much of its heading a droplet keeps."});
    group.add("capacity", &params.capacity,
              {"", 0, 100, "Load that a droplet carries for its speed and slope."});
    group.add("max_load", &params.max_load, {"", 0, 100, "The most that a droplet carries."});
    group.add("erode_rate", &params.erode_rate, {"", 0, 1, "Share of its spare capacity taken up a step."});
    group.add("deposit_rate", &params.deposit_rate, {"", 0, 1, "Share of its excess load dropped a step."});
    group.add("evaporation", &params.evaporation, {"", 0, 1, "Share of its water lost a step."});
    group.add("gravity", &params.gravity, {"", 0, 100, "How quickly a droplet gathers speed downhill."});
}

void declare(const ParamGroup& group, LayerRule& rule) {
    group.add("weight", &rule.weight, {"", 0, 1000, "Strength against other layers. 0 removes the layer."});
    group.add("height_m", &rule.height_m, {"m", -1e5, 1e5, "Heights at which the layer lies."});
    group.add("slope_deg", &rule.slope_deg, {"deg", 0, 90, "Slopes on which it lies."});
    group.add("curvature", &rule.curvature, {"", -1, 1, "From hollows (-1) to crests (1)."});
    group.add("flow", &rule.flow, {"", 0, 1, "From dry ground to rivers."});
    group.add("wear", &rule.wear, {"", 0, 1, "From untouched to scoured ground."});
    group.add("deposit", &rule.deposit, {"", 0, 1, "From bare to buried ground."});
    group.add("water_distance_m", &rule.water_distance_m, {"m", 0, 1e6, "Distance to a river, lake or sea."});
}

}  // namespace

void declare(const ParamGroup& root, ReservedParams& params) {
    root.add("spawn_pad_m", &params.spawn_pad_m,
             {"m", 0, 1e4, "Radius of level ground for the player's start."});

    const ParamGroup pipeline = root.group("pipeline");
    declare(pipeline.group("thermal"), params.thermal);
    declare(pipeline.group("coast"), params.coast);
    const ParamGroup strata = pipeline.group("strata");
    strata.add("period_m", &params.strata.period_m,
               {"m", 1, 1e4, "Thickness of a hard and a soft bed together."});
    strata.add("contrast", &params.strata.contrast, {"", 0, 1, "How much their hardness differs."});
    const ParamGroup detail = pipeline.group("detail");
    detail.add("octaves", &params.detail.octaves, {"", 0, 12, "Octaves of noise below the geology grid."});
    detail.add("amplitude_m", &params.detail.amplitude_m,
               {"m", 0, 500, "Its height, on flat and on steep ground."});
    declare(pipeline.group("particle"), params.particle);

    for (auto& [name, rule] : params.layers) declare(root.group("layers").group(name), rule);
}

}  // namespace thalweg
