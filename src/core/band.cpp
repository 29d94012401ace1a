#include "core/band.hpp"

#include "core/distance.hpp"

namespace thalweg {
namespace {

Frame block_frame(const Frame& frame) {
    return {band_count(frame.width, Band::kBlock), band_count(frame.height, Band::kBlock),
            frame.cell_m * Band::kBlock, frame.wraps};
}

Mask blocks_near(const Context& ctx, const Frame& frame, std::span<const std::size_t> cells, double reach_m) {
    const Frame blocks = block_frame(frame);
    Mask marked(blocks);
    for (const std::size_t cell : cells) {
        marked(static_cast<int>(cell % frame.width) / Band::kBlock,
               static_cast<int>(cell / frame.width) / Band::kBlock) = 1;
    }
    // Cells can be nearer than their blocks by almost a diagonal.
    const Grid<float> apart_m = distance_transform(ctx, blocks, marked).distance_m;
    return make_mask(ctx, blocks, [&](std::size_t i) { return apart_m[i] <= reach_m + 1.4 * blocks.cell_m; });
}

}  // namespace

Band::Band(const Frame& frame) : Band(frame, Mask(block_frame(frame), 1)) {}

Band::Band(const Context& ctx, const Frame& frame, std::span<const std::size_t> cells, double reach_m)
    : Band(frame, blocks_near(ctx, frame, cells, reach_m)) {}

Band::Band(const Frame& frame, const Mask& blocks)
    : frame_(frame), offsets_(blocks.width(), blocks.height(), -1), runs_(blocks.height()), starts_(1) {
    for (int row = 0; row < blocks.height(); ++row) {
        std::vector<Run>& runs = runs_[row];
        int cells = 0;
        for (int column = 0; column < blocks.width(); ++column) {
            if (blocks(column, row) == 0) continue;
            const int first = column * kBlock;
            if (runs.empty() || runs.back().end != first) runs.push_back({first, first, cells});
            runs.back().end = std::min(first + kBlock, frame.width);
            offsets_(column, row) = cells;
            cells += runs.back().end - first;
        }
        for (int y = row * kBlock; y < std::min((row + 1) * kBlock, frame.height); ++y) {
            starts_.push_back(starts_.back() + cells);
        }
    }
}

}  // namespace thalweg
