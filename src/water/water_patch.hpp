#pragma once

#include "core/grid.hpp"
#include "water/water_pieces.hpp"

namespace thalweg {

/// All that a `WaterIndex` knows of the ground in one box, as plain data that can be stored.
struct WaterPatch {
    /// Samples [first, end) of row `y` lie in a lake.
    struct LakeRun {
        int y, first, end;
        float level_m;
    };
    struct Bed {
        int x, y;
        float height_m;
    };

    std::vector<WaterPiece> pieces;
    std::vector<LakeRun> lakes;
    std::vector<Bed> beds;
};

/// Does as `WaterIndex::carve` for `box`, which lies within the patch's own. Its corner is at (x0, y0) of
/// `height_m`.
void carve(const WaterPatch& patch, double cell_m, const SampleBox& box, int x0, int y0,
           Grid<float>& height_m);

}  // namespace thalweg
