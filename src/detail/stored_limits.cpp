#include "detail/stored_limits.hpp"

#include <algorithm>

namespace thalweg {

bool is_possible(const Frame& frame) {
    constexpr int kMostSide = 1 << 22;
    return std::min(frame.width, frame.height) >= 2 && std::max(frame.width, frame.height) <= kMostSide &&
           frame.cell_m >= kLeastCellM && std::max(frame.extent_x_m(), frame.extent_y_m()) <= kMostExtentM &&
           frame.origin_x_m == 0 && frame.origin_y_m == 0;
}

bool is_possible(const SpawnPad& pad) {
    return std::abs(pad.x_m) <= kMostExtentM && std::abs(pad.y_m) <= kMostExtentM && is_height(pad.level_m) &&
           pad.radius_m >= 0 && pad.radius_m <= 1e4;
}

bool fit_together(const Frame& geology, const Frame& final_grid) {
    return is_possible(geology) && is_possible(final_grid) && geology.wraps == final_grid.wraps &&
           std::abs(geology.extent_x_m() - final_grid.extent_x_m()) <= geology.cell_m;
}

bool are_possible(std::span<const float> samples, std::string_view file) {
    const float most = file == "geology.tif" || file == "fields/sediment.tif" ? 1e6F : 1e21F;
    int beyond = 0;
    for (const float sample : samples) beyond |= std::abs(sample) <= most ? 0 : 1;
    return beyond == 0;
}

}  // namespace thalweg
