// A painting says where the shore is and how deep the sea, so the coast has less freedom on it.
#pragma once

#include "coast/coast.hpp"
#include "coast/shore.hpp"

namespace thalweg::coast {

/// How far from the waterline anything changes but the floor.
double shore_reach_m(const Frame& frame, const CoastParams& params);

/// Sets `shore.may_retreat_m` and `may_advance_m`, so that islands and straits outlast surf and sand, and
/// nearly all of the world stays land or sea as painted.
void limit_shift(const Context& ctx, Shore& shore);

/// Lays `floor` under all of the sea, and returns its depth on `band`, packed.
Grid<float> lay_painted_floor(const Context& ctx, const Terrain& terrain, const PaintedFloor& floor,
                              const Band& band);

}  // namespace thalweg::coast
