// Plain loops, compiled once for each instruction set and vectorised by the compiler. Nothing is reordered or
// fused, so every copy gives the same bits.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "core/simd.hpp"

namespace thalweg {

using Index = std::ptrdiff_t;

namespace loops {

template <class Body>
inline void plain(Index first, Index end, const Body& shared) {
    const Body body = shared;  // No store can change a local copy, so its captures stay in registers.
#ifdef __clang__
#pragma clang loop vectorize(assume_safety)
#else
#pragma GCC ivdep
#endif
    for (Index i = first; i < end; ++i) body(i);
}

template <class Body>
[[gnu::flatten]] void baseline(Index first, Index end, const Body& body) {
    plain(first, end, body);
}

#ifdef __x86_64__
template <class Body>
[[gnu::flatten, gnu::target("avx2")]] void avx2(Index first, Index end, const Body& body) {
    plain(first, end, body);
}

template <class Body>
[[gnu::flatten, gnu::target("avx512f,avx512vl,avx512bw,avx512dq")]] void avx512(Index first, Index end,
                                                                                const Body& body) {
    plain(first, end, body);
}
#endif

}  // namespace loops

/// Calls `body(i)` over [first, end). It captures by value, and no call may read what another writes.
template <class Body>
void vector_for([[maybe_unused]] Simd simd, Index first, Index end, const Body& body) {
#ifdef __x86_64__
    if (simd == Simd::avx2 || simd == Simd::avx512) return loops::avx2(first, end, body);
#endif
    loops::baseline(first, end, body);
}

/// `vector_for` with AVX-512 too, which gains only on long loops.
template <class Body>
void wide_for(Simd simd, Index first, Index end, const Body& body) {
#ifdef __x86_64__
    if (simd == Simd::avx512) return loops::avx512(first, end, body);
#endif
    vector_for(simd, first, end, body);
}

// By value, unlike the standard library's, whose references can hide a minimum from the vectoriser.
inline float lesser(float a, float b) {
    return a < b ? a : b;
}
inline float greater(float a, float b) {
    return a > b ? a : b;
}
inline float held(float x, float lo, float hi) {
    // Between constants GCC would compare and blend. A float's bits sort as it does, in two instructions.
    if (__builtin_constant_p(lo) && __builtin_constant_p(hi) && hi > 0) {
        const auto bits = [](float value) { return std::bit_cast<std::int32_t>(value); };
        if (lo >= 0) return std::bit_cast<float>(std::min(std::max(bits(x), bits(lo)), bits(hi)));
        const std::uint32_t raised = std::min<std::uint32_t>(bits(x), bits(lo));
        return std::bit_cast<float>(std::min(static_cast<std::int32_t>(raised), bits(hi)));
    }
    return lesser(greater(x, lo), hi);
}
/// `math::smoothstep` for constant ends, without its division.
inline float ramp(float from, float to, float x) {
    const float t = held((x - from) * (1.0F / (to - from)), 0.0F, 1.0F);
    return t * t * (3.0F - 2.0F * t);
}

/// Whether any of `count` values is above 0.
inline bool any_positive(const float* values, Index count) {
    int found = 0;
    for (Index i = 0; i < count; ++i) found |= values[i] > 0.0F ? 1 : 0;
    return found != 0;
}

}  // namespace thalweg
