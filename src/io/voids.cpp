#include "io/voids.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

#include "core/math.hpp"
#include "core/parallel.hpp"
#include "io/raster.hpp"

namespace thalweg {
namespace {

constexpr int kFinestSweeps = 56;
constexpr int kMostSweeps = 256;
constexpr int kPlainSweeps = 6;
constexpr float kOverRelaxation = 1.9F;
constexpr int kSamplesPerTask = 1 << 14;

/// Its four neighbours; past the edge, the sample itself.
std::array<std::uint32_t, 4> neighbours(const Grid<float>& grid, std::uint32_t i) {
    const auto width = static_cast<std::uint32_t>(grid.width());
    const std::uint32_t x = i % width;
    return {x > 0 ? i - 1 : i, x + 1 < width ? i + 1 : i, i >= width ? i - width : i,
            i + width < grid.size() ? i + width : i};
}

/// Half the size. A sample is void only where all four under it are.
Grid<float> coarsen(const Context& ctx, const Grid<float>& fine) {
    return make_grid(ctx, Frame{(fine.width() + 1) / 2, (fine.height() + 1) / 2}, [&](int x, int y) {
        double sum = 0.0;
        int count = 0;
        for (int row = 2 * y; row < std::min(2 * y + 2, fine.height()); ++row) {
            for (int column = 2 * x; column < std::min(2 * x + 2, fine.width()); ++column) {
                if (std::isnan(fine(column, row))) continue;
                sum += fine(column, row);
                ++count;
            }
        }
        return count > 0 ? static_cast<float>(sum / count) : kVoid;
    });
}

/// Bilinear, at sample (x, y) of the finer grid.
float refine(const Grid<float>& coarse, int x, int y) {
    const int far_x = std::clamp(x / 2 + (x % 2 == 0 ? -1 : 1), 0, coarse.width() - 1);
    const int far_y = std::clamp(y / 2 + (y % 2 == 0 ? -1 : 1), 0, coarse.height() - 1);
    const auto along = [&](int row) { return math::lerp(coarse(x / 2, row), coarse(far_x, row), 0.25F); };
    return math::lerp(along(y / 2), along(far_y), 0.25F);
}

/// The samples are of one colour of a chessboard, so none is another's neighbour and order cannot matter.
void relax(const Context& ctx, Grid<float>& grid, const std::vector<std::uint32_t>& samples, float rate) {
    const auto task = [&](int first, int end) {
        for (int k = first; k < end; ++k) {
            const auto [west, east, north, south] = neighbours(grid, samples[k]);
            const float mean = 0.25F * ((grid[west] + grid[east]) + (grid[north] + grid[south]));
            grid[samples[k]] = math::lerp(grid[samples[k]], mean, rate);
        }
    };
    parallel_bands(ctx, static_cast<int>(samples.size()), task, kSamplesPerTask);
}

/// Laplace's equation, coarse to fine, in time linear in the number of samples however wide a void is.
void fill_level(const Context& ctx, Grid<float>& grid, int sweeps) {  // NOLINT(misc-no-recursion)
    if (std::ranges::none_of(grid, [](float value) { return std::isnan(value); })) return;
    Grid<float> coarse = coarsen(ctx, grid);
    fill_level(ctx, coarse, std::min(2 * sweeps, kMostSweeps));

    std::array<std::vector<std::uint32_t>, 2> voids;
    for (int y = 0; y < grid.height(); ++y) {
        for (int x = 0; x < grid.width(); ++x) {
            if (!std::isnan(grid(x, y))) continue;
            voids[(x + y) % 2].push_back(static_cast<std::uint32_t>(grid.index(x, y)));
            grid(x, y) = refine(coarse, x, y);
        }
    }
    for (int sweep = 0; sweep < sweeps; ++sweep) {
        // Over-relaxation leaves a chequer, which the last sweeps remove.
        const float rate = sweep < sweeps - kPlainSweeps ? kOverRelaxation : 1.0F;
        for (const auto& colour : voids) relax(ctx, grid, colour, rate);
    }
}

}  // namespace

std::size_t flood_sea_voids(Grid<float>& height_m, float sea_level_m, float shore_m) {
    Mask seen(height_m.width(), height_m.height());
    std::vector<std::uint32_t> region;
    std::size_t flooded = 0;
    const auto visit = [&](int x, int y) {
        if (!std::isnan(height_m(x, y)) || seen(x, y) != 0) return;
        seen(x, y) = 1;
        region.assign(1, static_cast<std::uint32_t>(height_m.index(x, y)));
        std::int64_t shore_majority = 0;
        for (std::size_t k = 0; k < region.size(); ++k) {
            for (const std::uint32_t next : neighbours(height_m, region[k])) {
                if (!std::isnan(height_m[next])) {
                    shore_majority += std::abs(height_m[next] - sea_level_m) <= shore_m ? 1 : -1;
                } else if (seen[next] == 0) {
                    seen[next] = 1;
                    region.push_back(next);
                }
            }
        }
        if (shore_majority < 0) return;
        for (const std::uint32_t i : region) height_m[i] = sea_level_m;
        flooded += region.size();
    };
    for (int x = 0; x < height_m.width(); ++x) {
        visit(x, 0);
        visit(x, height_m.height() - 1);
    }
    for (int y = 0; y < height_m.height(); ++y) {
        visit(0, y);
        visit(height_m.width() - 1, y);
    }
    return flooded;
}

void fill_voids(const Context& ctx, Grid<float>& height_m) {
    fill_level(ctx, height_m, kFinestSweeps);
}

}  // namespace thalweg
