#include "runtime/sampling.hpp"

#include <array>
#include <cmath>
#include <cstdint>

namespace thalweg {
namespace {

/// Samples are made in squares of this side, which bounds the tiles in hand.
constexpr int kBlockSide = 256;

/// How the samples along one side of a block come from the grid's columns, or its rows.
struct Axis {
    struct Taps {
        /// The first of four in `lines`.
        std::size_t first;
        std::array<float, 4> weights;
    };
    struct Line {
        /// In `tiles`.
        std::size_t tile;
        int within;
    };
    std::vector<Taps> taps;
    std::vector<Line> lines;
    /// The first column or row of each tile that is touched.
    std::vector<int> tiles;

    /// `frame`'s columns are the lines.
    Axis(const Frame& frame, int tile_side, double first, int count, double spacing_m) {
        int end = -1;
        for (int i = 0; i < count; ++i) {
            const double place = place_among((first + i) * spacing_m, frame.width, frame.cell_m, frame.wraps);
            const int start = static_cast<int>(place) - 1;
            const int shared = i > 0 && start < end && end <= start + 4 ? end - start : 0;
            end = start + 4;
            for (int line = start + shared; line < end; ++line) add_line(frame.column(line), tile_side);
            const auto t = static_cast<float>(place - (start + 1));
            taps.push_back({lines.size() - 4,
                            {((2 - t) * t - 1) * t / 2, ((3 * t - 5) * t * t + 2) / 2,
                             ((4 - 3 * t) * t + 1) * t / 2, (t - 1) * t * t / 2}});
        }
    }

    void add_line(int line, int tile_side) {
        const int start = line - line % tile_side;
        const auto tile = static_cast<std::size_t>(std::ranges::find(tiles, start) - tiles.begin());
        if (tile == tiles.size()) tiles.push_back(start);
        lines.push_back({tile, line - start});
    }
};

float weighted(const Axis::Taps& taps, const float* values, std::size_t apart) {
    const auto& [a, b, c, d] = taps.weights;
    return (a * values[0] + d * values[3 * apart]) + (b * values[apart] + c * values[2 * apart]);
}

template <class T>
void sample_block(const TiledHeights<T>& grid, const Axis& across, const Axis& down, float* out,
                  std::size_t stride) {
    const TileCut cut(grid.frame, grid.tile_side);
    std::vector<std::size_t> numbers;
    for (const int y : down.tiles) {
        for (const int x : across.tiles) numbers.push_back(cut.number_at(x, y));
    }
    const std::vector<Tile<T>> tiles = grid.tiles(numbers);

    const std::size_t width = across.taps.size();
    std::vector<float> line(across.lines.size());
    std::vector<float> rows(down.lines.size() * width);
    float* next = rows.data();
    for (const Axis::Line& row : down.lines) {
        for (std::size_t i = 0; i < line.size(); ++i) {
            const Axis::Line& column = across.lines[i];
            const std::vector<T>& tile = *tiles[row.tile * across.tiles.size() + column.tile];
            line[i] =
                tile.empty() ? 0 : static_cast<float>(tile[row.within * grid.tile_side + column.within]);
        }
        for (const Axis::Taps& taps : across.taps) *next++ = weighted(taps, &line[taps.first], 1);
    }
    for (std::size_t y = 0; y < down.taps.size(); ++y) {
        const Axis::Taps& taps = down.taps[y];
        for (std::size_t x = 0; x < width; ++x) {
            const double sample = weighted(taps, &rows[taps.first * width + x], width);
            out[y * stride + x] = static_cast<float>(grid.zero_m + grid.step_m * sample);
        }
    }
}

}  // namespace

double place_among(double at_m, int count, double cell_m, bool wraps) {
    if (!wraps) return std::clamp(at_m / cell_m, 0.0, count - 1.0);
    const double period_m = count * cell_m;
    const double turned_m = std::fmod(at_m, period_m);  // Exact, so the same on every machine.
    return (turned_m < 0 ? turned_m + period_m : turned_m) / cell_m;
}

template <class T>
void sample_heights(const TiledHeights<T>& grid, const SampleWindow& window, double spacing_m, float* out,
                    std::size_t stride) {
    const Frame rows{grid.frame.height, 1, grid.frame.cell_m};
    // Where samples lie far apart, fewer of them make a block.
    const int side =
        static_cast<int>(std::clamp(2 * kBlockSide * grid.frame.cell_m / spacing_m, 16.0, 1.0 * kBlockSide));
    for (int y = 0, height = 0; y < window.height; y += height) {
        height = std::min(side, window.height - y);
        const Axis down(rows, grid.tile_side, static_cast<double>(window.y) + y, height, spacing_m);
        for (int x = 0, width = 0; x < window.width; x += width) {
            width = std::min(side, window.width - x);
            const Axis across(grid.frame, grid.tile_side, static_cast<double>(window.x) + x, width,
                              spacing_m);
            sample_block(grid, across, down, out + y * stride + x, stride);
        }
    }
}

template void sample_heights(const TiledHeights<float>&, const SampleWindow&, double, float*, std::size_t);
template void sample_heights(const TiledHeights<std::uint16_t>&, const SampleWindow&, double, float*,
                             std::size_t);

}  // namespace thalweg
