// Checks of what a host gives the sky, and of what a save holds.
#pragma once

#include <string_view>

#include "core/keeper.hpp"

namespace thalweg::sky {

/// Throws InputError unless `value` is a number from `lo` to `hi`.
void check_within(std::string_view name, double value, double lo, double hi);

/// No point of any world is further from its origin.
constexpr double kFarthestM = 1e9;

inline bool within_reach(Point3 point) {
    return std::abs(point.x) <= kFarthestM && std::abs(point.y) <= kFarthestM &&
           std::abs(point.z) <= kFarthestM;
}

/// A save is damaged if it holds what `check` would have refused.
template <class Checked>
void require_sound(const Keeper& keeper, const Checked& checked) {
    try {
        checked.check();
    } catch (const InputError&) {
        keeper.require(false);
    }
}

}  // namespace thalweg::sky
