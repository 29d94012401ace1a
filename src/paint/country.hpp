// What the painting and the seed fix, on the survey's frame, before any class is calibrated.
#pragma once

#include "paint/planet.hpp"
#include "paint/slope_law.hpp"

namespace thalweg {

/// The two numbers that make a class's ground, as natural logarithms. See `SlopeLaw`.
struct Hillslope {
    double log_slope = 0;
    double log_length_m = 0;
};

struct ClassCountry {
    /// As the legend states it. A pictured class's length is a first guess.
    Hillslope stated;
    /// Its samples, and those of them that are raised ground.
    std::vector<std::uint32_t> cells, raised_cells;
    /// From the middle of its widest patch of raised ground to the edge.
    double half_width_m = 0;
    double log_floor_slope = 0;
    int faults = 0;
};

/// A place's slope is that of its class where it is `raised`, and its floor's where not. That is blended with
/// its neighbours', and then varied.
struct Country {
    Frame frame;
    /// Under the sea, that of the nearest land.
    Grid<std::uint8_t> classes;
    Grid<float> raised;
    /// The floors' part of the logarithm of the slope.
    Grid<float> log_floor;
    /// What rocks, swells and faults add to it.
    Grid<float> log_variation;
    Grid<float> erodibility;
    Grid<float> soil;
    std::vector<ClassCountry> by_class;
    std::vector<FaultTrace> faults;
};

/// `painted` lies on `settings.frame`, and has some land.
Country lay_out_country(const Context& ctx, const PlanetSettings& settings, const SlopeLaw& law,
                        const Grid<std::uint8_t>& painted, const Frame& frame);

/// Spreads each class's values into its neighbours, so that no boundary shows as a step.
Grid<float> blend_classes(const Context& ctx, const Frame& frame, const Grid<float>& values);

/// The median that `values`, the logarithms of the typical slope at `cells`, give to the slopes themselves,
/// which scatter about them.
double median_log_slope(const Grid<float>& values, const std::vector<std::uint32_t>& cells);

}  // namespace thalweg
