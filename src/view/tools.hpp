// What a user may do to the world: each is a name in an address, and in the route `use`.
#pragma once

#include "environment/environment.hpp"
#include "view/reply.hpp"

namespace thalweg::view {

/// Uses whichever of `path`, `tracks`, `drop` and `hull` the query has. See docs/viewer.md.
void use_tools(environment::Environment& environment, const Query& query);
/// Lightning, in the next update.
void strike(environment::Environment& environment, Vec2 place);

}  // namespace thalweg::view
