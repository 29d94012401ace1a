#pragma once

#include <string>

#include "studio/project.hpp"
#include "studio/starts.hpp"
#include "support/scratch_folder.hpp"

namespace thalweg::studio {

/// A rectangle of one byte, as the page sends it.
inline std::string box(int x, int y, int width, int height, int byte) {
    std::string out;
    const auto put = [&](unsigned value) {
        for (; value > 127; value >>= 7U) out += static_cast<char>(value | 128U);
        out += static_cast<char>(value);
    };
    for (const int value : {x, y, width, height, byte, width * height}) put(value);
    return out;
}

}  // namespace thalweg::studio
