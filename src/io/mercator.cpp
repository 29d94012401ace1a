#include "io/mercator.hpp"

#include "core/math.hpp"

namespace thalweg {
namespace {

double atanh_of(double x) {
    return 0.5 * math::log((1.0 + x) / (1.0 - x));
}

}  // namespace

Mercator::Mercator(double semi_major_m, double semi_minor_m, double true_latitude_deg)
    : semi_major_m_(semi_major_m),
      eccentricity_(std::sqrt(std::max(0.0, 1.0 - math::square(semi_minor_m / semi_major_m)))),
      radius_m_(parallel_radius_m(true_latitude_deg)) {}

double Mercator::parallel_radius_m(double latitude_deg) const {
    const double latitude = math::radians(latitude_deg);
    return semi_major_m_ * math::cos(latitude) /
           std::sqrt(1.0 - math::square(eccentricity_ * math::sin(latitude)));
}

double Mercator::metres_per_degree_east() const {
    return math::radians(radius_m_);
}

double Mercator::northing_m(double latitude_deg) const {
    const double sine = math::sin(math::radians(latitude_deg));
    return radius_m_ * (atanh_of(sine) - eccentricity_ * atanh_of(eccentricity_ * sine));
}

double Mercator::latitude_deg(double northing_m) const {
    // Each round divides the error by 1 / e^2, which is 150 on Earth.
    double sine = 0.0;
    for (int round = 0; round < 8; ++round) {
        sine = math::tanh(northing_m / radius_m_ + eccentricity_ * atanh_of(eccentricity_ * sine));
    }
    return math::degrees(math::atan2(sine, std::sqrt(1.0 - sine * sine)));
}

double Mercator::scale(double latitude_deg) const {
    return radius_m_ / parallel_radius_m(latitude_deg);
}

}  // namespace thalweg
