// A label for every cell would be as large as the heights. So water is followed from one cell of each block
// only, and only until it meets another such cell, whose answer it then shares.
#include "render/mouths.hpp"

namespace thalweg {

Grid<std::uint32_t> find_mouths(const Context& ctx, const View& view, const Mask& land,
                                const DrainageView& drainage) {
    struct Stop {
        /// A cell if it is the mouth, and otherwise a block.
        std::uint32_t index;
        bool is_mouth;
    };
    const Frame& cells = view.cells;
    const int block = view.block;
    Grid<Stop> stops = make_grid(ctx, view.blocks, [&](int column, int row) -> Stop {
        for (int x = column * block, y = row * block;;) {
            const auto here = static_cast<std::uint32_t>(land.index(x, y));
            const int direction = drainage.direction[here];
            if (direction == kOutlet) return {here, true};
            x = cells.column(x + kStepX[direction]);
            y += kStepY[direction];
            if (land(x, y) == 0) return {here, true};
            if (y % block == 0 && x % block == 0) {
                return {static_cast<std::uint32_t>(y / block * view.blocks.width + x / block), false};
            }
        }
    });

    Grid<std::uint32_t> mouths(view.blocks);
    for (std::size_t i = 0; i < stops.size(); ++i) {
        Stop last = stops[i];
        while (!last.is_mouth) last = stops[last.index];
        for (Stop* stop = &stops[i]; !stop->is_mouth;) stop = &stops[std::exchange(*stop, last).index];
        mouths[i] = last.index;
    }
    return nearest_samples(ctx, view.blocks, mouths, view.pixels);
}

}  // namespace thalweg
