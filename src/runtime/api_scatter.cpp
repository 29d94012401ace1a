// The calls of environment.h for paths, rocks and plants.
#include "runtime/api_environment.hpp"

namespace thalweg {
namespace {

using environment::Environment;

constexpr double kWidestAreaM = 4096;
constexpr int kWidestMask = 8192;
constexpr std::size_t kMostPathPoints = std::size_t{1} << 24U;

bool write_point(const std::optional<scatter::PathPoint>& found, Units units, thalweg_path_point* point) {
    size_of(point, "point");
    if (!found) return false;
    thalweg_path_point theirs{0,
                              found->id,
                              static_cast<std::int32_t>(found->kind),
                              units.length(found->half_width_m),
                              units.length(found->rut_depth_m),
                              found->coverage,
                              found->rut_weight,
                              units.length(found->edge_m)};
    units.write(found->centre_m, theirs.centre);
    write_struct(theirs, point, "point");
    return true;
}

scatter::Area read_area(const double* area, Units units) {
    const Vec2 first = units.place(given(area, "area"), area[1]);
    const Vec2 last = units.place(area[2], area[3]);
    const Vec2 size = last - first;
    if (std::min(size.x, size.y) < 0 || std::max(size.x, size.y) > kWidestAreaM * (1 + 1e-9))
        refuse(THALWEG_BAD_ARGUMENT, "the area is {} x {} m. Each side must be from 0 to {} m.", size.x,
               size.y, kWidestAreaM);
    return {first.x, first.y, last.x, last.y};
}

}  // namespace
}  // namespace thalweg

using namespace thalweg;  // NOLINT(google-build-using-namespace)

thalweg_status thalweg_env_add_path(thalweg_env* env, const thalweg_path* path, uint32_t* id,
                                    thalweg_error* error) {
    return with_env(env, error, [&](Environment& ours, Units units) {
        const thalweg_path theirs = read_struct(path, "path");
        std::uint32_t& added = given(id, "id");
        given(theirs.points, "path.points");
        if (theirs.count > kMostPathPoints)
            refuse(THALWEG_BAD_ARGUMENT, "path.count is {}. A path has {} points at most.", theirs.count,
                   kMostPathPoints);
        scatter::Path laid{{},
                           units.metres(theirs.half_width, "path.half_width"),
                           one_of<scatter::PathKind>(theirs.kind, THALWEG_PATH_SNOW + 1, "path.kind"),
                           units.metres(theirs.rut_depth, "path.rut_depth")};
        for (std::size_t i = 0; i < theirs.count; ++i)
            laid.points_m.push_back(units.place(theirs.points[2 * i], theirs.points[2 * i + 1]));
        added = ours.paths().add(std::move(laid));
    });
}

thalweg_status thalweg_env_remove_path(thalweg_env* env, uint32_t id, thalweg_error* error) {
    return with_env(env, error, [&](Environment& ours, Units) {
        if (!ours.paths().remove(id))
            refuse(THALWEG_BAD_ARGUMENT, "there is no path {}. Use an id that adding one gave.", id);
    });
}

thalweg_status thalweg_env_surface_at(const thalweg_env* env, double x, double y, thalweg_path_point* point,
                                      thalweg_error* error) {
    return with_env(env, error, [&](const Environment& ours, Units units) {
        return write_point(ours.paths().surface_at(units.place(x, y)), units, point);
    });
}

thalweg_status thalweg_env_nearest_path(const thalweg_env* env, double x, double y, thalweg_path_point* point,
                                        thalweg_error* error) {
    return with_env(env, error, [&](const Environment& ours, Units units) {
        return write_point(ours.paths().nearest_path(units.place(x, y)), units, point);
    });
}

thalweg_status thalweg_env_on_path(const thalweg_env* env, double x, double y, int32_t* on,
                                   thalweg_error* error) {
    return with_env(env, error, [&](const Environment& ours, Units units) {
        given(on, "on") = ours.paths().on_path(units.place(x, y)) ? 1 : 0;
    });
}

thalweg_status thalweg_env_path_mask(const thalweg_env* env, double x, double y, double texel, int32_t side,
                                     uint8_t* rgba, size_t room, thalweg_error* error) {
    return with_env(env, error, [&](const Environment& ours, Units units) {
        const double texel_m = units.metres(texel, "texel");
        if (side < 1 || side > kWidestMask || texel_m < 1e-3 || texel_m > 1e3)
            refuse(THALWEG_BAD_ARGUMENT, "the mask is {} texels of {} m. Choose 1 to {} of 1 mm to 1 km.",
                   side, texel_m, kWidestMask);
        check_room(room, std::uint64_t{4} * side * side, "room");
        ours.paths().draw_mask({units.place(x, y), texel_m, side, side}, &given(rgba, "rgba"));
    });
}

const char* thalweg_plant_name(int32_t kind) {
    if (kind < 0 || kind >= scatter::kPlantKinds) return nullptr;
    return scatter::species_of(static_cast<scatter::PlantKind>(kind)).name.data();
}

thalweg_status thalweg_env_rocks(const thalweg_env* env, const double area[4], double least_diameter,
                                 thalweg_rock* rocks, size_t room, size_t* count, thalweg_error* error) {
    return with_env(env, error, [&](const Environment& ours, Units units) {
        if (ours.rocks() == nullptr) return false;
        std::vector<scatter::Rock> found;
        ours.rocks()->within(read_area(area, units),
                             static_cast<float>(units.metres(least_diameter, "least_diameter")), found);
        write_list(found, rocks, room, count, [&](const scatter::Rock& rock) {
            thalweg_rock theirs{.heading = rock.yaw,
                                .variation = rock.variation,
                                .angular = rock.kind == scatter::RockKind::angular ? 1 : 0};
            units.write(rock.centre_m, theirs.centre);
            std::ranges::copy(rock.up, theirs.up);
            for (std::size_t axis = 0; axis < 3; ++axis)
                theirs.size[axis] = static_cast<float>(units.length(rock.size_m[axis]));
            return theirs;
        });
        return true;
    });
}

thalweg_status thalweg_env_plants(const thalweg_env* env, const double area[4], int32_t shrubs,
                                  thalweg_plant* plants, size_t room, size_t* count, thalweg_error* error) {
    return with_env(env, error, [&](const Environment& ours, Units units) {
        if (ours.plants() == nullptr) return false;
        std::vector<scatter::Plant> found;
        ours.plants()->within(read_area(area, units), shrubs != 0, found);
        write_list(found, plants, room, count, [&](const scatter::Plant& plant) {
            thalweg_plant theirs{{},
                                 static_cast<float>(units.length(plant.height_m)),
                                 static_cast<float>(units.length(plant.width_m)),
                                 plant.yaw,
                                 plant.variation,
                                 static_cast<std::int32_t>(plant.kind)};
            units.write(plant.foot_m, theirs.foot);
            return theirs;
        });
        return true;
    });
}

thalweg_status thalweg_env_leaf(const thalweg_env* env, int32_t kind, const double point[3], double* share,
                                double* turned, thalweg_error* error) {
    return with_env(env, error, [&](const Environment& ours, Units units) {
        const std::optional<scatter::Leaf> leaf = ours.leaf_at(
            one_of<scatter::PlantKind>(kind, scatter::kPlantKinds, "kind"), units.point(point, "point"));
        if (!leaf) return false;
        given(share, "share") = leaf->share;
        given(turned, "turned") = leaf->turned;
        return true;
    });
}
