#pragma once

#include "water/waters.hpp"

namespace thalweg {

/// Gives the reaches their beds. On entry each point's `bed_m` is the ground's height; on return the water's
/// surface lies as near that ground as it can without ever rising, and meets the lakes and the sea.
void fit_beds(double sea_level_m, Waters& waters);

}  // namespace thalweg
