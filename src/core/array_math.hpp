// Portable elementary functions over whole arrays, in place, in single precision.
#pragma once

#include <span>

#include "core/simd.hpp"

namespace thalweg {

void exp_each(Simd simd, std::span<float> values);
/// For values >= 0.
void pow_each(Simd simd, std::span<float> values, float exponent);

}  // namespace thalweg
