#pragma once

#include <array>
#include <cstdint>

#include "erosion/direction.hpp"

namespace thalweg {

/// Where a cell sends its water in a step: four bits for each of two receivers, then a byte for the share.
///
/// The first receiver lies along an axis and the second on a diagonal, unless one takes all the water, when
/// both name it. Each is a direction, plus `kAcrossSeam`. The share is the tangent of the flow's angle from
/// the axis, which is the diagonal's part of the water, from 0 to `kWholeShare`.
using Way = std::uint16_t;

constexpr int kSecondShift = 4;
constexpr int kShareShift = 8;
constexpr int kAcrossSeam = 8;
constexpr int kWholeShare = 128;

/// A way, and above it `kDrains` and a bit for each direction that it takes. 0 at outlets and pits.
using Route = std::uint32_t;

constexpr int kDrains = 1 << 16;
constexpr int kDirectionsShift = 17;

/// What to add, modulo 2^32, to a cell's index to reach its receivers.
class WaySteps {
public:
    explicit WaySteps(int width) {
        for (int direction = 0; direction < 8; ++direction) {
            steps_[direction] = kStepY[direction] * width + kStepX[direction];
            steps_[direction + kAcrossSeam] = steps_[direction] - kStepX[direction] * width;
        }
    }

    std::uint32_t first(Way way) const { return steps_[way & 15]; }
    std::uint32_t second(Way way) const { return steps_[way >> kSecondShift & 15]; }
    /// By a receiver's four bits, and padded so that a vector can be read from either half.
    const std::int32_t* table() const { return steps_.data(); }

private:
    std::array<std::int32_t, 24> steps_{};
};

constexpr float share_of(Way way) {
    return static_cast<float>(way >> kShareShift) / kWholeShare;
}

}  // namespace thalweg
