#include "tectonics/positions.hpp"

#include "core/parallel.hpp"

namespace thalweg {

Positions::Positions(const Context& ctx, const Frame& on)
    : frame(on),
      x_m(make_grid(ctx, on, [&](int x, int /*y*/) { return static_cast<float>(on.x_m(x)); })),
      y_m(make_grid(ctx, on, [&](int /*x*/, int y) { return static_cast<float>(on.y_m(y)); })) {}

void Positions::warp(const Context& ctx, Seed seed, const NoiseParams& noise, double distance_m) {
    const Grid<float> east = read(ctx, Noise(seed["east"], noise));
    const Grid<float> south = read(ctx, Noise(seed["south"], noise));
    parallel_cells(ctx, frame, [&](std::size_t i) {
        x_m[i] += east[i] * static_cast<float>(distance_m);
        y_m[i] += south[i] * static_cast<float>(distance_m);
    });
}

Grid<float> Positions::read(const Context& ctx, const Noise& noise) const {
    Grid<float> values(frame);
    const auto width = static_cast<std::size_t>(frame.width);
    parallel_rows(ctx, frame.height, [&](int y) {
        noise.at(ctx.simd, {x_m.row(y), width}, {y_m.row(y), width}, {values.row(y), width});
    });
    return values;
}

}  // namespace thalweg
