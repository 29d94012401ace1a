// Every filter here is separable and works on a bundle of rows or columns at once, one to a lane. The inner
// loops then run across lanes, so they vectorise in both directions, and a bundle stays in the cache for
// all of its passes.
#include "core/filters.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <vector>

#include "core/math.hpp"
#include "core/parallel.hpp"

namespace thalweg {
namespace {

constexpr int kLanes = 16;
constexpr int kLinesPerTask = 4 * kLanes;

template <class T>
using Lanes = std::array<T, kLanes>;
template <class T>
using Bundle = std::vector<Lanes<T>>;

struct Axis {
    int length = 0;
    bool wraps = false;

    /// The sample that position `i` stands for.
    std::int64_t operator[](std::int64_t i) const {
        if (i >= 0 && i < length) return i;
        if (wraps) return (i % length + length) % length;
        return i < 0 ? 0 : length - 1;
    }
};

template <class T>
void load_rows(const Grid<float>& grid, int first, int count, Bundle<T>& bundle) {
    Lanes<const float*> rows{};
    for (int lane = 0; lane < kLanes; ++lane) rows[lane] = grid.row(first + std::min(lane, count - 1));
    for (int x = 0; x < grid.width(); ++x) {
        for (int lane = 0; lane < kLanes; ++lane) bundle[x][lane] = rows[lane][x];
    }
}

template <class T>
void store_rows(const Bundle<T>& bundle, int first, int count, Grid<float>& grid) {
    for (int lane = 0; lane < count; ++lane) {
        float* row = grid.row(first + lane);
        for (int x = 0; x < grid.width(); ++x) row[x] = static_cast<float>(bundle[x][lane]);
    }
}

template <class T>
void load_columns(const Grid<float>& grid, int first, int count, Bundle<T>& bundle) {
    for (int y = 0; y < grid.height(); ++y) {
        const float* from = grid.row(y) + first;
        for (int lane = 0; lane < count; ++lane) bundle[y][lane] = from[lane];
    }
}

template <class T>
void store_columns(const Bundle<T>& bundle, int first, int count, Grid<float>& grid) {
    for (int y = 0; y < grid.height(); ++y) {
        float* to = grid.row(y) + first;
        for (int lane = 0; lane < count; ++lane) to[lane] = static_cast<float>(bundle[y][lane]);
    }
}

/// Runs `filter(axis, bundle, spare)`, which leaves its result in `bundle`, along rows and then columns.
template <class T, class Filter>
Grid<float> filter_both_ways(const Context& ctx, const Frame& frame, const Grid<float>& values,
                             const Filter& filter) {
    Grid<float> result(frame);
    if (result.empty()) return result;
    const auto sweep = [&](Axis axis, int lines, const Grid<float>& source, auto load, auto store) {
        const auto task = [&](int first, int end) {
            Bundle<T> bundle(axis.length);
            Bundle<T> spare(axis.length);
            for (int line = first; line < end; line += kLanes) {
                const int count = std::min(kLanes, end - line);
                load(source, line, count, bundle);
                filter(axis, bundle, spare);
                store(bundle, line, count, result);
            }
        };
        parallel_bands(ctx, lines, task, kLinesPerTask);
    };
    sweep({frame.width, frame.wraps}, frame.height, values, load_rows<T>, store_rows<T>);
    sweep({frame.height, false}, frame.width, result, load_columns<T>, store_columns<T>);
    return result;
}

/// Van Herk (1992) and Gil & Werman (1993): cut into blocks as long as the window, every window is the
/// tail of one block and the head of the next.
template <class Pick>
void slide_extreme(Axis axis, int radius, Pick pick, const Bundle<float>& in, Bundle<float>& out) {
    const auto both = [pick](Lanes<float> a, const Lanes<float>& b) {
        for (int lane = 0; lane < kLanes; ++lane) a[lane] = pick(a[lane], b[lane]);
        return a;
    };
    radius = std::min(radius, axis.wraps ? axis.length / 2 : axis.length - 1);
    const int window = 2 * radius + 1;
    for (int block = 0; block < axis.length; block += window) {
        const int end = std::min(block + window, axis.length);
        Lanes<float> tail = in[axis[block + radius]];
        for (int i = block + window - 1; i >= block; --i) {
            tail = both(in[axis[i - radius]], tail);
            if (i < end) out[i] = tail;
        }
        Lanes<float> head = in[axis[block + radius + 1]];
        for (int i = block + 1; i < end; ++i) {
            head = both(head, in[axis[i + radius]]);
            out[i] = both(out[i], head);
        }
    }
}

template <class Pick>
Grid<float> sliding_extreme(const Context& ctx, const Frame& frame, const Grid<float>& values, int radius,
                            Pick pick) {
    if (radius <= 0) return values.clone();
    return filter_both_ways<float>(ctx, frame, values,
                                   [&](Axis axis, Bundle<float>& bundle, Bundle<float>& spare) {
                                       slide_extreme(axis, radius, pick, bundle, spare);
                                       bundle.swap(spare);
                                   });
}

/// A box with one more sample at each end that counts only in part, so that it can have any variance
/// (Gwosdek, Grewenig, Bruhn & Weickert 2011).
struct Box {
    std::int64_t radius = 0;
    double end_weight = 0.0;
};

Box box_of_variance(double variance) {
    const double r = std::floor((std::sqrt(12.0 * variance + 1.0) - 1.0) / 2.0);
    const double missing = (2.0 * r + 1.0) * (variance - r * (r + 1.0) / 3.0);
    return {static_cast<std::int64_t>(r), missing / (2.0 * (math::square(r + 1.0) - variance))};
}

/// For each lane, a number that, added and taken away, rounds a sample to a step so coarse that a window's
/// sum is exact in a double. A running sum then cannot drift, and does not depend on where it began.
Lanes<double> rounding_offsets(const Bundle<double>& bundle, Box box) {
    Lanes<double> offsets{};
    for (const Lanes<double>& sample : bundle) {
        for (int lane = 0; lane < kLanes; ++lane) {
            offsets[lane] = std::max(offsets[lane], std::abs(sample[lane]));
        }
    }
    const auto window_bits = static_cast<int>(std::bit_width(static_cast<std::uint64_t>(2 * box.radius + 2)));
    for (double& offset : offsets) {
        int value_bits = 0;
        std::frexp(offset, &value_bits);
        offset = std::ldexp(1.5, value_bits + window_bits);
    }
    return offsets;
}

/// The sum of the window about sample 0, in time that the axis bounds however large the radius.
Lanes<double> first_window_sum(Axis axis, std::int64_t radius, const Bundle<double>& in) {
    Lanes<double> sum{};
    const auto add = [&](std::int64_t i, std::int64_t times) {
        const Lanes<double>& sample = in[axis[i]];
        for (int lane = 0; lane < kLanes; ++lane) sum[lane] += static_cast<double>(times) * sample[lane];
    };
    const std::int64_t window = 2 * radius + 1;
    const std::int64_t length = axis.length;
    if (axis.wraps) {
        for (std::int64_t i = 0; i < std::min(window, length); ++i) {
            add(i - radius, (window - i + length - 1) / length);
        }
    } else {
        add(0, radius);
        for (std::int64_t i = 0; i <= std::min(radius, length - 1); ++i) add(i, 1);
        add(length - 1, std::max<std::int64_t>(radius - (length - 1), 0));
    }
    return sum;
}

void slide_box(Axis axis, Box box, Lanes<double> offsets, const Bundle<double>& in, Bundle<double>& out) {
    const double scale = 1.0 / (2.0 * (static_cast<double>(box.radius) + box.end_weight) + 1.0);
    Lanes<double> sum = first_window_sum(axis, box.radius, in);
    for (int i = 0; i < axis.length; ++i) {
        const double* before = in[axis[i - box.radius - 1]].data();
        const double* oldest = in[axis[i - box.radius]].data();
        const double* after = in[axis[i + box.radius + 1]].data();
        Lanes<double> mean{};  // A local cannot alias the input, so the loop vectorises.
        for (int lane = 0; lane < kLanes; ++lane) {
            const double exact = (sum[lane] + box.end_weight * (before[lane] + after[lane])) * scale;
            sum[lane] += after[lane] - oldest[lane];
            mean[lane] = (exact + offsets[lane]) - offsets[lane];
        }
        out[i] = mean;
    }
}

Grid<float> blur(const Context& ctx, const Frame& frame, const Grid<float>& values, Box box, int passes) {
    return filter_both_ways<double>(ctx, frame, values,
                                    [&](Axis axis, Bundle<double>& bundle, Bundle<double>& spare) {
                                        const Lanes<double> offsets = rounding_offsets(bundle, box);
                                        for (Lanes<double>& sample : bundle) {
                                            for (int lane = 0; lane < kLanes; ++lane) {
                                                sample[lane] = (sample[lane] + offsets[lane]) - offsets[lane];
                                            }
                                        }
                                        for (int pass = 0; pass < passes; ++pass) {
                                            slide_box(axis, box, offsets, bundle, spare);
                                            bundle.swap(spare);
                                        }
                                    });
}

}  // namespace

Grid<float> sliding_min(const Context& ctx, const Frame& frame, const Grid<float>& values, int radius) {
    return sliding_extreme(ctx, frame, values, radius, [](float a, float b) { return b < a ? b : a; });
}

Grid<float> sliding_max(const Context& ctx, const Frame& frame, const Grid<float>& values, int radius) {
    return sliding_extreme(ctx, frame, values, radius, [](float a, float b) { return b > a ? b : a; });
}

Grid<float> box_blur(const Context& ctx, const Frame& frame, const Grid<float>& values, int radius) {
    if (radius <= 0) return values.clone();
    return blur(ctx, frame, values, {.radius = radius}, 1);
}

Grid<float> gaussian_blur(const Context& ctx, const Frame& frame, const Grid<float>& values, double sigma_m) {
    constexpr int kPasses = 3;
    constexpr double kWidestCells = 1e7;  // Far past any grid, and a window's sum still fits a double.
    if (!(sigma_m > 0.0)) return values.clone();
    const double sigma = std::min(sigma_m / frame.cell_m, kWidestCells);
    return blur(ctx, frame, values, box_of_variance(sigma * sigma / kPasses), kPasses);
}

}  // namespace thalweg
