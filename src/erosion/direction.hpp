#pragma once

#include <array>
#include <cstdint>

namespace thalweg {

/// The eight neighbours, clockwise from east with y running south. Odd ones are diagonal.
constexpr std::array<int, 8> kStepX{1, 1, 0, -1, -1, -1, 0, 1};
constexpr std::array<int, 8> kStepY{0, 1, 1, 1, 0, -1, -1, -1};
/// The direction of a cell that passes its water to no other.
constexpr std::uint8_t kOutlet = 8;

constexpr int opposite(int direction) {
    return direction ^ 4;
}
/// In cells.
constexpr float step_length(int direction) {
    return (direction & 1) != 0 ? 1.41421356F : 1.0F;
}

}  // namespace thalweg
