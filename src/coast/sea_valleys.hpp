#pragma once

#include "coast/rivers.hpp"
#include "coast/shore.hpp"

namespace thalweg::coast {

/// Carries each river's valley on under the sea. `margin` is 0 at the shore, 1 at the break and 2 at the foot
/// of the slope; a valley adds to it, which makes a shallow trough on the shelf and a canyon in the slope.
void cut_sea_valleys(const Context& ctx, const Shore& shore, const std::vector<Mouth>& mouths,
                     Grid<float>& margin);

}  // namespace thalweg::coast
