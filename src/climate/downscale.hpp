#pragma once

#include <vector>

#include "climate/classes.hpp"
#include "climate/constants.hpp"
#include "climate/planet_climate.hpp"

namespace thalweg {

/// The year at each pixel of a relief. High ground is colder. Ground that stands above what lies upwind is
/// wetter, and ground that lies below it is drier. It borrows the relief.
class Downscaler {
public:
    Downscaler(const Context& ctx, const PlanetClimate& climate, const Grid<float>& relief_m,
               const ClimateConstants& constants);

    struct Sample {
        Months temperature_c;
        Months rain_mm;
        /// The means of those two, for the sea.
        float mean_c;
        float rain_mm_yr;
        /// The wind that brings the rain; shorter than 1 where it is fickle.
        float east;
        float north;
    };
    /// The climate along one row of the relief.
    struct Row {
        int y;
        float columns_per_row;
        /// At each coarse column, with two more at each end.
        std::vector<Sample> samples;
    };
    struct Means {
        float temperature_c;
        float rain_mm_yr;
    };

    Row row(int y) const;
    Year on_land(const Row& row, int x) const;
    Means at_sea(const Row& row, int x) const;

private:
    /// The sample of `row` west of pixel `x`, and the share of the way to the next.
    std::pair<const Sample*, float> place(const Row& row, int x) const;
    float height_m(float x, float y) const;

    const Grid<float>* relief_m_;
    ClimateConstants constants_;
    Grid<Sample> samples_;
    float columns_per_pixel_;
    float first_column_;
};

}  // namespace thalweg
