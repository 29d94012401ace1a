#include "detail/detail_params.hpp"

namespace thalweg {
namespace {

void declare(const ParamGroup& group, ThermalParams& params) {
    group.add("coarse_passes", &params.coarse_passes, {"", 0, 1000, "Passes of talus on the geology grid."});
    group.add("fine_passes", &params.fine_passes, {"", 0, 200, "Passes of talus on the final grid."});
    group.add("talus_deg", &params.talus_deg, {"deg", 5, 89, "The angle at which loose rock rests."});
}

void declare(const ParamGroup& group, StrataParams& params) {
    group.add("period_m", &params.period_m, {"m", 1, 1e4, "Thickness of a hard and a soft bed together."});
    group.add("contrast", &params.contrast,
              {"", 0, 1, "How much their hardness differs. Near 1 they make unbroken cliffs and benches."});
    group.add("dip_deg", &params.dip_deg, {"deg", 0, 60, "Tilt of the beds. At 0 they lie flat, unfolded."});
}

void declare(const ParamGroup& group, RoughnessParams& params) {
    group.add("octaves", &params.octaves, {"", 0, 12, "Octaves of noise below the geology grid."});
    group.add("amplitude_m", &params.amplitude_m,
              {"m", 0, 500, "Its height from trough to crest, on gentle hillsides and on steep rock."});
}

void declare(const ParamGroup& group, ParticleParams& params) {
    group.add("droplets", &params.droplets,
              {"", 0, 2e9, "Droplets on a map of 7141 samples a side. Other sizes keep that density."});
    group.add("lifetime", &params.lifetime, {"", 1, 200, "Steps that a droplet takes."});
    group.add("rounds", &params.rounds,
              {"", 1, 16, "Batches of droplets. Each follows the channels that the last one cut."});
    group.add("scale", &params.scale, {"", 0, 10, "Multiplies all that droplets change."});
    group.add("min_erode_slope", &params.min_erode_slope, {"", 0, 10, "Droplets spare gentler ground."});
    group.add("max_change", &params.max_change, {"cells", 0, 100, "The most that one step cuts or fills."});
    group.add("inertia", &params.inertia, {"", 0, 1, "How much of its heading a droplet keeps."});
    group.add("capacity", &params.capacity,
              {"", 0, 100, "Load that a droplet carries for its speed and slope."});
    group.add("max_load", &params.max_load, {"cells", 0, 100, "The most that a droplet carries."});
    group.add("erode_rate", &params.erode_rate, {"", 0, 1, "Share of its spare capacity taken up a step."});
    group.add("deposit_rate", &params.deposit_rate, {"", 0, 1, "Share of its excess load dropped a step."});
    group.add("evaporation", &params.evaporation, {"", 0, 1, "Share of its water lost a step."});
    group.add("gravity", &params.gravity, {"", 0, 100, "How quickly a droplet gathers speed downhill."});
}

}  // namespace

void declare(const ParamGroup& root, DetailParams& params) {
    root.add("spawn_pad_m", &params.spawn_pad_m,
             {"m", 0, 1e4, "Radius of level ground for the player's start. 0 makes none."});
    const ParamGroup pipeline = root.group("pipeline");
    declare(pipeline.group("thermal"), params.thermal);
    declare(pipeline.group("strata"), params.strata);
    declare(pipeline.group("detail"), params.roughness);
    declare(pipeline.group("particle"), params.particle);
}

}  // namespace thalweg
