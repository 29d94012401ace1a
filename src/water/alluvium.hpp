#pragma once

#include "core/hash.hpp"
#include "core/params.hpp"
#include "erosion/solver.hpp"

namespace thalweg {

/// `declare` documents each member.
struct AlluviumParams {
    double depth_m = 60.0;
    double sea_rise_m = 30.0;
    double relief_m = 0.0;

    /// That of a stream which cuts back into the sediment.
    float least_slope() const { return relief_m > 0 ? 0.0004F : 0.006F; }
};

void declare(const ParamGroup& group, AlluviumParams& params);

/// Drowns the valley mouths, fills the valleys with sediment and cuts the rivers' channels into it. Changes
/// `landscape.height_m` and its land mask, leaves no pit, and returns the sediment's thickness in metres.
Grid<float> lay_alluvium(const Context& ctx, const Frame& frame, const AlluviumParams& params, Seed seed,
                         Landscape& landscape);

}  // namespace thalweg
