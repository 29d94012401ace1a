#pragma once

#include <functional>

#include "core/context.hpp"
#include "core/grid.hpp"

namespace thalweg {

/// What drives erosion, on one frame. A multiplier's grid may be empty, which means 1 everywhere.
struct ForcingGrids {
    /// The sea, and the frame's edge, keep their height and take whatever water reaches them.
    Mask land;
    Grid<float> uplift_mm_yr;
    /// Multiplies `FluvialParams::k`.
    Grid<float> erodibility;
    /// Multiplies `FluvialParams::hillslope_area_m2`.
    Grid<float> hillslope_area;
    /// Multiplies `FluvialParams::diffusion_m2_yr`.
    Grid<float> soil;
    /// Multiplies the area that a cell adds to its river.
    Grid<float> rainfall;
    /// Makes land on the frame's edge a divide instead, which rises with the ground inside it.
    bool closed_edge = false;
    /// For rock that changes with depth: scales `erodibility` by what ground of these heights lays bare.
    std::function<void(const Context&, const Grid<float>& height_m, Grid<float>& erodibility)> expose;
};

/// The one seam between a source and the solver. It answers for any frame inside its world, at any cell size.
class Forcing {
public:
    virtual ~Forcing() = default;
    virtual ForcingGrids sample(const Context& ctx, const Frame& frame) const = 0;
    /// The ground before erosion, in metres above sea level; 0 at sea.
    virtual Grid<float> initial_height_m(const Context& ctx, const Frame& frame) const = 0;
    /// How far the sea floor lies below sea level; 0 on land. Scenery: rivers grade to sea level.
    virtual Grid<float> sea_depth_m(const Context& ctx, const Frame& frame) const = 0;
};

}  // namespace thalweg
