// What rocks and plants share: the chunks of an area, the ground between columns, and where nothing may lie.
#pragma once

#include <functional>
#include <memory>

#include "chunk/footing.hpp"
#include "chunk/lattice.hpp"
#include "scatter/paths.hpp"

namespace thalweg::scatter {

/// The random numbers of one cell of a lattice.
struct Dice {
    std::uint32_t bits = 0;

    static std::uint32_t row(std::uint32_t seed, int y) {
        return scramble(seed + static_cast<std::uint32_t>(y));
    }
    static Dice in_row(std::uint32_t row_bits, int x) {
        return {scramble(row_bits ^ static_cast<std::uint32_t>(x))};
    }
    /// In [0, 1). The first costs least, and decides whether the cell holds anything.
    float first() const { return unit_of(bits); }
    float unit(std::uint32_t n) const { return unit_of(scramble(bits + (n + 1) * 0x9e3779b9U)); }
};

/// One chunk, as things are laid on it. Places are metres from its north-west column, from 0 to 64.
class Plot {
public:
    Plot(const Footing& footing, const Paths* paths, const Chunk& chunk);

    Vec2 in_world(float x, float y) const { return corner_m_ + Vec2{x, y}; }
    float height_m(float x, float y) const;
    /// The rise to the east and to the south, at the nearest column.
    std::array<float, 2> rise(float x, float y) const;
    VoxelColumn column(float x, float y) const { return chunk_.column(nearest(x), nearest(y)); }
    /// Whether a disc is off every path and the spawn pad, with its centre in the world.
    bool clear(Vec2 place, double radius_m) const;

private:
    static int nearest(float at) { return std::min(static_cast<int>(2 * at + 1) / 2, kChunkSide - 1); }

    const ChunkSettings& settings_;
    /// Null if none is near.
    const Paths* paths_;
    const Chunk& chunk_;
    Vec2 corner_m_;
};

/// Calls `visit(chunk, shift_m)` for each chunk that has land or shallows in `area`, once it is moved east by
/// `shift_m`, a whole number of a cylinder's turns.
void for_chunks(const Footing& footing, const Area& area,
                const std::function<void(const Chunk&, double)>& visit);

/// Appends what `sow(chunk, list)` lays in `area`.
template <class Thing, class Sow>
void gather(const Footing& footing, const Area& area, Point3 Thing::*place, std::vector<Thing>& out,
            const Sow& sow) {
    std::vector<Thing> things;
    for_chunks(footing, area, [&](const Chunk& chunk, double shift_m) {
        things.clear();
        sow(chunk, things);
        for (Thing& thing : things) {
            (thing.*place).x += shift_m;
            if (area.holds((thing.*place).flat())) out.push_back(thing);
        }
    });
}

}  // namespace thalweg::scatter
