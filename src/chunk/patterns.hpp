// Shapes that several families share.
#pragma once

#include "chunk/workbench.hpp"

namespace thalweg {

/// From 0 to before 1.
inline float fraction(float x) {
    return x - whole_below(x);
}

/// The sine of so many whole turns, to a thousandth.
inline float sine_of_turns(float turns) {
    const float t = 0.5F - fraction(turns);
    const float arch = 8 * t * (1 - 2 * std::abs(t));
    return arch * (0.775F + 0.225F * std::abs(arch));
}

/// The random numbers of one thing.
struct Dice {
    std::uint32_t bits = 0;

    /// Its `n`th, in [0, 1).
    float unit(std::uint32_t n) const { return unit_of(scramble(bits + n * 0x9e3779b9U)); }
    /// In [-1, 1).
    float either(std::uint32_t n) const { return 2 * unit(n) - 1; }
};

/// The points in some cells of a `SpotLattice`.
struct alignas(64) Spots {
    static constexpr int kCount = 2 * kRunLength;

    /// 1 if the cell has a spot, and it is within reach; else 0.
    std::array<std::int32_t, kCount> stands;
    /// In columns and rows of the planes. They are whole 128ths, so a difference from a column is exact.
    std::array<float, kCount> x, y;
    /// In the world, in the first turn of a cylinder, and the turn that it has been moved to.
    std::array<double, kCount> x_m, y_m;
    std::array<std::int32_t, kCount> turn;
    /// For its `Dice`.
    std::array<std::uint32_t, kCount> bits;
};

/// The part within `reach_m` of the planes of a jittered lattice that is fixed in the world. There is a spot
/// in each cell, with the chance `share`.
class SpotLattice {
public:
    SpotLattice(const Workbench& bench, std::string_view purpose, double cell_m, float reach_m, float share);

    /// Calls `visit(spots)` for all of its cells, in the world's order.
    template <class Visit>
    void for_batches(Simd simd, const Visit& visit) const {
        Spots spots;  // NOLINT(*-member-init)
        for (int first = 0; first < cells_; first += Spots::kCount) {
            find(simd, first, spots);
            visit(spots);
        }
    }

private:
    [[gnu::noinline]] void find(Simd simd, int first, Spots& spots) const;

    std::uint32_t seed_;
    double cell_m_, period_m_, width_m_;
    Vec2 corner_m_;
    float reach_m_, share_;
    std::int32_t round_, west_, north_, columns_, cells_;
};

/// How angular blocks of rock lie about.
struct Blocks {
    std::string_view purpose;
    /// There is one in each square of this side, with the chance `share`.
    double cell_m = 6;
    float share = 1;
    /// Half their length, at most 7.5 m. Small ones are the commoner.
    Range<float> radius_m{1, 3};
    /// Against the radius.
    float height = 0.6F;
    /// How far each is turned from the world's joints, up to 1 for any way at all.
    float disorder = 1;
};

/// A spare plane of the height of the highest block on each column, or 0. Blocks that touch none of `wanted`
/// may be left out.
float* lay_blocks(Workbench& bench, const Blocks& blocks, const PlaneRuns& wanted);
inline float* lay_blocks(Workbench& bench, const Blocks& blocks) {
    return lay_blocks(bench, blocks, bench.focus());
}

/// A spare plane of a noise that is drawn out down the slope, into streaks that fall about `fall_m`.
float* streaks(Workbench& bench, const Texture& texture, float fall_m);

}  // namespace thalweg
