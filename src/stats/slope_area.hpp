#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "stats/histogram.hpp"
#include "stats/statistics.hpp"

namespace thalweg {

/// The fall of the channel at a cell, measured along the flow: on a valley floor the ground's own gradient
/// belongs to the walls. Empty where the channel ends at once, or lies level in a hollow.
std::optional<float> channel_slope(const Ground& ground, int x, int y);

/// Channel slopes in bins of drainage area, two to a doubling.
class SlopeAreaBins {
public:
    void add(float area_cells, float slope);
    void merge(const SlopeAreaBins& other);
    SlopeAreaFit fit(double cell_m) const;

private:
    struct Bin {
        LogHistogram slopes;
        std::uint64_t total_area_cells = 0;
    };
    std::map<std::uint32_t, Bin> bins_;
};

}  // namespace thalweg
