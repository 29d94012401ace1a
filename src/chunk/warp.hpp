#pragma once

#include <span>

#include "core/hash.hpp"
#include "core/simd.hpp"
#include "core/vec2.hpp"

namespace thalweg {

/// The root of all randomness in chunks. Below it things are seeded by purpose, river or block of the world,
/// and never by chunk.
constexpr Seed chunk_seed(std::int64_t world_seed) {
    return Seed(world_seed)["chunks"];
}

/// A smooth, hashed displacement of the place at which families and materials are chosen, so that their
/// borders follow no lattice. It uses no table, and is not rounded. A change to it moves every world's
/// borders.
class Warp {
public:
    /// It reaches 8.4 m along either axis, and less than this in all.
    static constexpr double kReachM = 12;

    /// `period_m` is a cylinder's circumference, else 0.
    Warp(std::int64_t world_seed, double period_m)
        : seed_(chunk_seed(world_seed)["warp"]), period_m_(period_m) {}

    Vec2 at(Vec2 place_m) const;
    /// Places along a row are taken this many at a time.
    static constexpr std::size_t kAcross = 24;
    /// The same at every crossing: `out[j * kAcross + i]` is for `(x_m[i], y_m[j])`.
    void at(Simd simd, std::span<const double, kAcross> x_m, std::span<const double> y_m, Vec2* out) const;

private:
    Seed seed_;
    double period_m_;
};

}  // namespace thalweg
