#pragma once

#include <array>
#include <cstdint>
#include <limits>

#include "stats/histogram.hpp"
#include "stats/slope_area.hpp"
#include "stats/statistics.hpp"

namespace thalweg {

/// Pools statistics over the parts of a world. It keeps only integer counts and extremes, so parts merged in
/// any order give exactly the figures of the whole.
///
/// Extent and ground are counted apart, because the grids of neighbouring landmasses overlap at sea: ground
/// is added while each landmass's grid is alive, and extent from the assembled world.
class Accumulator {
public:
    explicit Accumulator(const StatisticsParams& params) : params_(params) {}

    /// Counts every sample towards the land share, the extremes and the clipped share.
    void add_extent(const Context& ctx, const Grid<float>& height_m, const Mask& land);
    /// Measures the land, or just the land that `owned` marks. Every part must have the same cell size.
    void add_ground(const Context& ctx, const Ground& ground, const Mask* owned = nullptr);
    /// `other` must have the same parameters.
    void merge(const Accumulator& other);

    Statistics finish() const;

private:
    struct Extent {
        std::uint64_t cells = 0;
        std::uint64_t land_cells = 0;
        std::uint64_t clipped_cells = 0;
        float lowest_m = std::numeric_limits<float>::max();
        float highest_m = std::numeric_limits<float>::lowest();

        void merge(const Extent& other);
    };
    struct Terrain {
        LogHistogram squared_gradient;
        LogHistogram relief_m;
    };

    void add_heights(const Ground& ground, const Mask& counted, int first, int end);
    void add_terrain(const Ground& ground, const Mask& counted, int first, int end);
    void add_channels(const Ground& ground, const Mask& counted, int first, int end);
    ExtentFigures extent_figures() const;
    SlopeAreaFit normalised_fit() const;

    StatisticsParams params_;
    Extent extent_;
    double cell_m_ = 0.0;
    bool has_uplift_ = false;
    EvenHistogram heights_m_;
    std::uint64_t undrained_cells_ = 0;
    /// By uplift class. Without uplift, all land is in the first.
    std::array<Terrain, kUpliftClasses> terrain_;
    /// Channel steps along an axis, and along a diagonal.
    std::array<std::uint64_t, 2> channel_steps_{};
    SlopeAreaBins slope_area_;
    /// Of the plains, and of the rest.
    std::array<SlopeAreaBins, 2> normalised_slope_area_;
};

}  // namespace thalweg
