#include "core/resample.hpp"

#include <cmath>
#include <vector>

#include "core/math.hpp"
#include "core/parallel.hpp"

namespace thalweg {
namespace {

/// For each output sample along one axis, `count` input samples and their weights.
struct Taps {
    int count = 0;
    std::vector<int> index;
    std::vector<float> weight;
};

/// Output sample i lies at input position `start + i * step`; `fold` brings an index into the grid.
template <class Fold>
Taps make_taps(int outputs, double start, double step, Interpolation interpolation, const Fold& fold) {
    const double width = std::max(1.0, step);
    const double reach = (interpolation == Interpolation::linear ? 1.0 : 2.0) * width;
    Taps taps{.count = static_cast<int>(std::ceil(2.0 * reach))};
    for (int i = 0; i < outputs; ++i) {
        const double centre = start + i * step;
        const int first = static_cast<int>(std::floor(centre - reach)) + 1;
        const auto weight = [&](int k) {
            return kernel_weight(interpolation, std::abs(first + k - centre) / width);
        };
        double total = 0.0;
        for (int k = 0; k < taps.count; ++k) total += weight(k);
        for (int k = 0; k < taps.count; ++k) {
            taps.index.push_back(fold(first + k));
            taps.weight.push_back(static_cast<float>(weight(k) / total));
        }
    }
    return taps;
}

void filter_row(const Taps& taps, const float* in, float* out, int width) {
    const int* index = taps.index.data();
    const float* weight = taps.weight.data();
    for (int x = 0; x < width; ++x) {
        float sum = 0.0F;
        for (int k = 0; k < taps.count; ++k) sum += *weight++ * in[*index++];
        out[x] = sum;
    }
}

/// Output row `y`'s blend of the rows of `values`.
void blend_rows(const Taps& taps, int y, const Grid<float>& values, float* out) {
    const int width = values.width();
    for (int k = y * taps.count; k < (y + 1) * taps.count; ++k) {
        const float* in = values.row(taps.index[k]);
        const float weight = taps.weight[k];
        if (k == y * taps.count) {
            // Stored rather than added: reading a fresh page before writing it costs a second page fault.
            for (int x = 0; x < width; ++x) out[x] = weight * in[x];
        } else {
            for (int x = 0; x < width; ++x) out[x] += weight * in[x];
        }
    }
}

/// `std::floor` as an int, without the library call that the baseline instruction set needs.
int floor_int(float x) {
    const int truncated = static_cast<int>(x);
    return truncated - (static_cast<float>(truncated) > x ? 1 : 0);
}

}  // namespace

double kernel_weight(Interpolation interpolation, double distance) {
    if (interpolation == Interpolation::linear) return std::max(0.0, 1.0 - distance);
    if (distance < 1.0) return 1.0 + distance * distance * (1.5 * distance - 2.5);
    return distance < 2.0 ? -0.5 * (distance - 1.0) * math::square(2.0 - distance) : 0.0;
}

Grid<float> resample(const Context& ctx, const Frame& from, const Grid<float>& values, const Frame& to,
                     Interpolation interpolation) {
    if (from == to) return values.clone();
    const double step = to.cell_m / from.cell_m;
    const Taps across = make_taps(to.width, (to.origin_x_m - from.origin_x_m) / from.cell_m, step,
                                  interpolation, [&](int x) { return from.column(x); });
    const Taps down = make_taps(to.height, (to.origin_y_m - from.origin_y_m) / from.cell_m, step,
                                interpolation, [&](int y) { return from.row(y); });

    // Blending rows vectorises and filtering along one does not, so the latter runs where rows are fewer.
    Grid<float> out(to);
    if (to.height > from.height) {
        Grid<float> widened(to.width, from.height);
        parallel_rows(ctx, from.height,
                      [&](int y) { filter_row(across, values.row(y), widened.row(y), to.width); });
        parallel_rows(ctx, to.height, [&](int y) { blend_rows(down, y, widened, out.row(y)); });
    } else {
        parallel_rows(ctx, to.height, [&](int y) {
            std::vector<float> blended(from.width);
            blend_rows(down, y, values, blended.data());
            filter_row(across, blended.data(), out.row(y), to.width);
        });
    }
    return out;
}

float sample_linear(const Frame& frame, const Grid<float>& values, float column, float row) {
    const int x = floor_int(column);
    const int y = floor_int(row);
    const auto along = [&](int at_y) {
        const float* line = values.row(frame.row(at_y));
        return math::lerp(line[frame.column(x)], line[frame.column(x + 1)], column - static_cast<float>(x));
    };
    return math::lerp(along(y), along(y + 1), row - static_cast<float>(y));
}

float sample_cubic(const Frame& frame, const Grid<float>& values, float column, float row) {
    const int x = floor_int(column);
    const int y = floor_int(row);
    const std::array<float, 4> across = cubic_weights(column - static_cast<float>(x));
    const std::array<float, 4> down = cubic_weights(row - static_cast<float>(y));
    std::array<float, 4> blended{};
    if (x >= 1 && x + 2 < frame.width && y >= 1 && y + 2 < frame.height) {
        const float* line = values.row(y - 1) + x - 1;
        for (int j = 0; j < 4; ++j, line += frame.width) {
            for (int i = 0; i < 4; ++i) blended[i] += down[j] * line[i];
        }
    } else {
        for (int j = 0; j < 4; ++j) {
            const float* line = values.row(frame.row(y - 1 + j));
            for (int i = 0; i < 4; ++i) blended[i] += down[j] * line[frame.column(x - 1 + i)];
        }
    }
    return (across[0] * blended[0] + across[2] * blended[2]) +
           (across[1] * blended[1] + across[3] * blended[3]);
}

}  // namespace thalweg
