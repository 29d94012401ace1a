// All randomness is a hash of a seed, a purpose and a place or stable id. There is no generator state.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace thalweg {

/// The finaliser of SplitMix64 (Steele, Lea & Flood 2014).
constexpr std::uint64_t mix(std::uint64_t x) {
    x += 0x9e3779b97f4a7c15U;
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9U;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebU;
    return x ^ (x >> 31);
}

/// A position in the tree of random numbers: `Seed(7)["faults"][3]["length"].uniform(2, 15)`.
class Seed {
public:
    constexpr Seed() = default;
    constexpr explicit Seed(std::int64_t world_seed) : bits_(mix(static_cast<std::uint64_t>(world_seed))) {}

    constexpr Seed operator[](std::int64_t id) const {
        Seed child;
        child.bits_ = mix(bits_ ^ mix(static_cast<std::uint64_t>(id)));
        return child;
    }
    constexpr Seed operator[](std::string_view purpose) const {
        Seed child = *this;
        for (const char letter : purpose) child.bits_ = mix(child.bits_ ^ static_cast<unsigned char>(letter));
        return child;
    }

    constexpr std::uint64_t bits() const { return bits_; }
    /// In [0, 1).
    constexpr double unit() const { return static_cast<double>(bits_ >> 11) * 0x1p-53; }
    constexpr double uniform(double lo, double hi) const { return lo + (hi - lo) * unit(); }
    /// In [lo, hi], both included.
    constexpr int between(int lo, int hi) const { return lo + static_cast<int>(unit() * (hi - lo + 1)); }
    constexpr double sign() const { return (bits_ & 1U) != 0 ? 1.0 : -1.0; }

private:
    std::uint64_t bits_ = 0;
};

/// A fingerprint of an array's bytes, for showing that two results are the same. Not cryptographic.
template <class Array>
std::uint64_t fingerprint(const Array& values) {
    std::uint64_t state = 0xcbf29ce484222325U;  // FNV-1a
    for (const std::byte byte : std::as_bytes(std::span(values.data(), values.size()))) {
        state = (state ^ std::to_integer<std::uint64_t>(byte)) * 0x100000001b3U;
    }
    return mix(state);
}

}  // namespace thalweg
