// Moves minutes or hours of runoff in one pass: down the slopes as a kinematic wave, and through nested
// hollows by fill, spill and merge (Barnes, Callaghan & Wickert 2021).
#pragma once

#include "environment/ground_cells.hpp"

namespace thalweg::environment {

/// It holds nothing that cannot be worked out again from the terrain.
class Drainage {
public:
    /// Both are in drops, and indexed as the planes are. `water` goes in as what each cell has and gains in
    /// `seconds`, and comes out as what stays there. Passing water fills `thirst`, which is lowered by as
    /// much. Gives the drops that left the window or reached the sea. It sets the speeds of ponds and rivers.
    std::int64_t route(GroundCells& cells, double seconds, std::int64_t* water, std::int32_t* thirst);

private:
    /// A cell, and the neighbours that it drains to: one along each axis at most.
    struct Step {
        std::int32_t cell = 0;
        /// Of what leaves it.
        float share_x = 0;
        /// The sum of the square roots of its two slopes.
        float steepness = 0;
        std::int8_t to_x = 0;
        std::int8_t to_y = 0;
        /// The lowest cell of the hollow that it drains to, or -1.
        std::int32_t pit = -1;
    };

    /// A pit and the ground round it up to its lowest pass, or two such basins and the ground above their
    /// pass.
    struct Basin {
        int parent = -1;
        /// Its lowest cell, if it has no children.
        int pit = -1;
        std::array<int, 2> children{-1, -1};
        /// In each child, the pit that water from the other runs into.
        std::array<int, 2> entries{-1, -1};
        /// With the children's.
        std::int64_t cells = 0;
        std::int64_t bed_sum = 0;
        std::int64_t capacity = std::numeric_limits<std::int64_t>::max();
        /// Its own cells among the steps, highest first.
        int first = 0;
        int end = 0;
        std::int64_t held = 0;
        /// The basin whose lake covers it, or -1.
        int lake = -1;
        std::int64_t level = 0;
        /// Drops that the level does not account for.
        std::int64_t odd = 0;
    };

    /// A basin that is part of no other.
    struct Hollow {
        /// In `basin_order_`, where parents come first.
        int first = 0;
        int end = 0;
        /// It fills when this many steps are done.
        int steps = 0;
        /// The cell that it spills over, or -1.
        int outlet = -1;
    };

    struct Survey;
    void survey(const GroundCells& cells);
    std::int64_t bed_of(const GroundCells& cells, int cell) const;
    void find_level(const GroundCells& cells, Basin& basin) const;
    /// Gives what spills.
    std::int64_t fill(GroundCells& cells, const Hollow& hollow, std::int64_t* water);
    void spread_floods(GroundCells& cells, std::int64_t* water) const;

    std::uint64_t surveyed_ = 0;
    double lowest_m_ = 0;
    /// Upstream first.
    std::vector<Step> steps_;
    std::vector<Basin> basins_;
    std::vector<int> basin_order_;
    std::vector<Hollow> hollows_;
    /// For each cell. 0 is the outside, and all that drains freely to it.
    std::vector<int> basin_of_;
    /// The pairs of neighbours that both lie in a river.
    std::vector<std::array<int, 2>> river_faces_;
};

}  // namespace thalweg::environment
