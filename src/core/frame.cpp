#include "core/frame.hpp"

#include <algorithm>
#include <cmath>

namespace thalweg {

Frame Frame::with_cell(double nominal_cell_m) const {
    // To the micrometre: the extent is a product, and its last bit must not depend on this frame's size.
    const double across_m = std::round(extent_x_m() * 1e6) / 1e6;
    const int cells = std::max(2, static_cast<int>(std::lround(across_m / nominal_cell_m)));
    Frame frame = *this;
    frame.width = wraps ? cells : cells + 1;
    frame.cell_m = across_m / cells;
    frame.height = std::max(2, static_cast<int>(std::lround(extent_y_m() / frame.cell_m))) + 1;
    return frame;
}

}  // namespace thalweg
