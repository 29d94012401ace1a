// Whole stages, one by one. Each label is a fingerprint of the result: tuning must not change it.
#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include "climate/climate_maps.hpp"
#include "core/distance.hpp"
#include "core/noise.hpp"
#include "erosion/drainage.hpp"
#include "erosion/solver.hpp"
#include "globe/globe.hpp"
#include "tectonics/block.hpp"
#include "tectonics/plate_world.hpp"
#include "water/alluvium.hpp"

namespace thalweg {
namespace {

void report(benchmark::State& state, std::uint64_t cells, const Grid<float>& result) {
    state.counters["per_cell"] = {static_cast<double>(cells), benchmark::Counter::kIsIterationInvariantRate |
                                                                  benchmark::Counter::kInvert};
    state.SetLabel(fmt::format("{:016x}", fingerprint(result)));
}

void block(benchmark::State& state) {
    const auto side = static_cast<int>(state.range(0));
    const FluvialParams params{.steps = 50,
                               .diffusion_m2_yr = 0.005,
                               .receivers = static_cast<int>(state.range(1)),
                               .hillslope_area_m2 = 0,
                               .max_slope_deg = 90,
                               .deposition = 0,
                               .grade = 0,
                               .levels = 1};
    const Context ctx{nullptr, state.range(2) != 0 ? best_simd_level() : Simd::scalar};
    Landscape landscape;
    while (state.KeepRunning())
        landscape = erode(ctx, {side, side, 8}, *make_block(0.25, Seed(7)), params, Seed(7));
    report(state, landscape.cell_steps, landscape.height_m);
}
BENCHMARK(block)
    ->ArgNames({"side", "receivers", "simd"})
    ->ArgsProduct({{257, 1025}, {1, 2}, {0, 1}})
    ->Unit(benchmark::kMillisecond);

void island(benchmark::State& state) {
    const auto side = static_cast<int>(state.range(0));
    const Frame frame{side, side, 14280.0 / (side - 1)};
    const Context ctx{make_thread_pool(static_cast<int>(state.range(1)))};
    const Seed seed(7);
    const auto forcing = make_plate_world(ctx, frame, {}, seed);
    Landscape landscape;
    while (state.KeepRunning()) {
        landscape = erode(ctx, frame, *forcing, {.peak_m = sustained_peak_m(frame, {}, {}, seed)}, seed);
        lay_alluvium(ctx, frame, {}, seed, landscape);
    }
    report(state, frame.size(), landscape.height_m);
}
BENCHMARK(island)
    ->ArgNames({"side", "threads"})
    ->ArgsProduct({{447, 1786}, {1, 2}})
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);

const Frame kMillion{1000, 1000, 8};

void noise(benchmark::State& state) {
    Grid<float> values;
    while (state.KeepRunning()) values = Noise(Seed(1), {100}).grid({}, kMillion);
    report(state, kMillion.size(), values);
}
BENCHMARK(noise)->Unit(benchmark::kMillisecond);

void drain_rough_ground(benchmark::State& state) {
    const Grid<float> height_m = Noise(Seed(1), {800, 5}).grid({}, kMillion);
    const Mask land(kMillion, 1);
    Drainage drainage;
    while (state.KeepRunning()) drainage = trace_drainage({}, kMillion, height_m, land);
    report(state, kMillion.size(), drainage.area_m2);
}
BENCHMARK(drain_rough_ground)->Unit(benchmark::kMillisecond);

void distance(benchmark::State& state) {
    const Grid<float> values = Noise(Seed(1), {2000, 5}).grid({}, kMillion);
    Mask marked(kMillion);
    for (std::size_t i = 0; i < marked.size(); ++i) marked[i] = values[i] > 1 ? 1 : 0;
    DistanceField field;
    while (state.KeepRunning()) field = distance_transform({}, kMillion, marked);
    report(state, kMillion.size(), field.distance_m);
}
BENCHMARK(distance)->Unit(benchmark::kMillisecond);

void globe(benchmark::State& state) {
    const Context ctx{make_thread_pool()};
    const GlobeParams params{.regions = static_cast<int>(state.range(0))};
    Globe made;
    while (state.KeepRunning()) made = make_globe(ctx, Seed(1), params);
    report(state, params.regions, rasterise(ctx, made.mesh, made.elevation_m, 360, 180));
}
BENCHMARK(globe)
    ->Arg(10'000)
    ->Arg(204'000)
    ->Arg(640'000)
    ->Arg(6'400'000)
    ->Unit(benchmark::kMillisecond)
    ->UseRealTime();

void planet_climate(benchmark::State& state) {
    const Frame map{1024, 512, 1, true};
    Grid<float> relief_m = Noise(Seed(1), {250, 6, 0.5, map.period_m()}).grid({}, map);
    for (float& height_m : relief_m) height_m = 1500 * (height_m - 0.5F);
    ClimateMaps maps;
    while (state.KeepRunning())
        maps = map_climate({}, make_planet_climate({}, relief_m, 6.371e6, {}), relief_m);
    report(state, map.size(), maps.rain_mm_yr);
}
BENCHMARK(planet_climate)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace thalweg
