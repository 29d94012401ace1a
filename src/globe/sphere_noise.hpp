#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/hash.hpp"
#include "core/simd.hpp"
#include "globe/vec3.hpp"

namespace thalweg {

/// A direction with no preference.
Vec3 random_direction(Seed seed);

/// Fractal simplex noise (Perlin 2001) in space, cut by a sphere of the Earth's radius, so it has neither
/// poles nor a seam. The mean is 0 and the first octave's standard deviation is near 1.
class SphereNoise {
public:
    struct Params {
        /// From crest to crest, of the first octave. Each further octave halves it.
        double wavelength_km = 1000.0;
        /// Octaves fade out as they near this wavelength. Those that stay are the same whatever it is.
        double finest_km = 0.0;
        /// The height of each octave against the one before.
        double gain = 0.5;
        /// Folds each octave into sharp crests and round hollows.
        bool ridged = false;
    };
    /// A map from a direction to an octave's lattice.
    struct Octave {
        Vec3 x, y, z, offset;
        float amplitude;
        std::uint32_t seed;
    };

    SphereNoise(Seed seed, const Params& params);

    /// `out[i]` is the noise at `points[i]`, which need not lie on the sphere.
    void at(Simd simd, std::span<const Vec3> points, float* out) const;

private:
    std::vector<Octave> octaves_;
    bool ridged_;
};

}  // namespace thalweg
