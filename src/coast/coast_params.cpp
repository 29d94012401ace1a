#include "coast/coast_params.hpp"

namespace thalweg {

void declare(const ParamGroup& group, CoastParams& params) {
    group.add("shelf_km", &params.shelf_km,
              {"km", 0, 500, "Width of the shelf, off steep and off low coasts."});
    group.add("break_m", &params.break_m,
              {"m", 0, 2000,
               "Depth of the shelf's edge. \"auto\" takes it from continent.sea_floor_m, or from a "
               "painting's legend."});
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

}  // namespace thalweg
