#pragma once

#include "core/noise.hpp"
#include "core/vec2.hpp"

namespace thalweg {

/// For each sample of a frame, the world position at which a pattern is read. Moving these bends the pattern.
struct Positions {
    Positions(const Context& ctx, const Frame& on);

    Vec2 at(int x, int y) const { return {x_m(x, y), y_m(x, y)}; }
    /// Moves each position by a vector of noise whose components have a standard deviation of `distance_m`.
    void warp(const Context& ctx, Seed seed, const NoiseParams& noise, double distance_m);
    Grid<float> read(const Context& ctx, const Noise& noise) const;

    Frame frame;
    Grid<float> x_m;
    Grid<float> y_m;
};

}  // namespace thalweg
