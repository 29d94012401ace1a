// The grids that a solve passes through, coarse to fine. Big valleys need a million years and few cells;
// small ones need many cells and little time.
#pragma once

#include <vector>

#include "core/frame.hpp"
#include "erosion/fluvial_params.hpp"

namespace thalweg {

struct Level {
    Frame frame;
    /// The nominal cell is 2^rung metres. It seeds the level's noise, so a small run repeats the first levels
    /// of a large one.
    int rung = 0;
    int steps = 0;
    double dt_yr = 0;
    /// The share of the time that it wants which a young landscape can give it.
    double maturity = 1;

    double nominal_cell_m() const;
};

/// The levels for a world on `frame`. The last lies on `frame`, unless that is too coarse to hold the main
/// valleys. `uplift_mm_yr` is typical of the land, and matters only where n is not 1.
std::vector<Level> plan_ladder(const Frame& frame, const FluvialParams& params, double uplift_mm_yr);

/// A level that refines another. Each step moves a hillslope's signal most of a cell, and the steps are
/// just enough to turn the new noise into valleys: with more, slopes relax into facets. It has no frame yet.
Level refining_level(const FluvialParams& params, int rung, double uplift_mm_yr);

/// The rung whose nominal cell is nearest to `cell_m`.
int rung_of(double cell_m);

/// The rung that a full ladder starts on.
int coarsest_rung(const Frame& frame);

}  // namespace thalweg
