#include "runtime/stored_environment.hpp"

#include "runtime/painted_paths.hpp"
#include "runtime/stored_climate.hpp"

namespace thalweg {

environment::Settings stored_environment(const StoredFooting& footing) {
    environment::Settings settings;
    settings.sky.seed = footing.settings().seed;
    sky::WorldClimate climate = stored_climate(footing);
    settings.warmth = scatter::warmth_of(climate);
    settings.sky.adopt(std::move(climate));
    settings.paths = painted_paths(footing.fine().folder());
    return settings;
}

}  // namespace thalweg
