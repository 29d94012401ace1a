// The one shape of the ground: the base, plus the difference, then the edits in their order.
#pragma once

#include <optional>
#include <span>

#include "chunk/footing.hpp"
#include "voxel/difference.hpp"
#include "voxel/edit.hpp"

namespace thalweg::voxel {

using Solids = std::vector<Solid>;

/// One column of the land, before edits.
struct Column {
    /// As the world stores it.
    VoxelColumn base;
    float change_m = 0;

    float height_m() const { return base.height_m + change_m; }
    /// The surface of the water over it, or `kNoWater`. A river rides on its bed; lakes and the sea stay.
    float water_m(const ChunkSettings& settings) const;
};

VoxelColumn base_column(const Footing& footing, Vec2 place);

/// Whether a place is in the ground, over land of `height_m`. `solids` must have all that hold it.
inline bool is_solid(float height_m, std::span<const Solid> solids, Point3 place) {
    for (std::size_t k = solids.size(); k-- > 0;) {
        if (solids[k].holds(place)) return solids[k].edit.action != Action::dig;
    }
    return place.z < height_m;
}
/// The signed distance after the edits, from that before them. It is negative in the ground.
double carved_m(double distance_m, std::span<const Solid> solids, Point3 place);
/// What the land is made of at a height no greater than its own.
Material land_material(const ChunkSettings& settings, const Column& column, float z_m);
/// Air and water included.
Material material_in(const ChunkSettings& settings, const Column& column, std::span<const Solid> solids,
                     Point3 place);

struct Hit {
    double distance_m = 0;
    Point3 place_m;
    Point3 normal;
    Material material = Material::air;
};

/// The ground at one moment. It never changes and is cheap to copy, so any thread may keep and read one. The
/// footing must outlast it.
struct Ground {
    const Footing* footing = nullptr;
    std::shared_ptr<const Difference> difference;
    /// Every edit, in the order made.
    std::shared_ptr<const Solids> solids;
    std::uint64_t beats = 0;

    /// Those that touch a box and are not worn away. On a cylinder they are moved to the box's turn.
    Solids solids_in(Point3 least_m, Point3 most_m) const;

    Column column(Vec2 place) const { return {base_column(*footing, place), difference->at_m(place)}; }
    /// Of the eroded land, without the edits.
    float height_m(Vec2 place) const { return footing->height_m(place) + difference->at_m(place); }
    /// Negative in the ground, and held within `most_m` of 0. To land it is taken along the slope's normal.
    double distance_m(Point3 place, double most_m = 4) const;
    Material material(Point3 place) const;
    /// `direction` has length 1. It may step over what is thinner than 0.1 m, or than 0.2 % of its way.
    std::optional<Hit> cast_ray(Point3 origin_m, Point3 direction, double most_m) const;
};

}  // namespace thalweg::voxel
