// Faults, in world coordinates: any frame of a flat or cylindrical world reads the same ones.
#pragma once

#include <array>
#include <vector>

#include "tectonics/positions.hpp"

namespace thalweg {

/// The direction that faults take at each place. It turns slowly, so neighbours are nearly parallel and
/// the whole is not corduroy.
class StrikeField {
public:
    StrikeField(Seed seed, double grain_m, double period_m);
    Vec2 at(Vec2 position_m) const;

private:
    // A vector of noise: one noise read as an angle would jump where the angle wraps.
    Noise east_, south_;
};

struct Fault {
    Vec2 centre_m;
    /// A unit vector. The side on its right rises.
    Vec2 strike;
    double length_m = 0;
    /// The whole step, from the trough of the side that sinks to the crest of the side that rises.
    double throw_m = 0;
    /// Positive where the far side moves to the right.
    double slip_m = 0;
};

/// One unbroken strand of a fault.
struct FaultTrace {
    Fault fault;
    /// How far the trace lies to the right of its chord, at even steps from tip to tip.
    std::array<double, 33> wander_m{};
};

/// Adds the fault's wandering trace to `traces`: a long one as two or three that overlap en echelon.
void trace_fault(const Fault& fault, Seed seed, std::vector<FaultTrace>& traces);

struct FaultFields {
    /// How far the faults would raise the ground if nothing eroded it. It is smooth, zero on a lone trace,
    /// and wide enough for rivers to dissect. Faults that overlap add up to at most 1.6 times the strongest.
    Grid<float> throw_m;
    /// How crushed the rock is, 0 to 1. Rivers find these lines.
    Grid<float> damage;
    /// How far strike-slip has carried the ground that is now here.
    Grid<float> carried_x_m, carried_y_m;
};

/// `period_m` is that of the whole world, of which `frame` may be a window.
FaultFields draw_faults(const Context& ctx, const Frame& frame, double period_m,
                        const std::vector<FaultTrace>& traces);

}  // namespace thalweg
