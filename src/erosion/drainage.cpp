#include "erosion/drainage.hpp"

#include "erosion/flow_tree.hpp"

namespace thalweg {

Drainage trace_drainage(const Context& ctx, const Frame& frame, const Grid<float>& height_m,
                        const Mask& land) {
    const Domain domain(ctx, frame, land);
    const FlowTree tree(ctx, domain, height_m);
    const Grid<std::uint32_t> cells = tree.cells_drained();

    Drainage drainage{Grid<std::uint8_t>(frame), Grid<float>(frame), Grid<std::uint32_t>(frame),
                      Grid<float>(frame)};
    const auto cell_m2 = static_cast<float>(frame.cell_m * frame.cell_m);
    parallel_cells(ctx, frame, [&](std::size_t i) {
        const bool on_edge = land[i] != 0 && domain.inside()[i] == 0;
        drainage.direction[i] = static_cast<std::uint8_t>(tree.direction(i));
        drainage.area_m2[i] = static_cast<float>(cells[i] + (on_edge ? 1 : 0)) * cell_m2;
        drainage.basin[i] = static_cast<std::uint32_t>(i);
        drainage.filled_m[i] = height_m[i];
    });
    tree.upstream([&](std::uint32_t cell, std::uint32_t below) {
        drainage.basin[cell] = drainage.basin[below];
        drainage.filled_m[cell] = std::max(drainage.filled_m[cell], drainage.filled_m[below]);
    });
    return drainage;
}

}  // namespace thalweg
