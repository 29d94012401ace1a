// Whole numbers that round down on both sides of zero, as the cells of a grid do.
#pragma once

#include <cmath>

namespace thalweg {

/// For `by` > 0.
constexpr int floor_div(int value, int by) {
    return value / by - (value % by < 0 ? 1 : 0);
}
inline int floor_int(double value) {
    return static_cast<int>(std::floor(value));
}

}  // namespace thalweg
