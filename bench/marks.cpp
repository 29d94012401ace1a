// Paths and trails.
#include <benchmark/benchmark.h>

#include "core/hash.hpp"
#include "environment/trails.hpp"
#include "scatter/paths.hpp"

namespace thalweg {
namespace {

/// Forty of 500 m, that wander over a square of 700 m.
scatter::Paths network() {
    scatter::Paths paths;
    for (int id = 0; id < 40; ++id) {
        const Seed seed = Seed(3)[id];
        scatter::Path path{{{seed["x"].uniform(0, 700), seed["y"].uniform(0, 700)}},
                           id % 2 == 0 ? 2.5 : 0.35};
        for (int step = 0; step < 50; ++step)
            path.points_m.push_back(path.points_m.back() + Vec2::heading(id + seed[step].uniform(0, 1)) * 10);
        paths.add(path);
    }
    return paths;
}

void thousand_nearest_paths(benchmark::State& state) {
    const scatter::Paths paths = network();
    while (state.KeepRunning()) {
        for (int i = 0; i < 1000; ++i)
            benchmark::DoNotOptimize(paths.nearest_path({Seed(i).uniform(0, 700), Seed(~i).uniform(0, 700)}));
    }
}
BENCHMARK(thousand_nearest_paths)->Unit(benchmark::kMillisecond);

void path_mask_4096(benchmark::State& state) {
    const scatter::Paths paths = network();
    std::vector<std::uint8_t> rgba(std::size_t{4} * 4096 * 4096);
    while (state.KeepRunning()) paths.draw_mask({{}, 0.175, 4096, 4096}, rgba.data());
}
BENCHMARK(path_mask_4096)->Unit(benchmark::kMillisecond);

/// At time scale 60, in snow that falls and drifts. The walker goes round and round a field, until it is
/// covered in tracks.
struct Walk : environment::TrailGround {
    environment::Trails trails;
    int updates = 0;

    environment::Underfoot underfoot(Vec2 /*place*/) const override { return {}; }
    float snow_m(Vec2 /*place*/) const override { return 0.3F + 5e-6F * static_cast<float>(updates); }
    environment::Blown blown(Vec2 /*place*/) const override { return {.snow = 1e-4F}; }

    void update() {
        const Vec2 at = Vec2::heading(0.002 * updates) * 12 + Vec2::heading(0.0007 * updates) * 6;
        trails.follow(at);
        trails.press({.place_m = {at.x, at.y, updates % 30 < 20 ? 0.0 : 1.0}}, *this);
        trails.advance(1, *this);
        ++updates;
    }
};

void trails_update(benchmark::State& state) {
    Walk walk;
    while (state.KeepRunning()) walk.update();
    state.counters["tiles"] = static_cast<double>(walk.trails.marked_tiles());
}
BENCHMARK(trails_update)->Iterations(20000)->Unit(benchmark::kMicrosecond);

void trail_depth(benchmark::State& state) {
    Walk walk;
    while (walk.updates < 5000) walk.update();
    for (int i = 0; state.KeepRunning(); ++i)
        benchmark::DoNotOptimize(walk.trails.depth_m({Seed(i).uniform(-18, 18), Seed(~i).uniform(-18, 18)}));
}
BENCHMARK(trail_depth);

}  // namespace
}  // namespace thalweg
