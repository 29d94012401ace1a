// The arrays that a chunk is worked on, and the loops over them.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <vector>

#include "chunk/lattice.hpp"

namespace thalweg {

/// A plane runs row by row, with a margin all round the chunk. That covers the skirt, and one look at
/// neighbouring columns of a plane that has not itself been made so. The outermost ring of a slope is wrong.
constexpr int kMargin = 4;
constexpr int kPlaneSide = 72;
constexpr int kPlaneSize = kPlaneSide * kPlaneSide;

/// Planes are worked in runs of this many columns, which fill the widest vector. A run may go on into the
/// next row.
constexpr int kRunLength = 16;

constexpr int in_whole_runs(int count) {
    return (count + kRunLength - 1) / kRunLength * kRunLength;
}

/// Whatever is smooth is worked out at knots 4 m apart, row by row, and then spread over a plane. A
/// cylinder's are out of step with the chunks, which takes one more column.
constexpr int kKnotM = 4;
constexpr int kKnotRows = kPlaneSide / kKnotM + 3;
constexpr int kKnotColumns = kKnotRows + 1;
/// The last few stand nowhere.
constexpr int kKnots = in_whole_runs(kKnotRows * kKnotColumns);

/// Hands out arrays, and takes them all back at once. They hold whatever was left in them, and a vector may
/// run past their ends.
template <class T, int kSize>
class Pool {
public:
    T* take() {
        if (used_ == arrays_.size()) arrays_.push_back(std::make_unique<Array>());
        return arrays_[used_++]->values.data();
    }
    /// Takes back all but the first `kept`.
    void clear(std::size_t kept = 0) { used_ = kept; }

private:
    struct alignas(64) Array {
        std::array<T, kSize + 2 * kRunLength> values{};
    };
    std::vector<std::unique_ptr<Array>> arrays_;
    std::size_t used_ = 0;
};

/// Room for any number of values, with the same terms.
template <class T>
class Slab {
public:
    T* at_least(Index size) {
        const auto runs = static_cast<std::size_t>(size / kRunLength + 3);
        if (values_.size() < runs * kRunLength) values_.resize(runs * kRunLength);
        void* first = values_.data();
        std::size_t bytes = values_.size() * sizeof(T);
        return static_cast<T*>(std::align(64, sizeof(T), first, bytes));
    }

private:
    std::vector<T> values_;
};

namespace loops {

/// `plain` over a known count. Left to itself the compiler would unroll so short a loop, and not vectorise
/// it.
template <Index kCount, class Body>
inline void exactly(Index first, const Body& body) {
#ifdef __clang__
#pragma clang loop vectorize(assume_safety) unroll(disable)
#else
#pragma GCC ivdep
#pragma GCC unroll 1
#endif
    for (Index k = 0; k < kCount; ++k) body(first + k);
}

}  // namespace loops

/// Calls `work()`, compiled for `simd`.
template <class Work>
void widely(Simd simd, const Work& work) {
    wide_for(simd, 0, 1, [work](Index) { work(); });
}

/// A column of a plane, which serves as its index. Loops hand it out by its run, so that what follows from
/// the run's place is worked out once for the vector.
struct Column {
    Index run_first;
    Index lane;

    operator Index() const { return run_first + lane; }  // NOLINT(*-explicit-*)
    /// The row in which its run starts, and its place from that row's start, which may run into the next.
    Index run_row() const { return static_cast<std::uint32_t>(run_first) / kPlaneSide; }
    Index along() const { return run_first - run_row() * kPlaneSide + lane; }
};

/// Some of a plane's runs, in order.
class PlaneRuns {
public:
    /// Those that hold rows `first` to before `end`.
    static constexpr PlaneRuns of_rows(int first, int end) {
        PlaneRuns runs;
        for (int i = first * kPlaneSide / kRunLength * kRunLength; i < end * kPlaneSide; i += kRunLength)
            runs.firsts_[runs.count_++] = static_cast<std::int16_t>(i);
        return runs;
    }
    /// Those of these in which any column is above `least`, or equals `value`.
    PlaneRuns above(Simd simd, const float* plane, float least) const;
    PlaneRuns with(Simd simd, const std::int32_t* plane, std::int32_t value) const;

    bool empty() const { return count_ == 0; }
    Index size() const { return count_; }
    /// The first column of the `n`th.
    Index operator[](Index n) const { return firsts_[n]; }
    /// They read the rows of knots from the first to before the end. There must be a run.
    int first_knot_row() const { return firsts_[0] / (kKnotM * kPlaneSide); }
    int end_knot_row() const { return firsts_[count_ - 1] / (kKnotM * kPlaneSide) + 4; }

    /// Calls `body(column)` for each of their columns, as `vector_for` does.
    template <class Body>
    void sweep(Simd simd, const Body& body) const {
        sweep(simd, 0, count_, [body](Column column, Index) { body(column); });
    }
    /// The same for those from the `first` to before the `end`th. It calls `body(column, count of those
    /// before)`.
    template <class Body>
    void sweep(Simd simd, Index first, Index end, const Body& body) const {
        wide_for(simd, 0, end - first, [firsts = firsts_.data() + first, body](Index n) {
            loops::exactly<kRunLength>(0, [&, run_first = Index{firsts[n]}](Index lane) {
                body(Column{run_first, lane}, n * kRunLength + lane);
            });
        });
    }

private:
    std::array<std::int16_t, kPlaneSize / kRunLength> firsts_{};
    Index count_ = 0;
};

/// The rows of the chunk's own columns; with its skirt; and with the ring that the skirt looks at.
inline constexpr PlaneRuns kOwnRows = PlaneRuns::of_rows(kMargin, kPlaneSide - kMargin);
inline constexpr PlaneRuns kSkirtedRows = PlaneRuns::of_rows(kMargin - 1, kPlaneSide - 2);
inline constexpr PlaneRuns kWorkedRows = PlaneRuns::of_rows(kMargin - 2, kPlaneSide - 1);

/// Of a plane, to the east and to the south.
inline float rise_x(const float* plane, Index i) {
    return 0.5F * (plane[i + 1] - plane[i - 1]);
}
inline float rise_y(const float* plane, Index i) {
    return 0.5F * (plane[i + kPlaneSide] - plane[i - kPlaneSide]);
}

/// Calls `body(from, to)` for each of the chunk's own columns, by its place in a plane and in the chunk.
template <class Body>
void crop(Simd simd, const Body& body) {
    constexpr Index kSide = kPlaneSide - 2 * kMargin;
    wide_for(simd, 0, kSide, [body](Index row) {
        loops::exactly<kSide>(
            0, [&](Index i) { body((row + kMargin) * kPlaneSide + kMargin + i, row * kSide + i); });
    });
}

/// Of at least a run of values.
float least_of(Simd simd, std::span<const float> values);
float most_of(Simd simd, std::span<const float> values);

/// Sets knots to the `xs` of their columns and the `ys` of their rows. `xs` is of whole runs.
void lay_crossings(Simd simd, const float* xs, const float* ys, float* x, float* y);

/// Transposes 4 x 4 values of 32 bits.
inline void turn_square(const std::array<const float*, 4>& from, void* to, std::size_t to_stride_bytes) {
    using Four = float __attribute__((vector_size(16)));
    Four rows[4];
    for (std::size_t k = 0; k < 4; ++k) std::memcpy(&rows[k], from[k], sizeof(Four));
    const Four low_01 = __builtin_shufflevector(rows[0], rows[1], 0, 4, 1, 5);
    const Four low_23 = __builtin_shufflevector(rows[2], rows[3], 0, 4, 1, 5);
    const Four high_01 = __builtin_shufflevector(rows[0], rows[1], 2, 6, 3, 7);
    const Four high_23 = __builtin_shufflevector(rows[2], rows[3], 2, 6, 3, 7);
    rows[0] = __builtin_shufflevector(low_01, low_23, 0, 1, 4, 5);
    rows[1] = __builtin_shufflevector(low_01, low_23, 2, 3, 6, 7);
    rows[2] = __builtin_shufflevector(high_01, high_23, 0, 1, 4, 5);
    rows[3] = __builtin_shufflevector(high_01, high_23, 2, 3, 6, 7);
    for (std::size_t k = 0; k < 4; ++k)
        std::memcpy(static_cast<char*>(to) + k * to_stride_bytes, &rows[k], sizeof(Four));
}

}  // namespace thalweg
