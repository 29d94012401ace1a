#pragma once

#include "erosion/drainage.hpp"
#include "render/view.hpp"

namespace thalweg {

/// For each pixel, the index of the last land cell that its water passes; at sea, of its own cell.
Grid<std::uint32_t> find_mouths(const Context& ctx, const View& view, const Mask& land,
                                const DrainageView& drainage);

}  // namespace thalweg
