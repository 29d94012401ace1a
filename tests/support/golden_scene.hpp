#pragma once

#include <array>
#include <cstdint>

#include "core/math.hpp"
#include "core/noise.hpp"
#include "erosion/solver.hpp"
#include "support/forcing.hpp"

namespace thalweg::test {

/// The fingerprint of the solver's golden scene, which is small enough for an emulator: a ragged island
/// solved up a ladder of grids to a wanted peak, and again by the nonlinear law across the seam of a
/// cylinder.
inline std::uint64_t solve_golden_scene(const Context& ctx) {
    FormulaForcing island;
    island.land = [shore = Noise(Seed(1), {1500, 3})](double x, double y) {
        return 1 - math::hypot((x - 3000) / 3400, (y - 3000) / 2300) + 0.2 * shore.at(x, y);
    };
    island.uplift_mm_yr = [](double x, double y) {
        return 0.8 + 2.5 * math::bump((y - 2200 - x / 4) / 1500);
    };
    island.erodibility = [](double x, double y) { return math::exp(0.5 * math::sin((x + y) / 700)); };
    island.start_m = [hills = Noise(Seed(2), {900, 4})](double x, double y) {
        return 40 + 8 * hills.at(x, y);
    };

    const FluvialParams ladder{.dt_yr = 6000, .steps = 100, .levels = 2, .peak_m = 500};
    const FluvialParams nonlinear{.k = 4e-5, .m = 0.6, .n = 1.5, .steps = 20, .receivers = 1, .levels = 1};
    return fingerprint(
        std::array{fingerprint(erode(ctx, {121, 121, 50}, island, ladder, Seed(4)).height_m),
                   fingerprint(erode(ctx, {60, 61, 100, true}, island, nonlinear, Seed(5)).height_m)});
}

}  // namespace thalweg::test
