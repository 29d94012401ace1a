// Lattices that are fixed in the world, and arithmetic on them that vectorises. A value depends on its place
// in the world alone, never on the chunk that asks: that is why chunks agree where they overlap.
#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <vector>

#include "core/frame.hpp"
#include "core/params.hpp"
#include "detail/loops.hpp"

namespace thalweg {

inline std::int64_t floored(double x) {
    const auto whole = static_cast<std::int64_t>(x);
    return whole - (x < static_cast<double>(whole) ? 1 : 0);
}
/// For |x| under 2^31. Unlike `std::floor`, it vectorises on every instruction set.
inline float whole_below(float x) {
    const auto whole = static_cast<float>(static_cast<std::int32_t>(x));
    return whole - (x < whole ? 1.0F : 0.0F);
}

/// `when ? yes : no`, as arithmetic. Both are worked out first, and no branch is left to stop a loop from
/// vectorising.
inline std::int32_t pick(bool when, std::int32_t yes, std::int32_t no) {
    return no ^ ((yes ^ no) & -static_cast<std::int32_t>(when));
}
inline float pick(bool when, float yes, float no) {
    return std::bit_cast<float>(
        pick(when, std::bit_cast<std::int32_t>(yes), std::bit_cast<std::int32_t>(no)));
}

/// 32 mixed bits, cheaply enough for every column. The constants are Wellons's "lowbias32".
constexpr std::uint32_t scramble(std::uint32_t x) {
    x = (x ^ (x >> 16)) * 0x7feb352dU;
    x = (x ^ (x >> 15)) * 0x846ca68bU;
    return x ^ (x >> 16);
}
/// In [0, 1).
inline float unit_of(std::uint32_t bits) {
    return static_cast<float>(static_cast<std::int32_t>(bits >> 8)) * 0x1p-24F;
}

/// The lines of a lattice along one axis, of which line 0 is at the world's origin.
struct Spacing {
    double per_m = 1;
    /// How many go round a cylinder; else 0.
    std::int64_t round = 0;

    /// `cell_m` apart, or as little more as closes them round `period_m`, if that is not 0.
    static Spacing about(double cell_m, double period_m = 0) {
        if (period_m <= 0) return {1 / cell_m, 0};
        const std::int64_t lines = std::max<std::int64_t>(floored(period_m / cell_m), 1);
        return {static_cast<double>(lines) / period_m, lines};
    }
    static Spacing columns_of(const Frame& frame) {
        return {1 / frame.cell_m, frame.wraps ? frame.width : 0};
    }
    static Spacing rows_of(const Frame& frame) { return {1 / frame.cell_m, 0}; }

    std::int64_t wrapped(std::int64_t line) const {
        return round == 0 || (line >= 0 && line < round) ? line : (line % round + round) % round;
    }
};

}  // namespace thalweg
