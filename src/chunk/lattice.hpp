// From lattices that are fixed in the world to the columns of a chunk. A value depends on its place in the
// world alone, never on the chunk that asks: that is why chunks agree where they overlap.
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

/// A chunk is worked on planes, row by row, with a margin all round. That covers the skirt, and one look at
/// neighbouring columns of a plane that has not itself been made so. The outermost ring of a slope is wrong.
constexpr int kMargin = 4;
constexpr int kPlaneSide = 72;
constexpr int kPlaneSize = kPlaneSide * kPlaneSide;

/// Whatever is smooth is worked out at knots 4 m apart, column by column, and then spread over a plane.
constexpr int kKnotM = 4;
constexpr int kKnotSide = 24;
constexpr int kKnots = kKnotSide * kKnotSide;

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

/// Rising places along one axis. On a cylinder each is brought into the first turn.
struct Places {
    int count = 0;
    std::array<double, kPlaneSide> at_m{};
    std::array<int, kPlaneSide> turn{};

    /// The columns or rows of a plane whose chunk starts at `origin_m`.
    static Places of_plane(double origin_m, double period_m);
    /// `count` lines of a lattice, from `first`.
    static Places of_lines(const Spacing& spacing, std::int64_t first, int count);
};

enum class Cubic {
    /// A B-spline: smoother, and never outside the range of its samples.
    near,
    /// Catmull and Rom's.
    through,
};

/// How some places are interpolated from four lines each of a lattice.
struct Taps {
    Taps() = default;
    Taps(const Places& places, const Spacing& spacing, Cubic cubic);

    int count = 0;
    /// All that they read: lines `first` to before `first + lines`, which may run past the seam.
    std::int64_t first = 0;
    int lines = 0;
    /// For each place, the first of its four, counted from `first`.
    std::array<int, kPlaneSide> start{};
    std::array<std::array<float, 4>, kPlaneSide> weights{};
};

/// Sets `out[b * a_taps.count + a]` from `values[line_a * stride + line_b]`, so it also transposes. `stride`
/// is a multiple of 8, and at least `b_taps.lines`. Only `rows` of `out` are set, without the last.
void interpolate(Simd simd, const Taps& a_taps, const Taps& b_taps, const float* values, int stride,
                 std::vector<float>& spare, float* out, Range<int> rows = {0, kPlaneSide});

constexpr int padded(int count) {
    return (count + 7) / 8 * 8;
}

}  // namespace thalweg
