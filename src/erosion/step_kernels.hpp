// The row-by-row halves of a time step, which vectorise. `Stepper` joins them with the sweeps along the flow.
#pragma once

#include "erosion/forcing.hpp"
#include "erosion/routing.hpp"

namespace thalweg {

/// Eight bytes a cell, which a step uses twice over so that it moves less memory.
///
/// Going downstream they hold two fixed-point sums: drainage area, then sediment load (signed). Going back
/// upstream they hold two floats: the height that the cell would reach without rivers, then the share of its
/// rise above its receivers that rivers leave.
using Slots = Grid<std::uint64_t>;

/// What a step's kernels share. Lengths are in metres.
struct StepTerms {
    const Domain* domain = nullptr;
    const ForcingGrids* forcing = nullptr;
    const Links* links = nullptr;
    /// A row of ones, which stands in for a forcing grid that is empty.
    const float* ones = nullptr;

    /// What one cell of rain, and one cell eroded by a metre, add to a slot's sums.
    float area_unit = 0;
    float load_unit = 0;

    float m = 0;
    float n = 0;
    float cell_m = 0;
    float m2_per_area_unit = 0;
    float hillslope_area_m2 = 0;
    /// K dt / cell.
    float incision = 0;
    /// Metres a step for 1 mm/yr.
    float uplift = 0;
    /// D dt / (6 cell^2), for one sub-step.
    float creep = 0;
    /// Metres laid for one unit of load to one unit of area.
    float deposition = 0;
    /// The fall across one cell that a small river needs before it erodes.
    float grade_m = 0;
    float gullying = 0;
};

/// Starts row `y`'s sums with each cell's own rain and, unless it is null, its own `eroded_m`.
void start_sums(Simd simd, const StepTerms& terms, const float* eroded_m, int y, Slots& slots);

/// One sub-step of soil creep on row `y`.
void creep_row(Simd simd, const StepTerms& terms, const Grid<float>& height_m, int y, Grid<float>& out_m);

/// Turns row `y`'s sums into the terms of the implicit update. `crept_m` is `height_m` after all but the last
/// sub-step of creep. Unless it is null, `uneroded_m` gets the height after uplift and creep alone.
void prepare_update(Simd simd, const StepTerms& terms, const Grid<float>& height_m,
                    const Grid<float>& crept_m, int y, Slots& slots, float* uneroded_m);

/// Turns row `y` of `uneroded_m` into the net depth eroded, and takes that off `fill_m` unless it is null.
/// Returns a bound on the sum of the depths' magnitudes, in units of `kErosionBoundM`.
std::uint64_t measure_erosion(Simd simd, const Domain& domain, const Grid<float>& height_m, int y,
                              float* uneroded_m, float* fill_m);

constexpr float kErosionBoundM = 1.0F / 256;

}  // namespace thalweg
