// A wide blur is smooth, so on a whole frame it is worked out on every few rows and a B-spline fills in the
// rest. That keeps the cost the same at any width. Columns are never skipped: each is treated alike, wherever
// the seam lies.
#include "coast/soften.hpp"

#include <array>
#include <vector>

#include "core/math.hpp"
#include "core/parallel.hpp"

namespace thalweg::coast {
namespace {

/// From the middle outward.
std::vector<float> half_kernel(double variance) {
    std::vector<double> bell(static_cast<std::size_t>(3.3 * std::sqrt(variance)) + 2);
    const auto height = [&](std::size_t i) {
        return math::exp(-0.5 * static_cast<double>(i * i) / variance);
    };
    double sum = 0;
    for (std::size_t i = 0; i < bell.size(); ++i) {
        bell[i] = height(i) - height(bell.size());  // It ends at nothing, and so leaves no ripple.
        sum += (i == 0 ? 1 : 2) * bell[i];
    }
    std::vector<float> weights(bell.size());
    std::ranges::transform(bell, weights.begin(),
                           [&](double each) { return static_cast<float>(each / sum); });
    return weights;
}

/// `line(i)` is the line that lies i samples to one side.
template <class Line>
void convolve(const std::vector<float>& weights, const Line& line, int width, float* out) {
    const float* middle = line(0);
    for (int x = 0; x < width; ++x) out[x] = weights[0] * middle[x];
    for (int i = 1; i < std::ssize(weights); ++i) {
        const float* before = line(-i);
        const float* after = line(i);
        const float weight = weights[i];
        for (int x = 0; x < width; ++x) out[x] += weight * (before[x] + after[x]);
    }
}

void soften_whole(const Context& ctx, const Frame& frame, const Grid<float>& values, double sigma,
                  Grid<float>& result) {
    const int width = frame.width;
    const int skip = std::max(1, static_cast<int>(sigma / 1.2));
    const std::vector<float> across = half_kernel(sigma * sigma);
    const std::vector<float> down =
        half_kernel(sigma * sigma - skip * (skip / 3.0));  // The spline adds the rest.
    const auto pad = static_cast<int>(across.size());

    // Row i lies on row (i - 1) * skip of the frame.
    Grid<float> knots(width, (frame.height - 1) / skip + 4);
    parallel_bands(
        ctx, knots.height(),
        [&](int first, int end) {
            std::vector<float> padded(width + 2 * pad);
            float* line = padded.data() + pad;
            for (int i = first; i < end; ++i) {
                convolve(
                    down, [&](int aside) { return values.row(frame.row((i - 1) * skip + aside)); }, width,
                    line);
                for (int x = 0; x < pad; ++x) {
                    line[-1 - x] = line[frame.column(-1 - x)];
                    line[width + x] = line[frame.column(width + x)];
                }
                convolve(
                    across, [&](int aside) { return line + aside; }, width, knots.row(i));
            }
        },
        8);
    parallel_rows(ctx, frame.height, [&](int y) {
        const float t = static_cast<float>(y % skip) / static_cast<float>(skip);
        const float u = 1 - t;
        const std::array weights{u * u * u / 6, (4 + t * t * (3 * t - 6)) / 6, (4 + u * u * (3 * u - 6)) / 6,
                                 t * t * t / 6};
        const int knot = y / skip;
        const std::array rows{knots.row(knot), knots.row(knot + 1), knots.row(knot + 2), knots.row(knot + 3)};
        float* out = result.row(y);
        for (int x = 0; x < width; ++x) {
            out[x] = weights[0] * rows[0][x] + weights[1] * rows[1][x] + weights[2] * rows[2][x] +
                     weights[3] * rows[3][x];
        }
    });
}

/// Down one block, whose north-west cell is (x, first). Where the band ends, its last row repeats.
void soften_down(const Band& band, const std::vector<float>& weights, const Grid<float>& values, int x,
                 int first, std::vector<float>& rows, Grid<float>& result) {
    constexpr int kBlock = Band::kBlock;
    const Frame& frame = band.frame();
    const auto pad = static_cast<int>(weights.size());
    const int width = std::min(kBlock, frame.width - x);
    rows.resize(static_cast<std::size_t>(kBlock) * (kBlock + 2 * pad));
    const auto row = [&](int i) { return rows.data() + static_cast<std::ptrdiff_t>(i + pad) * kBlock; };
    for (const int step : {-1, 1}) {
        std::size_t last = band.find(x, first);
        for (int i = 0; i >= -pad && i < kBlock + pad; i += step) {
            const std::size_t at = band.find(x, frame.row(first + i));
            if (at != Band::kOutside) last = at;
            std::copy_n(values.data() + last, width, row(i));
        }
    }
    std::array<float, std::size_t{kBlock} * kBlock> block{};
    convolve(weights, row, kBlock * kBlock, block.data());
    for (int i = 0; i < std::min(kBlock, frame.height - first); ++i) {
        std::copy_n(&block[std::size_t{kBlock} * i], width, &result[band.find(x, first + i)]);
    }
}

/// Along one run. Where the band ends, its last sample repeats.
void soften_across(const Band& band, const std::vector<float>& weights, const Grid<float>& values,
                   Band::Run run, int y, std::vector<float>& padded, Grid<float>& result) {
    const auto pad = static_cast<int>(weights.size());
    const int width = run.end - run.first;
    const std::size_t start = band.start(y) + run.offset;
    padded.resize(width + 2 * pad);
    float* line = padded.data() + pad;
    std::copy_n(&values[start], width, line);
    const auto extend = [&](int to, int from) {
        const std::size_t at = band.find(band.frame().column(run.first + to), y);
        line[to] = at != Band::kOutside ? values[at] : line[from];
    };
    for (int x = 0; x < pad; ++x) {
        extend(-1 - x, -x);
        extend(width + x, width + x - 1);
    }
    convolve(
        weights, [&](int aside) { return line + aside; }, width, &result[start]);
}

}  // namespace

void soften(const Context& ctx, const Band& band, const Grid<float>& values, double sigma_m,
            Grid<float>& result) {
    const Frame& frame = band.frame();
    const double sigma =
        std::clamp(sigma_m / frame.cell_m, 0.6, static_cast<double>(frame.width + frame.height));
    if (band.whole()) return soften_whole(ctx, frame, values, sigma, result);

    const std::vector<float> weights = half_kernel(sigma * sigma);
    Grid<float> half_done = band.packed_grid<float>();
    parallel_bands(
        ctx, frame.height,
        [&](int first, int /*end*/) {
            std::vector<float> scratch;
            for (const Band::Run run : band.runs(first)) {
                for (int x = run.first; x < run.end; x += Band::kBlock) {
                    soften_down(band, weights, values, x, first, scratch, half_done);
                }
            }
        },
        Band::kBlock);
    parallel_rows(ctx, frame.height, [&](int y) {
        std::vector<float> scratch;
        for (const Band::Run run : band.runs(y))
            soften_across(band, weights, half_done, run, y, scratch, result);
    });
}

}  // namespace thalweg::coast
