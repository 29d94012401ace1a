// The report's plots, as inline SVG. They take their colours from its style sheet, by class.
#pragma once

#include <string>

#include "stats/statistics.hpp"

namespace thalweg {

/// `fit` must have points.
std::string slope_area_plot(const SlopeAreaFit& fit, const std::string& slope_label);
/// There must be land.
std::string hypsometry_plot(const Statistics& statistics);
std::string slope_plot(const SlopeFigures& slopes);

}  // namespace thalweg
