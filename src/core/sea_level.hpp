#pragma once

#include <cmath>

namespace thalweg {

/// The greatest float that is not above the sea, and so the greatest height that is not land.
inline float level_of(double sea_level_m) {
    const auto level_m = static_cast<float>(sea_level_m);
    return level_m > sea_level_m ? std::nextafter(level_m, -1e30F) : level_m;
}

}  // namespace thalweg
