#pragma once

#include "coast/coast.hpp"
#include "coast/shore.hpp"

namespace thalweg::coast {

/// Cuts a platform into the shore; the cliff is what is left standing behind it. Returns what was taken at
/// each point of the shore.
std::vector<Ticks> cut_platform(const Context& ctx, const Terrain& terrain, const CoastGround& ground,
                                const CoastParams& params, const Shore& shore);

}  // namespace thalweg::coast
