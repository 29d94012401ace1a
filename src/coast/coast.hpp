// Shapes the sea floor and the shore of eroded ground. See docs/coast.md.
#pragma once

#include "coast/coast_params.hpp"
#include "core/context.hpp"
#include "core/grid.hpp"

namespace thalweg {

/// The sea floor that a painting asks for.
struct PaintedFloor {
    /// It covers the ground's frame, and may be coarser.
    Frame frame;
    /// Below sea level. It runs on under the land.
    Grid<float> depth_m;
    /// The floor rises to the waterline from this far out.
    double shoreface_m = 200;
};

/// The ground whose coast is shaped. It borrows its grids, which all lie on `frame`.
struct CoastGround {
    Frame frame;
    double sea_level_m = 0.0;
    /// Absolute metres; replaced. The old sea floor only helps to place the waterline.
    Grid<float>& height_m;
    /// Changed in place: afterwards it is exactly `height_m > sea_level_m`.
    Mask& land;
    /// Of the land as it comes in. Null traces it here, which costs less than `trace_drainage`.
    const Grid<float>* drainage_area_m2 = nullptr;
    /// K, and the K of ordinary rock. Null is ordinary rock everywhere.
    const Grid<float>* erodibility = nullptr;
    double ordinary_erodibility = 1.0;
    /// Metres of loose cover. Loses what surf cuts, and gains beaches and deltas. May be null or empty;
    /// an empty grid is made.
    Grid<float>* sediment_m = nullptr;

    /// How far the deep floor lies below sea level.
    double deep_m = 180.0;
    /// The depth of the shelf's edge where `CoastParams::break_m` is "auto".
    double auto_break_m = 30.0;
    /// Of a painted world, else null. It takes the place of the shelf and slope. The shore then stays close
    /// to where it is, and all other work is done in a band along it.
    const PaintedFloor* painted = nullptr;
};

/// Cubic metres: cut + rivers = laid + exported.
struct SedimentBudget {
    /// Taken from the land by surf, and by rivers that cut down to the new shore.
    double cut_m3 = 0.0;
    double rivers_m3 = 0.0;
    /// As beaches and deltas, above and below the water.
    double laid_m3 = 0.0;
    /// Lost to deep water for want of room near the shore.
    double exported_m3 = 0.0;

    /// What the four fail to account for, as a share of the supply.
    double imbalance() const;
    bool operator==(const SedimentBudget&) const = default;
};

/// Of the finished coast. Every number is finite, and 0 in a world without a shore.
struct CoastFigures {
    double shoreline_km = 0.0;
    /// The land's height above the sea, between one and two surf reaches inland.
    double backshore_median_m = 0.0;
    double backshore_p90_m = 0.0;
    /// Along the shore, from 0 in a closed cove to 1 facing open sea.
    double exposure_p10 = 0.0;
    double exposure_median = 0.0;
    double exposure_p90 = 0.0;
    double break_m = 0.0;
    /// Of the sea, the share that is no deeper than the break.
    double shelf_share = 0.0;
    /// Land that became sea, and sea that became land.
    double land_lost_km2 = 0.0;
    double land_gained_km2 = 0.0;
    int river_mouths = 0;
    SedimentBudget budget;

    bool operator==(const CoastFigures&) const = default;
};

struct Coast {
    CoastFigures figures;
    /// The "exposure" field: that of the nearest shore, 0 to 1, fading to 1 out at sea and to 0 inland.
    /// Empty on a painted world.
    Grid<float> exposure;
};

/// Lays the shelf and slope, lets surf cut the shore, and spreads what it cuts and what rivers bring as
/// beaches and deltas. Leaves no pit on land, so any drainage must be traced again. There is no seed: the
/// result depends on the ground alone, and unless it is painted, not on where on a cylinder it lies.
Coast shape_coast(const Context& ctx, const CoastGround& ground, const CoastParams& params);

}  // namespace thalweg
