#include "erosion/fluvial_params.hpp"

namespace thalweg {

void declare(const ParamGroup& group, FluvialParams& params) {
    group.add("k", &params.k,
              {"m^(1-2m)/yr", 1e-9, 1e-1, "Erodibility. Higher makes lower, gentler ground."});
    group.add("m", &params.m, {"", 0.1, 2, "Exponent of drainage area. Rivers' concavity is m/n."});
    group.add("n", &params.n, {"", 0.5, 4, "Exponent of slope. 1 solves fastest."});
    group.add("dt_yr", &params.dt_yr, {"yr", 1, 1e6, "Length of a time step."});
    group.add("steps", &params.steps,
              {"", 0, 1e6, "Time steps. On more than one level, steps x dt_yr is the landscape's age."});
    group.add("diffusion_m2_yr", &params.diffusion_m2_yr,
              {"m2/yr", 0, 10, "Soil creep, which rounds ridges."});
    group.add("receivers", &params.receivers,
              {"", 1, 2, "Neighbours that a cell drains to. 1 is faster, and draws valleys along the grid."});
    group.add("hillslope_area_m2", &params.hillslope_area_m2,
              {"m2", 0, 1e7, "Added to drainage area. Higher makes ridges gentler and valleys fewer."});
    group.add("max_slope_deg", &params.max_slope_deg,
              {"deg", 5, 90, "Landslides keep hillslopes under this angle. 90 turns them off."});
    group.add("deposition", &params.deposition,
              {"", 0, 1, "How readily rivers drop their load. 0 carries it all to the sea."});
    group.add(
        "grade", &params.grade,
        {"", 0, 0.2,
         "The slope that a small river needs to move its gravel. It tilts plains and raises the interior."});
    group.add("gullying", &params.gullying,
              {"", 0, 3, "How sharply the finer levels cut gullies into hillslopes. 0 leaves them smooth."});
    group.add("levels", &params.levels,
              {"", 0, 16,
               "The most grids to solve on, coarse to fine. 0 takes as many as fit; 1 is the classic solve "
               "of steps x dt_yr on the geology grid."});
    group.add("peak_m", &params.peak_m,
              {"m", 0, 9000,
               "Scales uplift until the summit stands this high. \"auto\" takes the height that the plates' "
               "rates sustain against k. 0 leaves uplift as it is."});
    group.add("hypsometry", &params.hypsometry,
              {"", 0, 1,
               "With a peak_m: the land's mean height as a share of it. grade is adjusted towards this, up "
               "to 2.5 times. 0 leaves it."});
}

}  // namespace thalweg
