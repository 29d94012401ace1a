// What can grow at a place: the ecology behind `Plants`.
#pragma once

#include <array>
#include <vector>

#include "scatter/plants.hpp"

namespace thalweg::scatter {

/// Trees end where the warmest month has this mean (Köppen).
constexpr float kTreeLineC = 10;
constexpr int kTreeKinds = static_cast<int>(PlantKind::shrub);

inline float step(float from, float to, float x) {
    return math::smoothstep(from, to, x);
}
/// How closed a stand is, given `Habitat::wood`.
inline float stand_of(float wood) {
    return step(-0.1F, 0.15F, wood);
}

/// All that decides what grows at a place. Noises have a deviation of 1.
struct Land {
    Site site;
    float above_sea_m = 0;
    Warmth warmth;
    /// How much warmer than at the tree line it is.
    float spare_c = 0;
    float beyond_river_m = 0;
    bool has_climate = false;
    float woods = 0, edges = 0, glades = 0, conifers = 0, pines = 0, age = 0;
};

struct Habitat {
    /// Positive in a wood.
    float wood = 0;
    /// How often a cell holds a tree that stands by itself, and a shrub.
    float lone = 0;
    float shrubs = 0;
    /// Of trees' heights.
    float vigour = 0;
    /// The shares of the trees, and of the shrubs.
    std::array<float, kPlantKinds> mix{};
    /// How much of the ground is neither water nor crag.
    float rootable = 0;

    explicit Habitat(const Land& land);
};

/// How far each sample lies outside the strip that a river waters: a wider river has a wider one.
std::vector<float> beyond_rivers_m(const Footing& footing, const SampleWindow& window, int lod);

}  // namespace thalweg::scatter
