// Hard and soft beds, tilted and folded. Rivers find the soft ones, and leave the hard as ridges and crags.
#pragma once

#include <vector>

#include "tectonics/island_rates.hpp"

namespace thalweg {

class Beds {
public:
    /// The folds run along the longest of `belts`. `contrast` is `HillslopeParams::bedding`.
    Beds(const Context& ctx, const IslandStructure& island, const IslandRates& rates,
         const std::vector<Belt>& belts, double contrast, Seed seed);

    /// Scales `erodibility` by the bed that crops out at each height. Beds too thin for `frame` blend.
    void expose(const Context& ctx, const Frame& frame, const Grid<float>& height_m,
                Grid<float>& erodibility) const;

private:
    Frame frame_;
    /// The place in the column of the rock at sea level.
    Grid<float> datum_m_;
    /// 0 in massive rock.
    Grid<float> contrast_;
    /// How well each slice of the column resists erosion, from the bottom up, with a mean of 1. It repeats.
    std::vector<float> column_;
};

}  // namespace thalweg
