#pragma once

#include "detail/detail_params.hpp"
#include "detail/sheet.hpp"

namespace thalweg {

/// How many samples beyond a rectangle `shed_talus` reads.
int talus_reach(const ThermalParams& params);

/// Lets ground that is steeper than it can stand slide to its foot. Changes `height_m`, and adds to
/// `deposit_m`.
void shed_talus(const ThermalParams& params, const SampleWindow& part, Sheet& sheet);

}  // namespace thalweg
