// Prints the hash of the solver's golden scene at every SIMD level of this machine, for
// scripts/prove-portable.
#include <fmt/core.h>

#include "support/golden_scene.hpp"

int main() {  // NOLINT(bugprone-exception-escape)
    for (const thalweg::Simd level : thalweg::supported_simd_levels()) {
        fmt::print("solver {:016x} {}\n", thalweg::test::solve_golden_scene({nullptr, level}),
                   thalweg::simd_name(level));
    }
}
