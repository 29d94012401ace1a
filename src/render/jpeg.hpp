#pragma once

#include <string>

#include "core/colour.hpp"
#include "core/grid.hpp"

namespace thalweg {

struct JpegStyle {
    /// From 1 to 100.
    int quality = 84;
    /// Keeps hue at every pixel, rather than at every other, as a normal map needs.
    bool sharp_hue = false;
};

std::string to_jpeg(const Grid<Colour>& picture, const JpegStyle& style);

}  // namespace thalweg
