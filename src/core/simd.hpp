#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace thalweg {

/// An instruction set for the vector kernels. Every level gives the scalar result, bit for bit.
enum class Simd { scalar, sse4, avx2, avx512, neon };

/// The levels that this build has and this processor runs, slowest first.
std::vector<Simd> supported_simd_levels();
Simd best_simd_level();

std::string_view simd_name(Simd level);
/// The level called `name`, whether or not this machine has it; "best" is the fastest that it has.
std::optional<Simd> parse_simd(std::string_view name);

}  // namespace thalweg
