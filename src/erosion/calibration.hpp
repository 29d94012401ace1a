#pragma once

#include "core/context.hpp"
#include "core/grid.hpp"
#include "erosion/fluvial_params.hpp"

namespace thalweg {

/// Scales uplift, level by level, until the summit stands at a wanted height. Where n is 1 the whole
/// landscape is proportional to uplift, so heights can be scaled with it.
///
/// Two things depart from plain scaling. High ground weighs the crust down and rises more slowly, which gives
/// a range many summits of like height. And a higher peak raises the ranges alone, so that plains stay
/// plains.
class Calibration {
public:
    /// Without a `peak_m` above 0 it changes nothing.
    explicit Calibration(const FluvialParams& params)
        : peak_m_(params.peak_m.value_or(0)),
          hypsometry_(params.hypsometry),
          n_(params.n),
          grade_(params.grade),
          most_grade_(2.5 * params.grade) {}

    /// Scales a solved level's heights to the wanted peak, and learns the uplift that will hold them there.
    /// The heights may be left with flats.
    void correct(const Context& ctx, const Frame& frame, Grid<float>& height_m);
    void scale_uplift(const Context& ctx, const Frame& frame, Grid<float>& uplift_mm_yr) const;

    bool active() const { return peak_m_ > 0; }
    /// `FluvialParams::grade`, adjusted towards the wanted hypsometry.
    double grade() const { return grade_; }

private:
    double peak_m_;
    double hypsometry_;
    double n_;
    double grade_;
    double most_grade_;
    double height_gain_ = 1;
    /// The height of the summits nearby on the first level, as a share of the peak.
    Frame envelope_frame_;
    Grid<float> envelope_;
};

}  // namespace thalweg
