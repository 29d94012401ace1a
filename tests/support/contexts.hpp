#pragma once

#include <string>
#include <vector>

#include "core/context.hpp"

namespace thalweg::test {

/// One, two and seven threads at every SIMD level that this machine has.
inline std::vector<Context> every_context() {
    std::vector<Context> contexts;
    for (const int threads : {1, 2, 7}) {
        const auto pool = make_thread_pool(threads);
        for (const Simd level : supported_simd_levels()) contexts.push_back({pool, level});
    }
    return contexts;
}

inline std::string describe(const Context& ctx) {
    return std::to_string(ctx.threads()) + " threads, " + std::string(simd_name(ctx.simd));
}

}  // namespace thalweg::test
