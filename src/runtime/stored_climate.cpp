#include "runtime/stored_climate.hpp"

#include "core/keeper.hpp"
#include "runtime/recipe.hpp"

namespace thalweg {

std::vector<std::uint8_t> pack_climate(sky::BakedClimate climate) {
    Keeper keeper;
    keeper.part("climate", [&] { keeper(climate); });
    return keeper.take_bytes();
}

sky::WorldClimate stored_climate(const StoredFooting& footing) {
    const RecordFile file(footing.fine().folder() / kRecipeFile, 0);
    if (file.records() <= kClimateRecord) return sky::world_climate(footing);
    const Bytes bytes = file.record(kClimateRecord);
    sky::BakedClimate baked;
    try {
        Keeper keeper(bytes);
        keeper.require(keeper.part("climate", [&] { keeper(baked); }));
    } catch (const SaveError&) {
        file.check(false);
    }
    return sky::world_climate(baked, footing.settings().sea_level_m);
}

}  // namespace thalweg
