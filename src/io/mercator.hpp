#pragma once

namespace thalweg {

/// The ellipsoidal Mercator projection (EPSG method 9805), in our own portable maths. It takes a box of
/// longitude and latitude to a rectangle, and keeps shapes, so slopes are the same in every direction.
class Mercator {
public:
    Mercator(double semi_major_m, double semi_minor_m, double true_latitude_deg);

    double metres_per_degree_east() const;
    double northing_m(double latitude_deg) const;
    double latitude_deg(double northing_m) const;
    /// Map distance over ground distance.
    double scale(double latitude_deg) const;

private:
    double parallel_radius_m(double latitude_deg) const;

    double semi_major_m_;
    double eccentricity_;
    double radius_m_;
};

}  // namespace thalweg
