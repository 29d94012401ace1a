// What made lakes and found ones share.
#pragma once

#include "water/outlines.hpp"
#include "water/waters.hpp"

namespace thalweg {

/// `height_m` with each closed hollow in the land filled to the height at which it spills.
Grid<float> flooded(const Context& ctx, const Frame& frame, const Mask& land, const Grid<float>& height_m);

/// Calls `visit(x, y)` for each sample of `runs`.
template <class Visit>
void for_samples(std::span<const Regions::Run> runs, const Visit& visit) {
    for (const Regions::Run& run : runs) {
        for (int x = run.first; x < run.end; ++x) visit(x, run.y);
    }
}

/// The lake that covers `runs`. Its shore follows the contour at `level_m`, unless it is only a surface.
Lake lake_over(const Frame& frame, std::span<const Regions::Run> runs, const Grid<float>& height_m,
               double level_m, bool surface_only = false);

}  // namespace thalweg
