// The keys of a legend's classes and of an overlay's marks, each declared once. See docs/legend.md.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "paint/legend.hpp"
#include "paint/marks.hpp"

namespace thalweg {

/// A class as it is written: beside `entry`, a home for each part that it may or may not have.
struct ClassKeys {
    LegendClass entry;
    std::string colour;
    std::optional<double> peak_m;
    std::optional<double> slope_deg;
    Massif massif;
    ClassFaults faults;
    Crater crater;
};

struct MarkKeys {
    Mark entry;
    std::string colour;
};

std::vector<Param> declare(ClassKeys& keys);
std::vector<Param> declare(MarkKeys& keys);

// The keys beside the list.
std::vector<Param> declare(Legend& legend);
std::vector<Param> declare(MarkLegend& legend);

/// Gives a peak alone the slope that goes with it, and a slope alone its peak. Empty if there is neither.
std::optional<Pictured> picture(std::optional<double> peak_m, std::optional<double> slope_deg);

}  // namespace thalweg
