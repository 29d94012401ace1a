#pragma once

#include "detail/detail_params.hpp"
#include "detail/sheet.hpp"
#include "detail/wave.hpp"

namespace thalweg {

/// How many samples beyond a rectangle talus reads.
int talus_reach(const ThermalParams& params);

/// Passes in which ground that is steeper than it can stand slides to its foot. They change `height_m`, and
/// add to `deposit_m`.
void add_talus(const ThermalParams& params, const SampleWindow& part, Sheet& sheet, Wave& wave);

}  // namespace thalweg
