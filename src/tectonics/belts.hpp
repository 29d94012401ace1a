// What plate boundaries raise and lower: ranges with their forelands, and rifts.
#pragma once

#include "tectonics/plates.hpp"
#include "tectonics/positions.hpp"

namespace thalweg {

/// An arc of ground: one segment of a range, or a rift. A range's steep front is on its right.
struct Belt {
    Vec2 centre_m;
    Vec2 along;
    double half_length_m = 0;
    double width_m = 0;
    /// How far to the right of `along` the ends lie.
    double bow_m = 0;
    /// Positive for a range, negative for a rift.
    double rate_mm_yr = 0;

    /// The point on the crest a share `s`, from -1 to 1, of the way from the centre to an end.
    Vec2 crest_m(double s) const {
        return centre_m + along * (s * half_length_m) + along.right() * (bow_m * s * s);
    }
};

std::vector<Belt> lay_belts(const std::vector<Boundary>& boundaries, const PlateParams& params, Seed seed);

struct BeltFields {
    Grid<float> range_mm_yr;
    /// The broad rise that ranges and rift shoulders stand on, 0 to 1.
    Grid<float> arch;
    /// The trough that a range's weight presses down before its front, 0 to 1.
    Grid<float> foreland;
    /// Negative on a rift's floor, positive on its shoulders.
    Grid<float> rift_mm_yr;
};

BeltFields draw_belts(const Context& ctx, const Positions& positions, const std::vector<Belt>& belts);

}  // namespace thalweg
