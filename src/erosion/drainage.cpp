#include "erosion/drainage.hpp"

#include "erosion/flow_tree.hpp"

namespace thalweg {
namespace {

Grid<float> drained_m2(const Context& ctx, const FlowTree& tree, const Mask& land) {
    const Frame& frame = tree.domain().frame();
    const Grid<std::uint32_t> cells = tree.cells_drained();
    const auto cell_m2 = static_cast<float>(frame.cell_m * frame.cell_m);
    return make_grid(ctx, frame, [&](int x, int y) {
        const bool on_edge = land(x, y) != 0 && tree.domain().inside()(x, y) == 0;
        return static_cast<float>(cells(x, y) + (on_edge ? 1 : 0)) * cell_m2;
    });
}

}  // namespace

Drainage trace_drainage(const Context& ctx, const Frame& frame, const Grid<float>& height_m,
                        const Mask& land) {
    const Domain domain(ctx, frame, land);
    const FlowTree tree(ctx, domain, height_m);
    Grid<float> area_m2 = drained_m2(ctx, tree, land);
    Drainage drainage = paths_of(ctx, tree, height_m);
    drainage.area_m2 = std::move(area_m2);
    return drainage;
}

Drainage paths_of(const Context& ctx, const FlowTree& tree, const Grid<float>& height_m) {
    const Frame& frame = tree.domain().frame();
    Drainage drainage{.direction = Grid<std::uint8_t>(frame), .filled_m = Grid<float>(frame)};
    parallel_rows(ctx, frame.height, [&](int y) {
        std::uint8_t* direction = drainage.direction.row(y);
        const std::size_t start = height_m.index(0, y);
        for (int x = 0; x < frame.width; ++x)
            direction[x] = static_cast<std::uint8_t>(tree.direction(start + x));
        std::copy_n(height_m.row(y), frame.width, drainage.filled_m.row(y));
    });
    tree.upstream(
        [&](std::uint32_t cell, std::uint32_t below) {
            drainage.filled_m[cell] = std::max(drainage.filled_m[cell], drainage.filled_m[below]);
        },
        drainage.filled_m);
    return drainage;
}

}  // namespace thalweg
