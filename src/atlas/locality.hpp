// One place on a globe, at true scale. The globe knows how high it stands, how fast it rises and where the
// sea is; ranges, faults, rocks and the shore's bays are finer than its regions, and are added here.
#pragma once

#include "climate/local_rain.hpp"
#include "erosion/solver.hpp"
#include "tectonics/plate_params.hpp"

namespace thalweg {

/// What the globe says of a flat world and its surroundings.
struct Surroundings {
    /// From `surroundings_frame`.
    Frame frame;
    /// Above the sea, or below it.
    Grid<float> height_m;
    Grid<float> uplift_mm_yr;
};

/// `world` and a margin, on cells that do not depend on its own.
Frame surroundings_frame(const Frame& world);

/// Rivers cut relief above their outlets, which are the sea and gates in the margin where the globe slopes
/// away. The rest of the margin's edge is a divide. That relief is then lifted to the globe's height.
class Locality final : public Forcing {
public:
    Locality(const Context& ctx, const Frame& world, Surroundings globe, const LithologyParams& rocks,
             const FluvialParams& fluvial, Seed seed);

    ForcingGrids sample(const Context& ctx, const Frame& frame) const override;
    Grid<float> initial_height_m(const Context& ctx, const Frame& frame) const override;
    Grid<float> sea_depth_m(const Context& ctx, const Frame& frame) const override;

    /// The world's own samples and as many more as the margin holds. Erosion ends on it.
    const Frame& padded() const { return padded_; }
    bool has_sea() const { return has_sea_; }

    /// From now on, slopes that face the wind erode faster than those in their lee.
    void add_rain(const Context& ctx, const SettledClimate& climate);

    /// The ground on `padded()`, at its full height.
    Landscape solve(const Context& ctx) const;
    /// The same before erosion.
    Landscape sketch(const Context& ctx) const;
    /// Cuts the margin off every grid.
    void crop(const Context& ctx, Landscape& landscape) const;

private:
    void find_gates(const Context& ctx);
    void set_rates(const Context& ctx, const Grid<float>& steepness_m, const LithologyParams& rocks);
    Mask above_sea(const Context& ctx, const Frame& frame) const;
    Grid<float> lift_m(const Context& ctx, const Frame& solved, const Grid<float>& relief_m) const;
    void lift(const Context& ctx, Landscape& landscape) const;

    Frame world_;
    Frame padded_;
    Surroundings globe_;
    FluvialParams fluvial_;
    Seed seed_;
    bool has_sea_ = false;

    // On `globe_.frame`.
    /// The distance to the shore: positive on land.
    Grid<float> shore_m_;
    /// Positive in a gate.
    Grid<float> gates_;
    Grid<float> uplift_mm_yr_;
    Grid<float> erodibility_;
    Grid<float> hillslope_area_;
    Grid<float> soil_;
    /// Empty without a climate.
    Grid<float> rainfall_;
};

}  // namespace thalweg
