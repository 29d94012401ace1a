#include "water/water_params.hpp"

namespace thalweg {

void declare(const ParamGroup& group, WaterParams& params) {
    group.add("least_river_km2", &params.least_river_km2,
              {"km2", 0.001, 1e6,
               "The area that a stream must drain to count as a river. \"auto\" is 500 cells of the "
               "geology grid or 0.2 % of the land, whichever is less, but at least 0.15."});
    group.add("runoff_mm_yr", &params.runoff_mm_yr,
              {"mm/yr", 1, 20000, "Rain that reaches the rivers. It sets their discharge, width and depth."});
    group.add("lakes", &params.lakes,
              {"", 0, 10,
               "Scales the number of lakes; 0 for none. On an elevation file, more admits smaller ones."});
}

}  // namespace thalweg
