// Run-time choice among the copies of a kernel that Highway compiles, one for each `Simd` level. The level
// comes from the caller's context rather than from Highway's process-wide setting.
//
// Include this before <hwy/foreach_target.h>, and call `THALWEG_DISPATCH(ctx.simd, kernel)(arguments)`.
#pragma once

#define HWY_COMPILE_ALL_ATTAINABLE
#define HWY_DISABLED_TARGETS (~(HWY_SCALAR | HWY_SSE4 | HWY_AVX2 | HWY_AVX3 | HWY_NEON))
#define HWY_BROKEN_EMU128 1  // Makes the fallback one lane wide on every compiler.

#include "core/simd.hpp"

namespace thalweg::detail {

template <class Kernel>
struct KernelTable {
    Kernel scalar, sse4, avx2, avx512, neon;

    Kernel operator[](Simd level) const {
        const Kernel by_level[] = {scalar, sse4, avx2, avx512, neon};
        const Kernel chosen = by_level[static_cast<int>(level)];
        return chosen ? chosen : scalar;
    }
};

}  // namespace thalweg::detail

#define THALWEG_DISPATCH(level, kernel)                                                               \
    (::thalweg::detail::KernelTable<decltype(&N_SCALAR::kernel)>{                                     \
        &N_SCALAR::kernel, HWY_CHOOSE_SSE4(kernel), HWY_CHOOSE_AVX2(kernel), HWY_CHOOSE_AVX3(kernel), \
        HWY_CHOOSE_NEON(kernel)}[level])
