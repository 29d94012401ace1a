#include "core/array_math.hpp"

#include "core/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/array_math.cpp"
#include <hwy/foreach_target.h>

#include "core/vector_math-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace thalweg::HWY_NAMESPACE {

void exp_kernel(float* values, std::size_t count) {
    for_lanes<float>(0, count, [&](auto d, std::size_t i) HWY_ATTR {
        hn::StoreU(exp2(d, hn::LoadU(d, values + i) * hn::Set(d, 1.44269504F)), d, values + i);
    });
}

void pow_kernel(float* values, std::size_t count, float exponent) {
    for_lanes<float>(0, count, [&](auto d, std::size_t i) HWY_ATTR {
        hn::StoreU(pow(d, hn::LoadU(d, values + i), exponent), d, values + i);
    });
}

}  // namespace thalweg::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thalweg {

void exp_each(Simd simd, std::span<float> values) {
    THALWEG_DISPATCH(simd, exp_kernel)(values.data(), values.size());
}

void pow_each(Simd simd, std::span<float> values, float exponent) {
    THALWEG_DISPATCH(simd, pow_kernel)(values.data(), values.size(), exponent);
}

}  // namespace thalweg
#endif
