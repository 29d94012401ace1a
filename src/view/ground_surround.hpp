#pragma once

#include "chunk/footing.hpp"
#include "core/noise.hpp"
#include "view/ground_sheet.hpp"

namespace thalweg::view {

/// Scenery past the world's edges, so that it ends in sea or in hills like its own, and not in a wall. It is
/// only drawn: no query knows of it.
class GroundSurround {
public:
    explicit GroundSurround(const Footing& footing);

    /// Replaces the heights that lie outside the world.
    void extend(GroundSheet& sheet) const;
    /// What it comes to, far away.
    float level_m() const { return far_.height_m; }

private:
    struct Land {
        float height_m = 0;
        /// The deviation of its hills.
        float relief_m = 0;
    };
    static constexpr int kSide = 97;

    Land land_at(Vec2 place) const;

    Frame world_;
    Noise hills_;
    Land far_;
    /// A lattice over the world and as much again on each side.
    std::vector<Land> lattice_;
};

}  // namespace thalweg::view
