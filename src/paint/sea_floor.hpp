// The floor under a painted sea. See docs/coast.md.
#pragma once

#include "core/context.hpp"
#include "core/grid.hpp"
#include "core/hash.hpp"
#include "paint/legend.hpp"

namespace thalweg {

/// The way down from a shore that has room for it, as the coast's settings of the same names give it.
struct Margin {
    Range<double> shelf_km;
    double steep_coast_m = 0;
    double break_m = 0;
    double slope_km = 0;
};

struct SeaFloor {
    /// Covers the painting, on cells that may be coarser than the geology's.
    Frame frame;
    /// Below sea level, and never past the deepest class. It is shallow under the land.
    Grid<float> depth_m;
    /// How much of the margin is left for rising to the waterline, which needs finer cells.
    double shoreface_m = 0;
};

/// The depth of a shelf's edge that suits the legend's seas.
double shelf_break_m(const Legend& legend);

/// Takes each sea class down to its `depth_m`. `classes` and `height_m`, which is absolute, lie on `frame`.
SeaFloor paint_sea_floor(const Context& ctx, const Frame& frame, const Legend& legend,
                         const Grid<std::uint8_t>& classes, const Grid<float>& height_m, double sea_level_m,
                         const Margin& margin, Seed seed);

}  // namespace thalweg
