// Cubic interpolation from a lattice to the columns or knots of a chunk, one axis at a time.
#pragma once

#include "chunk/planes.hpp"

namespace thalweg {

/// Arrays along one axis are this long.
constexpr int kMostPlaces = in_whole_runs(kPlaneSide);

/// Rising places along one axis. On a cylinder each is brought into the first turn. Past `count` the last is
/// repeated, to the end of a run.
struct Places {
    int count = 0;
    std::array<double, kMostPlaces> at_m{};
    std::array<int, kMostPlaces> turn{};

    /// The columns or rows of a plane whose chunk starts at `origin_m`.
    static Places of_plane(double origin_m, double period_m);
    /// `count` lines of a lattice, from `first`.
    static Places of_lines(const Spacing& spacing, std::int64_t first, int count);

    std::array<float, kMostPlaces> rounded_m() const;
};

enum class Cubic {
    /// A B-spline: smoother, and never outside the range of its samples.
    near,
    /// Catmull and Rom's.
    through,
};

/// Of the first, third and fourth of four lines against the second, so that level ground stays exactly level.
struct Weights {
    float before, next, beyond;

    /// At the share `t` of the way from the second line to the third.
    static constexpr Weights at(Cubic cubic, float t) {
        constexpr float kSixth = 1.0F / 6;
        const float s = 1 - t;
        if (cubic == Cubic::near)
            return {kSixth * s * s * s, 4 * kSixth + s * s * (0.5F * s - 1), kSixth * t * t * t};
        return {-0.5F * t * s * s, 1 + s * s * (1.5F * s - 2.5F), -0.5F * s * t * t};
    }
    float blend(const float* first, Index stride) const {
        const float own = first[stride];
        return own + (before * (first[0] - own) + next * (first[2 * stride] - own) +
                      beyond * (first[3 * stride] - own));
    }
};

/// How some places are interpolated from four lines each of a lattice.
struct Taps {
    void set(Simd simd, const Places& places, const Spacing& spacing, Cubic cubic);

    /// For each place, the first of its four, counted from `first`.
    alignas(64) std::array<int, kMostPlaces> start{};
    /// Their `Weights`.
    std::array<float, kMostPlaces> before{}, next{}, beyond{};
    int count = 0;
    /// All that they read: lines `first` to before `first + lines`, which may run past the seam.
    std::int64_t first = 0;
    int lines = 0;
};

/// A whole plane, from `values`, whose rows are `stride` apart. A vector may
/// be read past their end.
void interpolate_plane(Simd simd, const Taps& across, const Taps& down, const float* values, Index stride,
                       Slab<float>& spare, float* plane);

/// All the knots, whose `stride` is of whole runs.
void interpolate_knots(Simd simd, const Taps& across, const Taps& down, const float* values, Index stride,
                       Slab<float>& spare, float* knots);

/// Knots, read as a plane. It is smooth, and stays within their range. They have been interpolated along
/// their rows, and each read does the rest, which is quicker than a plane's way through the cache.
class Spread {
public:
    static constexpr int kLinesSize = kKnotRows * kMostPlaces;

    /// It can be read in `runs`, while `lines` last.
    Spread(Simd simd, const Taps& across, const float* knots, const PlaneRuns& runs, float* lines);

    float operator[](Column column) const {
        const Index line = column.run_row() / kKnotM;
        const Index i = column.run_first - line * kBand + column.lane;
        return Weights{kBandWeights.before[i], kBandWeights.next[i], kBandWeights.beyond[i]}.blend(
            lines_ + line * kMostPlaces + column.along(), kMostPlaces);
    }

private:
    /// The columns between two rows of knots, which are a whole number of runs.
    static constexpr int kBand = kKnotM * kPlaneSide;
    struct alignas(64) BandWeights {
        std::array<float, kBand> before{}, next{}, beyond{};
    };
    static const BandWeights kBandWeights;

    /// Each starts again after its last column.
    const float* lines_;
};

}  // namespace thalweg
