#include "paint/slope_law.hpp"

namespace thalweg {
namespace {

/// Cells narrower than this are gullied, which adds more to a short hillslope and less to a long one.
constexpr double kGulliedCellM = 40;

/// The lesser of the two, with no corner.
double soft_min(double a, double b) {
    return a * b / math::hypot(a, b);
}

}  // namespace

double SlopeLaw::length_m(double hillslope_area_m2) const {
    double length_m = least_length_m_;
    for (int round = 0; round < 8; ++round) {
        length_m = std::sqrt(area_gain(length_m) * hillslope_area_m2 + math::square(least_length_m_));
    }
    return length_m;
}

SlopeLaw::Unresolved SlopeLaw::unresolved(double length_m, double cell_m) const {
    double ridges_m = 0;
    double creep_m = 0;
    for (int halvings = 1; std::ldexp(cell_m, -halvings) * kMedianCells > 0.7 * least_length_m_; ++halvings) {
        const double finer_m = std::ldexp(cell_m, -halvings);
        const double cells =
            finer_m > kGulliedCellM ? 1.2 / (1 + length_m / 1500) : 2.2 / (1 + length_m / 110);
        ridges_m += soft_min(1.3 * length_m, cells * finer_m);
        creep_m += soft_min(soft_min(finer_m, 32), 0.5 * length_m);
    }
    return {static_cast<float>(ridges_m), static_cast<float>(creep_m)};
}

}  // namespace thalweg
