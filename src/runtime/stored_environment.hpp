#pragma once

#include "environment/environment.hpp"
#include "runtime/stored_footing.hpp"

namespace thalweg {

/// Every system, with the world's own seed, climate, place on the planet and painted roads.
environment::Settings stored_environment(const StoredFooting& footing);

}  // namespace thalweg
