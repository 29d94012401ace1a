// What droplets did at a sample in one round, as three fixed-point sums in one word. Integers, so the order
// of the droplets does not matter; one word, so a step costs one addition.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

namespace thalweg::tally {

constexpr int kHeightBits = 23;
/// To a cell's height, and to a visit.
constexpr float kHeightUnits = 2048.0F;
constexpr float kVisitUnits = 8.0F;

/// Of one step's word, in which no field overflows. They vectorise as the floats do, and a whole word would
/// not.
struct Halves {
    std::uint32_t low, high;
};

inline Halves pack(float cut, float fill, float visit) {
    const auto whole = [](float x) {
        // NOLINTNEXTLINE(bugprone-incorrect-roundings): x is never negative, and lround would not vectorise.
        return static_cast<std::uint32_t>(static_cast<std::int32_t>(x + 0.5F));
    };
    const std::uint32_t filled = whole(fill * kHeightUnits);
    return {whole(cut * kHeightUnits) | filled << kHeightBits,
            filled >> (32 - kHeightBits) | whole(visit * kVisitUnits) << (2 * kHeightBits - 32)};
}

inline std::uint64_t join(const std::uint32_t* halves) {
    static_assert(std::endian::native == std::endian::little);
    std::uint64_t word = 0;
    std::memcpy(&word, halves, sizeof(word));
    return word;
}

inline float field(std::uint64_t sums, int place) {
    return static_cast<float>(static_cast<std::int32_t>(sums >> (place * kHeightBits)) &
                              ((1 << kHeightBits) - 1));
}
inline float cut(std::uint64_t sums) {
    return field(sums, 0) * (1.0F / kHeightUnits);
}
inline float fill(std::uint64_t sums) {
    return field(sums, 1) * (1.0F / kHeightUnits);
}
inline float visits(std::uint64_t sums) {
    return field(sums, 2) * (1.0F / kVisitUnits);
}

}  // namespace thalweg::tally
