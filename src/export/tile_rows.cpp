#include "export/tile_rows.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/parallel.hpp"

namespace thalweg {
namespace {

/// A process may commonly have 1024 files open.
constexpr std::size_t kMostOpenFiles = 900;

/// One column of one set's tiles.
class Lane {
public:
    Lane(const TileFiles& files, int column) : files_(&files), column_(column) {}

    void take(const ExportGrid& grid, const GroundBand& band) {
        const Tiling& tiling = files_->tiling;
        const int west = column_ * tiling.step;
        const int end = band.first_row + band.rows;
        TileRow row;
        row.layers.resize(band.layers.size());
        while (tile_row_ < tiling.rows) {
            const int y = tile_row_ * tiling.step + next_;
            if (y >= end && end < grid.height) return;
            const auto at =
                static_cast<std::size_t>(std::min(y, end - 1) - band.first_row) * grid.width + west;
            row.index = next_;
            row.beyond = y >= grid.height;
            row.height_m = band.height_m.subspan(at, std::min(tiling.side, grid.width - west));
            for (std::size_t i = 0; i < row.layers.size(); ++i) row.layers[i] = &band.layers[i][at];

            if (next_ == 0) writer_ = files_->open(column_, tile_row_);
            writer_(row);
            if (++next_ < tiling.side) continue;
            writer_ = nullptr;
            next_ = 0;
            ++tile_row_;
        }
    }

private:
    const TileFiles* files_;
    int column_;
    int tile_row_ = 0;
    /// The row that the tile takes next.
    int next_ = 0;
    TileWriter writer_;
};

void interleave(const std::uint8_t* red, const std::uint8_t* green, const std::uint8_t* blue,
                const std::uint8_t* alpha, std::size_t count, std::uint8_t* __restrict rgba) {
    for (std::size_t x = 0; x < count; ++x) {
        rgba[4 * x] = red[x];
        rgba[4 * x + 1] = green[x];
        rgba[4 * x + 2] = blue[x];
        rgba[4 * x + 3] = alpha[x];
    }
}

}  // namespace

ExportGrid square_cells(const Frame& frame, int size) {
    const std::int64_t longer = std::max(frame.width, frame.height) - 1;
    if (size - 1 == longer) return ExportGrid::of(frame);
    const auto samples = [&](int own) {
        return static_cast<int>(((own - 1) * std::int64_t{size - 1} + longer - 1) / longer) + 1;
    };
    const double cell_m = frame.cell_m * static_cast<double>(longer) / (size - 1);
    return {samples(frame.width), samples(frame.height), cell_m, cell_m};
}

void write_tiles(const Context& ctx, const ExportSource& source, const ExportGrid& grid,
                 const std::vector<TileFiles>& sets) {
    std::vector<Lane> lanes;
    for (const TileFiles& files : sets) {
        for (int column = 0; column < files.tiling.columns; ++column) lanes.emplace_back(files, column);
    }
    if (lanes.size() > kMostOpenFiles) {
        throw InputError(fmt::format(
            "an export {} samples wide with {} layers would have {} files open at once, and {} is the "
            "most. Give a narrower --window or a smaller --size.",
            grid.width, source.facts().layers.size(), lanes.size(), kMostOpenFiles));
    }
    source.stream(ctx, grid, !source.facts().layers.empty(), [&](const GroundBand& band) {
        parallel_for(ctx, static_cast<int>(lanes.size()), [&](int i) { lanes[i].take(grid, band); });
    });
}

void pack_splat(const TileRow& row, int first, std::span<std::uint8_t> rgba) {
    const std::size_t count = row.height_m.size();
    const std::vector<std::uint8_t> none(count);
    const auto layer = [&](int i) {
        return first + i < std::ssize(row.layers) ? row.layers[first + i] : none.data();
    };
    interleave(layer(0), layer(1), layer(2), layer(3), count, rgba.data());
    for (std::size_t i = 4 * count; i < rgba.size(); ++i) rgba[i] = rgba[i - 4];
}

}  // namespace thalweg
