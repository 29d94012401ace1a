#pragma once

#include "globe/globe.hpp"
#include "globe/skeleton.hpp"

namespace thalweg {

/// Today's plates and continents, on the skeleton.
struct PlateMap {
    std::vector<GlobePlate> plates;
    std::vector<std::uint8_t> plate;
    /// How far inside the edge of continental crust; negative outside.
    Skeleton::Field inland_km;
    /// 1 on the axis of a range from before the drift, 0 away from any.
    Skeleton::Field old_belt;

    /// How the ground of plate `a` moves against that of `b`.
    Vec3 motion_mm_yr(int a, int b, Vec3 at) const {
        return (plates[a].spin - plates[b].spin).cross(at) * kKmPerRadian;
    }
};

/// Cuts a supercontinent and the ocean round it into plates, and turns each about its Euler pole for 72
/// million years. Gaps are young oceans, whose shores therefore match. Where plates overlap, the more buoyant
/// one stays. Small plates then break off the edges of the large ones.
PlateMap drift_plates(const Skeleton& skeleton, Seed seed, const GlobeParams& params);

/// Leaves each plate its largest piece, and gives the others to the plates round them.
void mend_plates(const Skeleton& skeleton, std::vector<std::uint8_t>& plate);

}  // namespace thalweg
