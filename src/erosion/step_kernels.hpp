// The row-by-row halves of a time step, which vectorise. `Stepper` joins them with the sweeps along the flow.
#pragma once

#include "erosion/domain.hpp"
#include "erosion/forcing.hpp"
#include "erosion/way.hpp"

namespace thalweg {

/// What a step keeps for each cell. It uses each byte for several things in turn, so that it moves less
/// memory.
struct StepCells {
    /// Going downstream: the cell's `Route`, but with a bit for each direction from which nothing is awaited;
    /// then its drainage area, in fixed point. One addition brings a donor's water and marks its arrival.
    ///
    /// Going back upstream, two floats: the height that the cell would reach without rivers, then the share
    /// of its rise above its receivers that rivers leave.
    Grid<std::uint64_t> slots;
    /// Between steps a float, the net depth that the last one eroded. Going downstream, the signed sum of
    /// those in fixed point: the load. Going upstream a float, the height after uplift and creep alone. Empty
    /// until something needs it.
    Grid<std::uint32_t> sediment;
};

/// The bits of a slot whose cell drains and awaits nothing.
constexpr int kComplete = 255 << kDirectionsShift | kDrains;

/// What a step's kernels share. Lengths are in metres.
struct StepTerms {
    const Domain* domain = nullptr;
    const ForcingGrids* forcing = nullptr;
    int receivers = 1;
    /// A row of ones, which stands in for a forcing grid that is empty.
    const float* ones = nullptr;

    /// What one cell of rain, and one cell eroded by a metre, add to the sums.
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

/// Starts row `y`'s sums with each cell's own rain and eroded depth. `routes` are of rows `y - 1` to `y + 1`.
void start_sums(Simd simd, const StepTerms& terms, const std::array<const Route*, 3>& routes, int y,
                StepCells& cells);

/// One sub-step of soil creep on row `y`.
void creep_row(Simd simd, const StepTerms& terms, const Grid<float>& height_m, int y, Grid<float>& out_m);

/// Turns row `y`'s sums into the terms of the implicit update. `crept_m` is `height_m` after all but the last
/// sub-step of creep.
void prepare_update(Simd simd, const StepTerms& terms, const Grid<float>& height_m,
                    const Grid<float>& crept_m, int y, StepCells& cells);

/// Finds the net depth eroded in row `y`, and takes that off `fill_m` unless it is null.
/// Returns a bound on the sum of the depths' magnitudes, in units of `kErosionBoundM`.
std::uint64_t measure_erosion(Simd simd, const Domain& domain, const Grid<float>& height_m, int y,
                              StepCells& cells, float* fill_m);

constexpr float kErosionBoundM = 1.0F / 256;

}  // namespace thalweg
