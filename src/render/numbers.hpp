// Round numbers, for keys and axes.
#pragma once

#include <string>
#include <vector>

#include "core/params.hpp"

namespace thalweg {

/// The least of 1, 2 or 5 times a power of ten that is `value` or more. `value` must be positive.
double round_up(double value);
/// The greatest that is `value` or less.
double round_down(double value);

/// Round numbers at even steps, from `values.lo` or just below to `values.hi` or just above: two at least,
/// and about `steps` steps at most.
std::vector<double> round_ticks(Range<double> values, int steps);

/// Without trailing zeros, and with a true minus sign.
std::string number_text(double value);
/// "500 m", "2 km".
std::string length_text(double metres);

}  // namespace thalweg
