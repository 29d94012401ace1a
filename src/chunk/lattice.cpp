#include "chunk/lattice.hpp"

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
void blend_rows(Simd simd, const Taps& taps, const float* values, Index width, float* out) {
    vector_for(simd, 0, taps.count, [&taps, values, width, out](Index i) {
        const float* from = values + taps.start[i] * width;
        loops::plain(0, width, [from, width, w = taps.weights[i], row = out + i * width](Index k) {
            const float own = from[width + k];
            row[k] = own + (w[0] * (from[k] - own) + w[2] * (from[2 * width + k] - own) +
                            w[3] * (from[3 * width + k] - own));
        });
    });
}

}  // namespace

void interpolate(Simd simd, const Taps& a_taps, const Taps& b_taps, const float* values, int stride,
                 std::vector<float>& spare, float* out) {
    const Index count = a_taps.count;
    const Index size = count * stride;
    if (std::ssize(spare) < 2 * size) spare.resize(static_cast<std::size_t>(2 * size));
    float* half = spare.data();
    float* turned = half + size;
    blend_rows(simd, a_taps, values, stride, half);
    for (Index line = 0; line < b_taps.lines; ++line) {
        for (Index a = 0; a < count; ++a) turned[line * count + a] = half[a * stride + line];
    }
    blend_rows(simd, b_taps, turned, count, out);
}

}  // namespace thalweg
