#pragma once

#include <vector>

#include "erosion/domain.hpp"

namespace thalweg {

/// Where a hollow overflows: from `cell`, which is in it, to the neighbour in `direction`.
struct Spill {
    std::uint32_t cell = 0;
    int direction = 0;
};

/// A spill for each of the hollows numbered 1 to `hollows - 1`, such that all lead to hollow 0 and none
/// by a higher pass than it must.
std::vector<Spill> find_spills(const Context& ctx, const Domain& domain, const Grid<float>& height_m,
                               const Grid<std::uint32_t>& hollow, std::uint32_t hollows);

}  // namespace thalweg
