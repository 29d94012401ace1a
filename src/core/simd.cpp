#include "core/dispatch.hpp"

#include <hwy/targets.h>

#include <array>
#include <cstdint>

namespace thalweg {
namespace {

struct Level {
    Simd level;
    std::string_view name;
    std::int64_t target;
};

constexpr std::array<Level, 5> kLevels{{{Simd::scalar, "scalar", HWY_SCALAR},
                                        {Simd::sse4, "sse4", HWY_SSE4},
                                        {Simd::avx2, "avx2", HWY_AVX2},
                                        {Simd::avx512, "avx512", HWY_AVX3},
                                        {Simd::neon, "neon", HWY_NEON}}};

}  // namespace

std::vector<Simd> supported_simd_levels() {
    const std::int64_t targets = (hwy::SupportedTargets() & HWY_TARGETS) | HWY_SCALAR;
    std::vector<Simd> levels;
    for (const Level& entry : kLevels) {
        if ((targets & entry.target) != 0) levels.push_back(entry.level);
    }
    return levels;
}

Simd best_simd_level() {
    static const Simd best = supported_simd_levels().back();
    return best;
}

std::string_view simd_name(Simd level) {
    return kLevels.at(static_cast<std::size_t>(level)).name;
}

std::optional<Simd> parse_simd(std::string_view name) {
    if (name == "best") return best_simd_level();
    for (const Level& entry : kLevels) {
        if (entry.name == name) return entry.level;
    }
    return std::nullopt;
}

}  // namespace thalweg
