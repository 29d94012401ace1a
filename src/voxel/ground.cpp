#include "voxel/ground.hpp"

#include <algorithm>

#include "core/hash.hpp"

namespace thalweg::voxel {
namespace {

/// The cover outlives a change of less than this: plants grow through silt, and turf sinks with its slope. It
/// differs from column to column, so fans and scars have frayed edges.
float outlives_m(const Column& column) {
    const auto fray = static_cast<float>(Seed(floor_int(column.base.height_m * 1024.0)).unit());
    return column.change_m > 0 ? 0.15F + 0.4F * fray : 0.4F + 0.9F * fray;
}

bool is_river(Family family) {
    return family >= Family::mountain_stream && family <= Family::meandering_river;
}

Material sediment_of(const VoxelColumn& base) {
    switch (base.family) {
        case Family::open_water:
        case Family::beach:
            return Material::sand;
        case Family::dune_field:
            return Material::dune_sand;
        case Family::wetland:
        case Family::meandering_river:
            return Material::mud;
        case Family::scree:
        case Family::alpine_rock:
        case Family::cliff_coast:
        case Family::fjord_wall:
            return Material::scree;
        default:
            return Material::gravel;
    }
}

Point3 land_gradient(const Ground& ground, Vec2 place) {
    const auto rise = [&](Vec2 step) {
        return ground.height_m(place + step) - ground.height_m(place - step);
    };
    return {-rise({0.5, 0}), -rise({0, 0.5}), 1};
}

}  // namespace

float Column::water_m(const ChunkSettings& settings) const {
    const auto sea_m = static_cast<float>(settings.sea_level_m);
    if (base.water_m == kNoWater) return base.height_m >= sea_m && height_m() < sea_m ? sea_m : kNoWater;
    if (is_river(base.family) && base.water_m > sea_m) return std::max(base.water_m + change_m, sea_m);
    return base.water_m;
}

VoxelColumn base_column(const Footing& footing, Vec2 place) {
    const int x = floor_int(place.x + 0.5);
    const int y = floor_int(place.y + 0.5);
    VoxelColumn column = footing.column(x, y);
    if (place.x != x || place.y != y) column.height_m = footing.height_m(place);
    return column;
}

double carved_m(double distance_m, std::span<const Solid> solids, Point3 place) {
    for (const Solid& solid : solids) {
        const double to_solid_m = solid.distance_m(place);
        distance_m = solid.edit.action == Action::dig ? std::max(distance_m, -to_solid_m)
                                                      : std::min(distance_m, to_solid_m);
    }
    return distance_m;
}

Material land_material(const ChunkSettings& settings, const Column& column, float z_m) {
    if (z_m >= column.height_m() - VoxelColumn::kCoverM && std::abs(column.change_m) < outlives_m(column))
        return column.base.cover;
    return z_m > column.base.height_m ? sediment_of(column.base) : material_at(settings, column.base, z_m);
}

Material material_in(const ChunkSettings& settings, const Column& column, std::span<const Solid> solids,
                     Point3 place) {
    const auto z_m = static_cast<float>(place.z);
    Material found = place.z < column.height_m() ? land_material(settings, column, z_m) : Material::air;
    for (const Solid& solid : solids) {
        if (!solid.holds(place)) continue;
        if (solid.edit.action == Action::dig) {
            found = Material::air;
        } else if (solid.edit.action == Action::build || found == Material::air) {
            found = solid.edit.material;
        }
    }
    return found == Material::air && z_m <= column.water_m(settings) ? Material::water : found;
}

Solids Ground::solids_in(Point3 least_m, Point3 most_m) const {
    const double period_m = difference->squares.period_m;
    Solids found;
    for (const Solid& solid : *solids) {
        if (period_m == 0) {
            if (solid.touches(least_m, most_m) && !solid.gone()) found.push_back(solid);
            continue;
        }
        for (double turn = std::ceil((least_m.x - solid.most_m().x) / period_m);
             solid.least_m().x + turn * period_m <= most_m.x; ++turn) {
            Solid moved = solid;
            moved.edit.centre_m.x += turn * period_m;
            if (moved.touches(least_m, most_m) && !moved.gone()) found.push_back(moved);
        }
    }
    return found;
}

double Ground::distance_m(Point3 place, double most_m) const {
    const Point3 reach{most_m, most_m, most_m};
    const double to_land_m = (place.z - height_m(place.flat())) / land_gradient(*this, place.flat()).length();
    return std::clamp(carved_m(to_land_m, solids_in(place - reach, place + reach), place), -most_m, most_m);
}

Material Ground::material(Point3 place) const {
    return material_in(footing->settings(), column(place.flat()), solids_in(place, place), place);
}

std::optional<Hit> Ground::cast_ray(Point3 origin_m, Point3 direction, double most_m) const {
    // Land is taken to rise no faster than this towards a ray.
    constexpr double kSteepest = 4;
    const auto at = [&](double along_m) { return origin_m + direction * along_m; };
    const Point3 end = at(most_m);
    const Solids near =
        solids_in({std::min(origin_m.x, end.x), std::min(origin_m.y, end.y), std::min(origin_m.z, end.z)},
                  {std::max(origin_m.x, end.x), std::max(origin_m.y, end.y), std::max(origin_m.z, end.z)});
    const auto clear_m = [&](Point3 place) {
        return carved_m((place.z - height_m(place.flat())) / kSteepest, near, place);
    };

    double open_m = 0;
    double shut_m = 0;
    for (double step_m = clear_m(origin_m); step_m >= 0; step_m = clear_m(at(shut_m))) {
        if (shut_m >= most_m) return std::nullopt;
        open_m = shut_m;
        shut_m = std::min(most_m, shut_m + std::max({step_m, 0.1, 0.002 * shut_m}));
    }
    while (shut_m - open_m > 1e-4) {
        const double middle_m = (open_m + shut_m) / 2;
        (clear_m(at(middle_m)) < 0 ? shut_m : open_m) = middle_m;
    }

    const Point3 place = at(shut_m);
    const auto rise = [&](Point3 step) { return distance_m(place + step) - distance_m(place - step); };
    const Point3 out{rise({0.05, 0, 0}), rise({0, 0.05, 0}), rise({0, 0, 0.05})};
    return Hit{shut_m, place, out == Point3{} ? Point3{0, 0, 1} : out.unit(), material(place)};
}

}  // namespace thalweg::voxel
