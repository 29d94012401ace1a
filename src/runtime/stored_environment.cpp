#include "runtime/stored_environment.hpp"

#include "runtime/painted_paths.hpp"

namespace thalweg {

environment::Settings stored_environment(const StoredFooting& footing) {
    environment::Settings settings;
    settings.sky.seed = footing.settings().seed;
    settings.sky.adopt(sky::world_climate(footing));
    settings.paths = painted_paths(footing.fine().folder());
    return settings;
}

}  // namespace thalweg
