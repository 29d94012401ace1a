#pragma once

#include "core/grid.hpp"
#include "erosion/drainage.hpp"

namespace thalweg {

/// Finished ground, as it is measured and drawn. It borrows its grids, which all lie on `frame`.
struct Ground {
    Frame frame;
    /// Absolute metres, with the sea floor.
    const Grid<float>& height_m;
    const Mask& land;
    const Drainage& drainage;
    double sea_level_m = 0.0;
    /// Null for ground that we did not raise, such as an elevation file's.
    const Grid<float>* uplift_mm_yr = nullptr;
    /// K itself. Null where it is unknown or the same everywhere.
    const Grid<float>* erodibility = nullptr;
};

}  // namespace thalweg
