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
        : m_(params.m), n_(params.n), least_length_m_(kMedianCells * cell_m) {}

    /// A hillslope's length is the root of the area at which it has the median slope. This one has no A0.
    double least_length_m() const { return least_length_m_; }
    double length_m(double hillslope_area_m2) const {
        double length_m = least_length_m_;
        for (int round = 0; round < 8; ++round) {
            length_m = std::sqrt(area_gain(length_m) * hillslope_area_m2 + math::square(least_length_m_));
        }
        return length_m;
    }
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

    /// How much higher the summits stand once cells of `cell_m` have been halved down to the finest, for each
    /// unit of median slope.
    double unresolved_m(double length_m, double cell_m) const {
        const double area_m2 = hillslope_area_m2(length_m);
        double sum_m = 0;
        for (int halvings = 1; std::ldexp(cell_m, -halvings) * kMedianCells > 0.7 * least_length_m_;
             ++halvings) {
            const double finer_m = std::ldexp(cell_m, -halvings);
            const double divide_m2 = math::square(kDivideCells * finer_m) + area_m2;
            sum_m += kHalvingGain * finer_m * math::pow(length_m * length_m / divide_m2, m_ / n_) *
                     (1 - area_m2 / divide_m2);
        }
        return sum_m;
    }

    /// The same for the soil that creeps into the finer valleys and raises their rivers, for each unit of
    /// `soil`.
    double crept_m(double length_m, double cell_m) const {
        const double unseen = 1 - math::square(std::min(least_length_m_ / cell_m, 1.0));
        return 95 * unseen * 4 * 150 * length_m / math::square(length_m + 150);
    }

    /// Multiplies creep. Gentle country keeps a thicker soil, which rounds it.
    static float soil(float log_slope) {
        return math::lerp(2.3F, 0.6F, math::smoothstep(-1.7F, -0.6F, log_slope));
    }

    /// The peak of broad country with no hillslope area, for each unit of median slope.
    double broad_peak_m() const { return 28 * least_length_m_; }

private:
    /// Gullies steepen a long hillslope.
    static double area_gain(double length_m) { return 0.57 + 0.48 / (1 + length_m / 220); }

    static constexpr double kMedianCells = 3.0;
    static constexpr double kDivideCells = 2.5;
    static constexpr double kHalvingGain = 5.0;

    double m_;
    double n_;
    double least_length_m_;
};

}  // namespace thalweg
