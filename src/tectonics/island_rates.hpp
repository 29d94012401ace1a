#pragma once

#include "tectonics/belts.hpp"
#include "tectonics/faults.hpp"

namespace thalweg {

/// An island's structures, all on one frame.
struct IslandStructure {
    const Positions& positions;
    const BeltFields& belts;
    const FaultFields& faults;
    /// Positive on land.
    const Grid<float>& shore;
};

/// The members of `ForcingGrids` that have these names.
struct IslandRates {
    Grid<float> uplift_mm_yr, erodibility, hillslope_area, soil;
    /// 0 outside the ranges, 1 on their crests.
    Grid<float> rank;
};

/// Turns structures into rates, such that every seed has its share of plains, hills and mountains.
IslandRates island_rates(const Context& ctx, const IslandStructure& island, const TectonicParams& params,
                         Seed seed);

}  // namespace thalweg
