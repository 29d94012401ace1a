#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/context.hpp"
#include "core/grid.hpp"
#include "core/hash.hpp"

namespace thalweg {

struct NoiseParams {
    /// From crest to crest, of the first octave. Each further octave halves it.
    double wavelength_m = 1000.0;
    int octaves = 1;
    /// The height of each octave against the one before.
    double gain = 0.5;
    /// On a cylinder, `Frame::period_m()`.
    double period_m = 0.0;
};

/// Fractal gradient noise over world coordinates, with mean 0 and standard deviation near 1.
///
/// The lattice is triangular, so it favours neither the grid's axes nor its diagonals, and its gradients are
/// hashed, so it never repeats. On flat ground each octave is turned by an angle of its own.
class Noise {
public:
    /// A map from the world to an octave's lattice, whose axes are 60 degrees apart.
    struct Octave {
        float u_x, u_y, u_0;
        float v_x, v_y, v_0;
        /// In lattice steps along u; 0 on flat ground.
        float period;
        float amplitude;
        std::uint32_t seed;
    };

    Noise(Seed seed, const NoiseParams& params);

    float at(double x_m, double y_m) const;
    /// `out[i]` is the noise at `(x_m[i], y_m[i])`.
    void at(Simd simd, std::span<const float> x_m, std::span<const float> y_m, std::span<float> out) const;
    /// `out` is the noise along row `y` of `frame`, from column `first_x`.
    void row(Simd simd, const Frame& frame, int first_x, int y, std::span<float> out) const;
    Grid<float> grid(const Context& ctx, const Frame& frame) const;

private:
    std::vector<Octave> octaves_;
};

}  // namespace thalweg
