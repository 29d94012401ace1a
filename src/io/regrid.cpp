#include "io/regrid.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/math.hpp"
#include "core/parallel.hpp"

namespace thalweg {
namespace {

double catmull_rom(double distance) {
    const double t = std::abs(distance);
    if (t < 1.0) return (1.5 * t - 2.5) * t * t + 1.0;
    return t < 2.0 ? ((-0.5 * t + 2.5) * t - 4.0) * t + 2.0 : 0.0;
}

/// The source samples along one axis that make one new sample.
struct Taps {
    int first = 0;
    std::vector<double> weights;
    /// Those under the kernel's main lobe, which bound the result.
    int near_first = 0;
    int near_last = 0;

    /// `step` is the new spacing in source samples, of which there are `count`.
    void place(double position, double step, int count) {
        const int last = count - 1;
        position = std::clamp(position, 0.0, static_cast<double>(last));
        const double width = std::max(step, 1.0);
        const auto first_within = [&](double reach) {
            return static_cast<int>(std::floor(position - reach)) + 1;
        };
        const auto last_within = [&](double reach) {
            return static_cast<int>(std::ceil(position + reach)) - 1;
        };
        near_first = std::max(first_within(width), 0);
        near_last = std::min(last_within(width), last);
        first = std::max(first_within(2 * width), 0);
        const int end = std::min(last_within(2 * width), last) + 1;
        weights.assign(end - first, 0.0);

        double total = 0.0;
        for (int i = first_within(2 * width); i <= last_within(2 * width); ++i) {
            const double weight = catmull_rom((i - position) / width);
            const int edge = std::clamp(i, 0, last);
            // Past the edge the ground goes on at its slope; repeating the last sample would flatten a
            // margin.
            weights[edge - first] += 2 * weight;
            weights[std::clamp(2 * edge - i, first, end - 1) - first] -= weight;
            total += weight;
        }
        for (double& weight : weights) weight /= total;
    }

    template <class Sample>
    float apply(const Sample& sample) const {
        double sum = 0.0;
        for (int k = 0; k < std::ssize(weights); ++k) sum += weights[k] * sample(first + k);
        float lo = sample(near_first);
        float hi = lo;
        for (int i = near_first + 1; i <= near_last; ++i) {
            lo = std::min(lo, sample(i));
            hi = std::max(hi, sample(i));
        }
        return std::clamp(static_cast<float>(sum), lo, hi);
    }
};

std::vector<double> tabulate(const std::function<double(int)>& position, int count) {
    std::vector<double> positions(count);
    for (int i = 0; i < count; ++i) positions[i] = position(i);
    return positions;
}

std::vector<Taps> make_taps(const std::vector<double>& positions, int source_count) {
    std::vector<Taps> taps(positions.size());
    for (std::size_t i = 0; i < positions.size(); ++i) {
        const double step = std::abs(positions[i] - positions[i > 0 ? i - 1 : positions.size() > 1 ? 1 : 0]);
        taps[i].place(positions[i], step, source_count);
    }
    return taps;
}

bool is_identity(const std::vector<double>& positions, int source_count) {
    int expected = 0;
    return std::ssize(positions) == source_count &&
           std::ranges::all_of(positions, [&](double position) { return position == expected++; });
}

Grid<float> regrid_aligned(const Context& ctx, Grid<float> source, const std::vector<double>& columns,
                           const std::vector<double>& rows) {
    if (is_identity(columns, source.width()) && is_identity(rows, source.height())) return source;
    const std::vector<Taps> across = make_taps(columns, source.width());
    const std::vector<Taps> down = make_taps(rows, source.height());
    Grid<float> result(static_cast<int>(columns.size()), static_cast<int>(rows.size()));
    parallel_bands(ctx, result.height(), [&](int first, int end) {
        std::vector<float> line(source.width());
        for (int y = first; y < end; ++y) {
            for (int x = 0; x < source.width(); ++x)
                line[x] = down[y].apply([&](int row) { return source(x, row); });
            for (int x = 0; x < result.width(); ++x)
                result(x, y) = across[x].apply([&](int column) { return line[column]; });
        }
    });
    return result;
}

Grid<float> regrid_rotated(const Context& ctx, const Grid<float>& source, const std::vector<double>& us,
                           const std::vector<double>& vs, const std::array<double, 6>& t) {
    const double du = us[1] - us[0];
    const double dv = vs[1] - vs[0];
    const double column_step = math::hypot(t[1] * du, t[2] * dv);
    const double row_step = math::hypot(t[4] * du, t[5] * dv);
    Grid<float> result(static_cast<int>(us.size()), static_cast<int>(vs.size()));
    parallel_rows(ctx, result.height(), [&](int y) {
        Taps across;
        Taps down;
        for (int x = 0; x < result.width(); ++x) {
            across.place(t[0] + t[1] * us[x] + t[2] * vs[y], column_step, source.width());
            down.place(t[3] + t[4] * us[x] + t[5] * vs[y], row_step, source.height());
            result(x, y) = down.apply(
                [&](int row) { return across.apply([&](int column) { return source(column, row); }); });
        }
    });
    return result;
}

}  // namespace

Grid<float> regrid(const Context& ctx, Grid<float> source, const Sampling& sampling, const Frame& to) {
    const std::vector<double> across = tabulate(sampling.across, to.width);
    const std::vector<double> down = tabulate(sampling.down, to.height);
    if (sampling.rotation) return regrid_rotated(ctx, source, across, down, *sampling.rotation);
    if (sampling.transposed) {
        source = make_grid(ctx, Frame{source.height(), source.width()},
                           [&](int x, int y) { return source(y, x); });
    }
    return regrid_aligned(ctx, std::move(source), across, down);
}

}  // namespace thalweg
