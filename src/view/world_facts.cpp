#include "view/world_facts.hpp"

namespace thalweg::view {
namespace {

/// The middle of the country with the most relief, and better still with some sea beside it.
Vec2 start_of(const ChunkWorld& world) {
    const Frame& regions = world.regions;
    Vec2 start{world.settings.base.extent_x_m() / 2, world.settings.base.extent_y_m() / 2};
    int best = 0;
    for (int y = 1; y + 1 < regions.height; ++y) {
        for (int x = 1; x + 1 < regions.width; ++x) {
            const auto at = [&](int east, int south) -> const RegionProfile& {
                return world.profiles[static_cast<std::size_t>(y + south) * regions.width + x + east];
            };
            int relief = 0;
            bool shore = false;
            for (int near = 0; near < 9; ++near) {
                relief += at(near % 3 - 1, near / 3 - 1).relief;
                shore |= at(near % 3 - 1, near / 3 - 1).land < 200;
            }
            const int score = relief * at(0, 0).land * (shore ? 5 : 4);
            if (score <= best) continue;
            best = score;
            start = Vec2{1.0 * x, 1.0 * y} * regions.cell_m;
        }
    }
    return start;
}

}  // namespace

Json world_facts(const FineGround& world) {
    const ChunkSettings& settings = world.settings();
    const Vec2 start = start_of(world.world().chunk_world());
    return Json::object({{"kind", "world"},
                         {"name", std::filesystem::weakly_canonical(world.folder()).filename().string()},
                         {"seed", std::to_string(settings.seed)},
                         {"width_m", world.width_m()},
                         {"height_m", world.height_m()},
                         {"wraps", world.wraps()},
                         {"cell_m", settings.base.cell_m},
                         {"geology_cell_m", world.world().facts().geology.cell_m},
                         {"lowest_m", settings.elevation_m.lo},
                         {"highest_m", settings.elevation_m.hi},
                         {"sea_level_m", settings.sea_level_m},
                         {"snow_line_m", settings.snow_line_m},
                         {"start_m", Json::array({start.x, start.y})}});
}

Json surface_facts(const Footing& footing, Vec2 place) {
    const float ground_m = footing.height_m(place);
    const VoxelColumn column =
        footing.column(static_cast<int>(std::lround(place.x)), static_cast<int>(std::lround(place.y)));
    return Json::object({{"ground_m", ground_m},
                         {"surface_m", std::max(ground_m, column.water_m)},
                         {"material", name_of(column.cover)},
                         {"family", name_of(column.family)}});
}

}  // namespace thalweg::view
