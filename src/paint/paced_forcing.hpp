#pragma once

#include "erosion/ladder.hpp"
#include "paint/planet.hpp"

namespace thalweg {

/// The survey's rates, for the solver.
///
/// A painting puts plains that take millions of years to settle beside ranges that take thousands. Scaling U
/// and K alike changes how fast ground comes to balance and not the balance itself, so each place is paced to
/// settle in the steps of `paced_level`.
class PacedForcing final : public Forcing {
public:
    /// The references must outlive it. `land` lies on `frame`, and the levels are no finer than that.
    PacedForcing(const PlanetSettings& settings, const Survey& survey, const Frame& frame, const Mask& land);

    ForcingGrids sample(const Context& ctx, const Frame& frame) const override;
    Grid<float> initial_height_m(const Context& ctx, const Frame& frame) const override;
    /// None: the coast stage lays a painted sea floor.
    Grid<float> sea_depth_m(const Context& ctx, const Frame& frame) const override;

    /// The solver's settings to go with it.
    FluvialParams params() const;

    /// The part of the survey's frame that covers this one.
    const Frame& window() const { return window_; }
    Grid<float> crop(const Context& ctx, const Grid<float>& surveyed) const;

private:
    const PlanetSettings* settings_;
    const Survey* survey_;
    Frame frame_;
    const Mask* land_;
    Frame window_;
    int first_x_ = 0;
    int first_y_ = 0;
};

Level paced_level(const Frame& frame, int rung);

}  // namespace thalweg
