#pragma once

#include <memory>

#include "core/grid.hpp"
#include "water/water_patch.hpp"

namespace thalweg {

/// Rivers and lakes laid on one grid. It never changes, so any thread may call it, and copies are cheap.
///
/// Each call works on the calling thread, on the rectangle whose north-west sample is column `first_x` and
/// row `first_y` of the whole frame. The rectangle may run past the seam or the edges. A sample's result
/// depends on its own position and height alone, so a window needs no margin and equals the whole.
class WaterIndex {
public:
    /// Settling the rivers' beds is most of the work, and only `carve` and `patch` need them.
    enum class Beds { settled, left_out };

    /// `frame` is the whole world's. Keeps no reference to `waters`.
    WaterIndex(const Waters& waters, const Frame& frame, Beds beds = Beds::settled);

    /// Keeps lake floors under their level and rims above it, and sets the river beds, so that heights never
    /// rise along a river. Heights are absolute. This must be the last thing that changes them.
    void carve(int first_x, int first_y, Grid<float>& height_m) const;

    /// What carving needs for `box`, which lies within a cylinder's first turn.
    WaterPatch patch(const SampleBox& box) const;

    /// To the edge of the nearest river or lake: 0 on water, and at most `cap_m`. The sea does not count.
    /// It is exact near the water, and interpolated further out.
    Grid<float> distance_m(int first_x, int first_y, int width, int height, float cap_m) const;

    /// 1 where that distance is 0. The narrowest stream is still an unbroken line.
    Mask mask(int first_x, int first_y, int width, int height) const;

private:
    struct Data;
    std::shared_ptr<const Data> data_;
};

}  // namespace thalweg
