#include "erosion/refine.hpp"

#include "core/array_math.hpp"
#include "core/noise.hpp"
#include "core/parallel.hpp"
#include "core/resample.hpp"

namespace thalweg {
namespace {

/// The range of heights in each 3 x 3 window.
Grid<float> local_range_m(const Context& ctx, const Frame& frame, const Grid<float>& height_m) {
    return map_windows(ctx, frame, height_m, [](Window<float> around) {
        const auto high = [=](int x) {
            return std::max(std::max(around(x, -1), around(x, 1)), around(x, 0));
        };
        const auto low = [=](int x) { return std::min(std::min(around(x, -1), around(x, 1)), around(x, 0)); };
        return std::max(std::max(high(-1), high(1)), high(0)) - std::min(std::min(low(-1), low(1)), low(0));
    });
}

}  // namespace

Grid<float> refine_ground(const Context& ctx, const Frame& coarse, const Grid<float>& coarse_m,
                          const Level& level, const Domain& domain, const Mask& land, Seed seed) {
    const Frame& frame = level.frame;
    const double cell_m = level.nominal_cell_m();
    const NoiseParams bend{14 * cell_m, 2, 0.5, frame.period_m()};
    const Noise east(seed["east"], bend);
    const Noise south(seed["south"], bend);
    const Noise rough(seed["rough"], {6 * cell_m, 1, 0.5, frame.period_m()});
    const float bend_cells = 0.4F;
    const auto roughness = static_cast<float>(0.15 * level.maturity);
    const auto scale = static_cast<float>(frame.cell_m / coarse.cell_m);
    const auto first_column = static_cast<float>((frame.origin_x_m - coarse.origin_x_m) / coarse.cell_m);
    const auto first_row = static_cast<float>((frame.origin_y_m - coarse.origin_y_m) / coarse.cell_m);

    // Each sample starts as the local range, and is replaced by the new height.
    Grid<float> height_m =
        resample(ctx, coarse, local_range_m(ctx, coarse, coarse_m), frame, Interpolation::linear);
    parallel_bands(ctx, frame.height, [&](int first, int end) {
        std::vector<float> dx(frame.width);
        std::vector<float> dy(frame.width);
        std::vector<float> dz(frame.width);
        for (int y = first; y < end; ++y) {
            const Domain::Span span = domain.span(y);
            const auto count = static_cast<std::size_t>(span.end - span.first);
            east.row(ctx.simd, frame, span.first, y, {dx.data() + span.first, count});
            south.row(ctx.simd, frame, span.first, y, {dy.data() + span.first, count});
            rough.row(ctx.simd, frame, span.first, y, {dz.data() + span.first, count});
            const std::uint8_t* inside = domain.inside().row(y);
            float* out = height_m.row(y);
            for (int x = 0; x < frame.width; ++x) {
                const float column = first_column + static_cast<float>(x) * scale;
                const float row = first_row + static_cast<float>(y) * scale;
                if (inside[x] == 0) {
                    out[x] = land(x, y) != 0 ? sample_linear(coarse, coarse_m, column, row) : 0.0F;
                    continue;
                }
                const float smooth =
                    sample_cubic(coarse, coarse_m, column + dx[x] * bend_cells, row + dy[x] * bend_cells);
                // The last term keeps land that the coarse level took for sea above it, and off the flat.
                out[x] = std::max(smooth + roughness * out[x] * dz[x], 0.5F * std::abs(smooth)) +
                         0.01F * (dz[x] + 4);
            }
        }
    });
    return height_m;
}

void vary_erodibility(const Context& ctx, const Level& level, Seed seed, Grid<float>& erodibility) {
    if (erodibility.empty() || level.nominal_cell_m() < 64) return;
    const Frame& frame = level.frame;
    Grid<float> factor = Noise(seed, {8 * level.nominal_cell_m(), 1, 0.5, frame.period_m()}).grid(ctx, frame);
    parallel_rows(ctx, frame.height, [&](int y) {
        const std::span<float> row(factor.row(y), frame.width);
        for (float& value : row) value *= 0.15F;
        exp_each(ctx.simd, row);
        for (int x = 0; x < frame.width; ++x) erodibility(x, y) *= row[x];
    });
}

}  // namespace thalweg
