#include "chunk/lattice.hpp"

#include <cstring>

namespace thalweg {

Places Places::of_plane(double origin_m, double period_m) {
    Places places;
    places.count = kPlaneSide;
    for (int i = 0; i < kPlaneSide; ++i) {
        const double x_m = origin_m + (i - kMargin);
        const bool past = period_m > 0 && (x_m < 0 || x_m >= period_m);
        places.turn[i] = past ? static_cast<int>(floored(x_m / period_m)) : 0;
        places.at_m[i] = x_m - places.turn[i] * period_m;
    }
    return places;
}

Places Places::of_lines(const Spacing& spacing, std::int64_t first, int count) {
    Places places;
    places.count = count;
    for (int i = 0; i < count; ++i) {
        const std::int64_t line = spacing.wrapped(first + i);
        places.turn[i] = line == first + i ? 0 : static_cast<int>((first + i - line) / spacing.round);
        places.at_m[i] = static_cast<double>(line) / spacing.per_m;
    }
    return places;
}

Taps::Taps(const Places& places, const Spacing& spacing, Cubic cubic) : count(places.count) {
    for (int i = 0; i < count; ++i) {
        const double at = places.at_m[i] * spacing.per_m;
        const std::int64_t cell = floored(at);
        const std::int64_t line = cell + places.turn[i] * spacing.round - 1;
        if (i == 0) first = line;
        start[i] = static_cast<int>(line - first);
        lines = std::max(lines, start[i] + 4);

        const auto t = static_cast<float>(at - static_cast<double>(cell));
        const float s = 1 - t;
        if (cubic == Cubic::near) {
            constexpr float kSixth = 1.0F / 6;
            weights[i] = {kSixth * s * s * s, 4 * kSixth + t * t * (0.5F * t - 1),
                          4 * kSixth + s * s * (0.5F * s - 1), kSixth * t * t * t};
        } else {
            weights[i] = {-0.5F * t * s * s, 1 + t * t * (1.5F * t - 2.5F), 1 + s * s * (1.5F * s - 2.5F),
                          -0.5F * s * t * t};
        }
    }
}

namespace {

/// Row `i` of `out`, of `width`, from four rows of `values`. It works from the second, so that level ground
/// stays exactly level.
template <class Width>
void blend_rows_of(Simd simd, const Taps& taps, Range<int> rows, const float* values, Width width,
                   float* out) {
    vector_for(simd, rows.lo, rows.hi, [&taps, values, width, out](Index i) {
        const float* from = values + taps.start[i] * width;
        loops::plain(0, width, [from, width, w = taps.weights[i], row = out + i * width](Index k) {
            const float own = from[width + k];
            row[k] = own + (w[0] * (from[k] - own) + w[2] * (from[2 * width + k] - own) +
                            w[3] * (from[3 * width + k] - own));
        });
    });
}

/// Rows are so short that it pays to compile the usual widths apart.
void blend_rows(Simd simd, const Taps& taps, Range<int> rows, const float* values, Index width, float* out) {
    if (width == kKnotSide)
        return blend_rows_of(simd, taps, rows, values, std::integral_constant<Index, kKnotSide>(), out);
    if (width == kPlaneSide)
        return blend_rows_of(simd, taps, rows, values, std::integral_constant<Index, kPlaneSide>(), out);
    blend_rows_of(simd, taps, rows, values, width, out);
}

/// Transposes 4 x 4 values.
void turn_square(const float* from, Index from_stride, float* to, Index to_stride) {
    using Four = float __attribute__((vector_size(16)));
    Four rows[4];
    for (Index k = 0; k < 4; ++k) std::memcpy(&rows[k], from + k * from_stride, sizeof(Four));
    const Four low_01 = __builtin_shufflevector(rows[0], rows[1], 0, 4, 1, 5);
    const Four low_23 = __builtin_shufflevector(rows[2], rows[3], 0, 4, 1, 5);
    const Four high_01 = __builtin_shufflevector(rows[0], rows[1], 2, 6, 3, 7);
    const Four high_23 = __builtin_shufflevector(rows[2], rows[3], 2, 6, 3, 7);
    rows[0] = __builtin_shufflevector(low_01, low_23, 0, 1, 4, 5);
    rows[1] = __builtin_shufflevector(low_01, low_23, 2, 3, 6, 7);
    rows[2] = __builtin_shufflevector(high_01, high_23, 0, 1, 4, 5);
    rows[3] = __builtin_shufflevector(high_01, high_23, 2, 3, 6, 7);
    for (Index k = 0; k < 4; ++k) std::memcpy(to + k * to_stride, &rows[k], sizeof(Four));
}

}  // namespace

void interpolate(Simd simd, const Taps& a_taps, const Taps& b_taps, const float* values, int stride,
                 std::vector<float>& spare, float* out, Range<int> rows) {
    rows.hi = std::min(rows.hi, b_taps.count);
    const Index count = a_taps.count;
    const Index size = count * stride;
    if (std::ssize(spare) < 2 * size) spare.resize(static_cast<std::size_t>(2 * size));
    float* half = spare.data();
    float* turned = half + size;
    blend_rows(simd, a_taps, {0, a_taps.count}, values, stride, half);

    vector_for(simd, b_taps.start[rows.lo] / 4, (b_taps.start[rows.hi - 1] + 7) / 4, [=](Index group) {
        for (Index a = 0; a < count; a += 4)
            turn_square(half + a * stride + 4 * group, stride, turned + 4 * group * count + a, count);
    });
    blend_rows(simd, b_taps, rows, turned, count, out);
}

}  // namespace thalweg
