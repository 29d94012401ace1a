#pragma once

#include "paint/country.hpp"

namespace thalweg {

/// Brings each pictured class to its slope and its peak, as near as its patches allow.
///
/// The slope is set outright. The peak is measured on coarse solves, and met by the length of the hillslopes:
/// longer ones make a higher range at the same slope. Only a peak that the shortest would overtop costs the
/// class its slope.
class ClassFit {
public:
    /// The references must outlive it.
    ClassFit(const Context& ctx, const PlanetSettings& settings, const SlopeLaw& law, const Country& country);

    /// Writes the present uplift, hillslope area and soil.
    void set_rates(Survey& survey) const;
    /// Adjusts the classes by the peaks that `ground` shows, and scales it to match. That may leave pits.
    void correct(SolvedGround& ground);
    std::vector<ClassReach> reach(const SolvedGround& ground) const;

private:
    void blend();
    /// By class; 0 for one that `ground` is too coarse to show.
    std::vector<double> peaks_m(const SolvedGround& ground) const;
    /// The median of the class's raised ground.
    double typical_log_slope(std::size_t id) const;
    double greatest_log_length_m(std::size_t id) const;
    /// For each sample of `frame`, the index of the country's nearest.
    Grid<std::uint32_t> nearest_samples(const Frame& frame) const;

    const Context* ctx_;
    const PlanetSettings* settings_;
    const SlopeLaw* law_;
    const Country* country_;
    std::vector<Hillslope> hillslopes_;
    /// By class, the logarithm of the slope that its peak has cost it.
    std::vector<double> given_up_;
    Grid<float> log_slope_, log_length_m_;
};

}  // namespace thalweg
