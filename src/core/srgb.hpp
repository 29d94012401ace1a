#pragma once

#include <cstdint>

#include "core/math.hpp"

namespace thalweg {

/// The light, from 0 to 1, that a byte of an sRGB colour stands for.
inline double linear_light(std::uint8_t srgb) {
    const double level = srgb / 255.0;
    return level <= 0.04045 ? level / 12.92 : math::pow((level + 0.055) / 1.055, 2.4);
}

}  // namespace thalweg
