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
/// `shares` of a planet's surface, in steps of `step_m` from `lowest_m`.
std::string height_histogram_plot(const std::vector<double>& shares, double lowest_m, double step_m,
                                  const std::string& result);

}  // namespace thalweg
