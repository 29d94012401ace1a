#pragma once

#include "core/hash.hpp"
#include "core/params.hpp"
#include "erosion/solver.hpp"

namespace thalweg {

/// `declare` documents each member.
struct AlluviumParams {
    double depth_m = 28.0;
    double sea_rise_m = 12.0;
};

void declare(const ParamGroup& group, AlluviumParams& params);

/// Drowns the valley mouths and fills the valleys with sediment. Changes `landscape.height_m` and its land
/// mask, leaves no pit, and returns the sediment's thickness in metres.
Grid<float> lay_alluvium(const Context& ctx, const Frame& frame, const AlluviumParams& params, Seed seed,
                         Landscape& landscape);

}  // namespace thalweg
