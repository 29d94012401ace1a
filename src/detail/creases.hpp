#pragma once

#include "detail/sheet.hpp"

namespace thalweg {

/// How many samples beyond a rectangle `sharpen_creases` reads of `base_m`.
int crease_reach(const Frame& geology, const Frame& frame);

/// Gives back to steep crests and gullies the edge that the geology's grid rounded off. Changes `height_m`.
void sharpen_creases(const Frame& geology, const SampleWindow& part, Sheet& sheet);

}  // namespace thalweg
