#pragma once

#include <cstdint>

#include "core/context.hpp"
#include "core/grid.hpp"

namespace thalweg {

struct DistanceField {
    /// To the nearest marked sample; 0 on one, and infinity if nothing is marked.
    Grid<float> distance_m;
    /// That sample's index; `kNone` if nothing is marked.
    Grid<std::uint32_t> nearest;

    static constexpr std::uint32_t kNone = 0xffffffffU;
};

/// The exact Euclidean distance transform, in linear time. It looks across a cylinder's seam.
DistanceField distance_transform(const Context& ctx, const Frame& frame, const Mask& marked);

}  // namespace thalweg
