#include "core/frame.hpp"

#include <algorithm>
#include <cmath>

namespace thalweg {

Frame Frame::with_cell(double nominal_cell_m) const {
    const int cells = std::max(2, static_cast<int>(std::lround(extent_x_m() / nominal_cell_m)));
    Frame frame = *this;
    frame.width = wraps ? cells : cells + 1;
    frame.cell_m = extent_x_m() / cells;
    frame.height = std::max(2, static_cast<int>(std::lround(extent_y_m() / frame.cell_m))) + 1;
    return frame;
}

}  // namespace thalweg
