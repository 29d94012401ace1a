#pragma once

#include "tectonics/belts.hpp"
#include "tectonics/faults.hpp"

namespace thalweg {

/// Where an island's faults lie: strike-slip along transform boundaries, major faults at the fronts of ranges
/// and the sides of rifts, and minor ones beside those, along the strike field.
std::vector<FaultTrace> place_faults(double side_m, const std::vector<Boundary>& boundaries,
                                     const std::vector<Belt>& belts, const FaultParams& params, Seed seed);

}  // namespace thalweg
