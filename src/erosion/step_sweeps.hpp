// The halves of a time step that follow the flow.
#pragma once

#include "erosion/flow_order.hpp"
#include "erosion/step_kernels.hpp"

namespace thalweg {

/// The draining cells and their ways, as `FlowOrder` lays them out.
struct FlowList {
    Buffer<std::uint32_t> cells;
    Buffer<Way> ways;
};

/// The most that a cell may stand above its receivers, by its way's share.
using GreatestRises = std::array<float, kWholeShare + 1>;

/// Routes the turn's rows if it is their first, passes the sums on from every cell that becomes ready, and
/// lists those cells. Returns how many they are.
std::size_t sum_downstream(Simd simd, const StepTerms& terms, const Grid<float>& height_m,
                           const FlowOrder::Turn& turn, StepCells& cells, FlowList& list);

/// Gives each cell of the run its new height, from those of its receivers.
void solve_upstream(Simd simd, const StepTerms& terms, const GreatestRises& greatest_m,
                    const StepCells& cells, const FlowList& list, FlowOrder::Run run, Grid<float>& height_m);

}  // namespace thalweg
