// What a family is: a claim to ground, and a shape for the ground that it gets.
//
// Both are continuous functions of the place in the world. They may not depend on which chunk asks, and only
// the maker moves anything from one family's columns to another's.
#pragma once

#include "chunk/workbench.hpp"

namespace thalweg {

/// A claim is a plane. The first family, in the maker's order, whose claim is above 0 gets a column. Its
/// relief is whole where that claim is 1 or more and all earlier ones are -1 or less, and dies away towards
/// 0. A family that may not meet it keeps to where it is under -1. At `kNoClaim` and below it has no effect
/// at all.
constexpr float kNoClaim = -2;

/// What a column is made of, in one number, so that choosing among coats vectorises.
using Coat = std::int32_t;

/// Stands for whatever grows, or fails to, in the climate there.
constexpr auto kTurf = static_cast<Material>(254);
/// Stands for the bed of rock that comes to the surface there.
constexpr auto kBedrock = static_cast<Material>(255);

/// `soil_m` is from 0 to 25.
constexpr Coat coat(Material cover, Material soil, float soil_m) {
    return static_cast<Coat>(cover) | static_cast<Coat>(soil) << 8 | static_cast<Coat>(soil_m * 10) << 16;
}
constexpr Coat kBareRock = coat(kBedrock, kBedrock, 0);

/// Planes, of which only the family's own columns are read.
struct Shape {
    /// Above the base. The maker multiplies it by the strength. Null is none.
    const float* rise_m = nullptr;
    /// The maker adds snow, and strips turf from what ends up too steep.
    const Coat* coat = nullptr;
    /// Absolute levels of rivers and pools, or `kNoWater`; it counts where it is above the ground. The maker
    /// adds the sea and lakes. Null is none.
    const float* water_m = nullptr;
};

struct Landform {
    Family family;
    /// Fills `claim`; or returns false, as cheaply as it can, if it would be `kNoClaim` or less everywhere.
    /// It may narrow the bench's focus to where it can be more.
    bool (*claim)(Workbench& bench, float* claim);
    /// Called only if the family has columns. On those, `strength` goes from 0 at its border to 1.
    Shape (*shape)(Workbench& bench, const float* strength);
};

extern const Landform kMeanderingRiver, kBraidedRiver, kMountainStream;
extern const Landform kFjordWall, kCliffCoast, kBeach;
extern const Landform kOpenWater, kAlpineRock, kScree, kDuneField, kWetland, kPlain;

/// Fills the columns in focus with the level of the sea or of a lake, where either may stand, else
/// `kNoWater`.
float* lay_standing_water(Workbench& bench, float* water_m);

}  // namespace thalweg
