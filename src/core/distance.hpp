#pragma once

#include <cstdint>

#include "core/context.hpp"
#include "core/grid.hpp"

namespace thalweg {

class Band;

struct DistanceField {
    /// To the nearest marked sample; 0 on one, and infinity if nothing is marked.
    Grid<float> distance_m;
    /// That sample's index; `kNone` if nothing is marked.
    Grid<std::uint32_t> nearest;

    static constexpr std::uint32_t kNone = 0xffffffffU;
};

/// The exact Euclidean distance transform, in linear time. It looks across a cylinder's seam.
DistanceField distance_transform(const Context& ctx, const Frame& frame, const Mask& marked);

/// The same on packed grids, with `nearest` a number in `band`. It is exact as far from the marks as the band
/// reaches everywhere, and may be too long beyond that.
DistanceField distance_transform(const Context& ctx, const Band& band, const Mask& marked);

}  // namespace thalweg
