// The filters that a texture's channels go through. Every plane is square.
#pragma once

#include <functional>

#include "core/grid.hpp"

namespace thalweg::view {

using Plane = Grid<float>;

enum class Edges { wrap, clamp };

/// Fills one row of a picture's channel.
using ReadRow = std::function<void(int y, float* row)>;

/// Of any size, through a tent as wide as the larger of the two texels.
Plane resized(int width, int height, const ReadRow& read, int side, Edges edges);
Plane resized(const Plane& plane, int side, Edges edges);
/// The next mip.
Plane halved(const Plane& plane);

double mean_of(const Plane& plane);

/// Fades the last `margin` rows and columns into the first, so that what is left tiles. Its contrast is the
/// same everywhere (Heitz & Neyret 2018).
Plane tiled(const Plane& plane, int margin);

}  // namespace thalweg::view
