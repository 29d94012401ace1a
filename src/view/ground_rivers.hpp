#pragma once

#include "chunk/footing.hpp"
#include "view/ground_sheet.hpp"

namespace thalweg::view {

/// Gives a sheet its rivers' directions. With `flood` it also gives their levels and their shares of each
/// sample, so that one far narrower than a sample still shows.
void lay_rivers(const Footing& footing, bool flood, GroundSheet& sheet);

}  // namespace thalweg::view
