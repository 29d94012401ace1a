#pragma once

#include <optional>

#include "core/grid.hpp"
#include "erosion/drainage.hpp"
#include "paint/legend.hpp"

namespace thalweg {

/// What ground was painted as.
struct PaintedClasses {
    const Legend& legend;
    const Grid<std::uint8_t>& classes;
    /// 1 on the ground that a class's slope describes. Empty where all of it is.
    const Mask& raised;
};

/// Finished ground, as it is measured and drawn. It borrows its grids, which all lie on `frame`.
struct Ground {
    Frame frame;
    /// Absolute metres, with the sea floor.
    const Grid<float>& height_m;
    const Mask& land;
    DrainageView drainage;
    double sea_level_m = 0.0;
    /// Null for ground that we did not raise, such as an elevation file's.
    const Grid<float>* uplift_mm_yr = nullptr;
    /// K itself. Null where it is unknown or the same everywhere.
    const Grid<float>* erodibility = nullptr;
    std::optional<PaintedClasses> painted;
    /// From 0 to 1. Null without a climate.
    const Grid<float>* moisture = nullptr;
};

}  // namespace thalweg
