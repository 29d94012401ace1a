#pragma once

#include "pipeline/json.hpp"
#include "runtime/stored_footing.hpp"

namespace thalweg::view {

/// The `WorldFacts` of web/src/view/state.ts.
Json world_facts(const FineGround& world);
/// The heights of the ground at a place, and of the ground or the water over it.
Json surface_facts(const Footing& footing, Vec2 place);

}  // namespace thalweg::view
