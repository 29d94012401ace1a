// How the solver's rates turn into ground, so that a class can be stated by its ground.
//
// In balance a cell's slope is (steepness / (A + A0)^m)^(1/n), where steepness is U / K. So the hillslope
// area A0 sets the median slope for a given steepness, while the height of a range follows its rivers, which
// A0 hardly touches. The two together reach a peak and a slope at once. The constants are fitted to solves.
#pragma once

#include "core/math.hpp"
#include "erosion/fluvial_params.hpp"

namespace thalweg {

class SlopeLaw {
public:
    /// `cell_m` is the finest cell that is solved.
    SlopeLaw(const FluvialParams& params, double cell_m)
        : m_(params.m),
          n_(params.n),
          least_length_m_(kMedianCells * cell_m),
          log_least_length_m_(static_cast<float>(math::log(least_length_m_))) {}

    /// A hillslope's length is the root of the area at which it has the median slope. This one has no A0.
    double least_length_m() const { return least_length_m_; }
    double length_m(double hillslope_area_m2) const;
    double hillslope_area_m2(double length_m) const {
        return std::max(math::square(length_m) - math::square(least_length_m_), 0.0) / area_gain(length_m);
    }

    // These take and give natural logarithms. A slope is a tangent.
    template <class T>
    T log_steepness(T log_slope, T log_length_m) const {
        return static_cast<T>(n_) * log_slope + static_cast<T>(2 * m_) * log_length_m;
    }
    double log_slope(double log_steepness, double log_length_m) const {
        return (log_steepness - 2 * m_ * log_length_m) / n_;
    }

    /// How much higher the summits stand once a coarse solve's cells have been halved down to the finest, for
    /// each unit of median slope.
    struct Unresolved {
        /// Each halving adds a rank of ridges.
        float ridges_m = 0;
        /// Soil creeps into the new valleys and raises their rivers: this much for each unit of `soil`.
        float creep_m = 0;

        float height_m(float soil) const { return ridges_m + creep_m * (soil - kThinSoil); }
    };
    Unresolved unresolved(double length_m, double cell_m) const;

    /// Multiplies creep. Gentle country keeps a thicker soil, which rounds it, and so must hillslopes of a
    /// few cells, which would be jagged.
    float soil(float log_slope, float log_length_m) const {
        const float bare = math::smoothstep(-1.7F, -0.6F, log_slope) *
                           math::smoothstep(0.0F, 0.9F, log_length_m - log_least_length_m_);
        return math::lerp(kThickSoil, kThinSoil, bare);
    }

    /// The peak of broad country with no hillslope area, for each unit of median slope.
    double broad_peak_m() const { return 20 * least_length_m_; }

private:
    /// Gullies steepen a long hillslope.
    static double area_gain(double length_m) { return 0.57 + 0.48 / (1 + length_m / 220); }

    static constexpr double kMedianCells = 3.0;
    static constexpr float kThinSoil = 0.6F;
    static constexpr float kThickSoil = 2.3F;

    double m_;
    double n_;
    double least_length_m_;
    float log_least_length_m_;
};

}  // namespace thalweg
