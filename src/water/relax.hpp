#pragma once

#include "erosion/domain.hpp"

namespace thalweg {

/// Diffuses the sediment over about `reach_m`. It never sinks below rock and feels a valley side as a wall;
/// blurring the ground would drag the sides down into it. The sea carries off what reaches it.
void relax_sediment(const Context& ctx, const Domain& domain, const Grid<float>& rock_m, double reach_m,
                    Grid<float>& top_m);

}  // namespace thalweg
