// What the classes of a painted world ask of detail, as smooth fields. See docs/detail.md.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/noise.hpp"
#include "detail/source.hpp"
#include "detail/window.hpp"

namespace thalweg {

/// Each list has a number for each class, or is empty where they would all be 0.
struct ClassRules {
    using ByClass = std::vector<double>;

    /// The sea's classes have no say, so those of the land hold right up to the shore.
    std::vector<bool> land;
    /// Added to the numbers of `DetailParams`.
    ByClass more_droplets, more_contrast, more_soil_m, more_rock_m;
    /// 1 for the members of a set of classes whose share of the ground is mapped.
    std::vector<ByClass> groups;

    /// Whether there is any need of the classes.
    bool any() const;
};

/// How many samples beyond its window a `ClassPatch` reads.
int class_reach(const Frame& geology);

/// The classes over a window of the geology, with their boundaries made to wander.
class ClassPatch {
public:
    ClassPatch(Simd simd, const DetailSource& source, const ClassRules& rules, Seed seed,
               const SampleWindow& window);

    // These give a value for each sample of the window, or none if all would be 0.

    /// Passes from one class's value to the next over a few hundred metres.
    std::vector<float> blend(const ClassRules::ByClass& values);
    /// The same over a hundred, so that a narrow patch still shows.
    std::vector<float> share(const ClassRules::ByClass& members);

private:
    using Sums = std::vector<double>;

    bool matters(const ClassRules::ByClass& values) const;
    std::uint8_t class_at(int x, int y) const;
    void wander();
    /// The mean of the land's `values` round each sample, with the sea counted as 0.
    Sums mean(const ClassRules::ByClass& values, double radius_m);
    const Sums& land_mean(double radius_m, Sums& kept);

    Simd simd_;
    const DetailSource* source_;
    const ClassRules* rules_;
    Seed seed_;
    SampleWindow window_;
    /// The window and the reach of the blur.
    SampleWindow wide_;
    std::array<bool, 256> land_{}, present_{};
    /// These are made when they are first needed.
    std::vector<std::uint8_t> classes_;
    Sums land_near_, land_far_;
};

}  // namespace thalweg
