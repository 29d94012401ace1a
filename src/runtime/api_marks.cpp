// The calls of environment.h for what lies on the ground and in the water: snow, roofs, springs, bodies,
// trails.
#include "environment/volume_snow.hpp"
#include "runtime/api_environment.hpp"

struct thalweg_snow : thalweg::environment::VolumeSnow {
    using VolumeSnow::VolumeSnow;
};

namespace thalweg {
namespace {

using environment::Environment;

void was_there(bool found, const char* what, std::uint32_t id) {
    if (!found) refuse(THALWEG_BAD_ARGUMENT, "there is no {} {}. Use an id that adding one gave.", what, id);
}

environment::Body read_body(const thalweg_body* body, Units units) {
    const thalweg_body theirs = read_struct(body, "body");
    return {units.point(theirs.position, "body.position"),
            units.point(theirs.velocity, "body.velocity"),
            units.point(theirs.radii, "body.radii"),
            theirs.heading,
            {theirs.tilt[0], theirs.tilt[1]},
            theirs.density_kg_m3,
            theirs.driven != 0 ? std::optional(units.place(theirs.drive[0], theirs.drive[1])) : std::nullopt};
}

void write_body(const environment::Body& ours, Units units, thalweg_body* body) {
    thalweg_body theirs{.driven = ours.drive_m_s ? 1 : 0,
                        .heading = ours.heading,
                        .tilt = {ours.tilt.x, ours.tilt.y},
                        .density_kg_m3 = ours.density_kg_m3};
    units.write(ours.position, theirs.position);
    units.write(ours.velocity_m_s, theirs.velocity);
    units.write(ours.radii_m, theirs.radii);
    units.write(ours.drive_m_s.value_or(Vec2{}), theirs.drive);
    write_struct(theirs, body, "body");
}

void write_buoyancy(const environment::Buoyancy& ours, thalweg_buoyancy* buoyancy) {
    write_struct(thalweg_buoyancy{0,
                                  {ours.force_n.x, ours.force_n.y, ours.force_n.z},
                                  {ours.moment_n_m.x, ours.moment_n_m.y},
                                  ours.submerged_m3},
                 buoyancy, "buoyancy");
}

struct Volume {
    environment::VolumeBounds bounds;
    environment::DistanceField field;
};

Volume read_volume(const thalweg_volume* volume) {
    const thalweg_volume theirs = read_struct(volume, "volume");
    if (theirs.distance == nullptr) refuse(THALWEG_BAD_ARGUMENT, "volume.distance is null.");
    const Units own;
    return {{own.point(theirs.least, "volume.least"), own.point(theirs.most, "volume.most"), theirs.voxel},
            [theirs](Point3 at) {
                return theirs.distance(theirs.user, std::array{at.x, at.y, at.z}.data());
            }};
}

}  // namespace
}  // namespace thalweg

using namespace thalweg;  // NOLINT(google-build-using-namespace)

thalweg_status thalweg_env_pack(const thalweg_env* env, thalweg_pack* pack, thalweg_error* error) {
    return with_env(env, error, [&](const Environment& ours, Units units) {
        const environment::PointPack* lying = ours.pack();
        if (lying == nullptr) return false;
        write_struct(thalweg_pack{0, units.length(lying->depth_m), lying->water_mm, lying->wetness,
                                  lying->density_kg_m3()},
                     pack, "pack");
        return true;
    });
}

thalweg_status thalweg_env_set_pack(thalweg_env* env, const thalweg_pack* pack, thalweg_error* error) {
    return with_env(env, error, [&](Environment& ours, Units units) {
        const thalweg_pack theirs = read_struct(pack, "pack");
        ours.set_pack(units.metres(theirs.depth, "pack.depth"), theirs.water_mm, theirs.wetness);
    });
}

thalweg_status thalweg_env_add_blocker(thalweg_env* env, const thalweg_blocker* blocker, uint32_t* id,
                                       thalweg_error* error) {
    return with_env(env, error, [&](Environment& ours, Units units) {
        const thalweg_blocker theirs = read_struct(blocker, "blocker");
        std::uint32_t& added = given(id, "id");
        added = ours.shelter().add({units.point(theirs.centre, "blocker.centre"),
                                    units.point(theirs.half_size, "blocker.half_size"), theirs.heading,
                                    theirs.cover});
    });
}

thalweg_status thalweg_env_remove_blocker(thalweg_env* env, uint32_t id, thalweg_error* error) {
    return with_env(env, error,
                    [&](Environment& ours, Units) { was_there(ours.shelter().remove(id), "blocker", id); });
}

thalweg_status thalweg_env_add_source(thalweg_env* env, double x, double y, double m3_s, uint32_t* id,
                                      thalweg_error* error) {
    return with_env(env, error, [&](Environment& ours, Units units) {
        std::uint32_t& added = given(id, "id");
        added = switched_on(ours.ground(), "ground maps").add_source(units.place(x, y), m3_s);
    });
}

thalweg_status thalweg_env_remove_source(thalweg_env* env, uint32_t id, thalweg_error* error) {
    return with_env(env, error, [&](Environment& ours, Units) {
        was_there(switched_on(ours.ground(), "ground maps").remove_source(id), "source", id);
    });
}

thalweg_status thalweg_env_flood(thalweg_env* env, const double centre[3], double radius,
                                 thalweg_error* error) {
    return with_env(env, error, [&](Environment& ours, Units units) {
        const Point3 at = units.point(centre, "centre");
        switched_on(ours.ground(), "ground maps").flood(at.flat(), units.metres(radius, "radius"), at.z);
    });
}

thalweg_status thalweg_env_ledger(const thalweg_env* env, thalweg_water_ledger* ledger,
                                  thalweg_error* error) {
    return with_env(env, error, [&](const Environment& ours, Units) {
        if (ours.ground() == nullptr || !ours.ground()->settings().water) return false;
        const environment::WaterLedger sums = ours.ground()->ledger();
        write_struct(thalweg_water_ledger{0, sums.rain, sums.melt, sums.sources, sums.inflow, sums.sinks,
                                          sums.evaporation, sums.outflow, sums.infiltration,
                                          ours.ground()->stored_m3()},
                     ledger, "ledger");
        return true;
    });
}

thalweg_status thalweg_env_add_body(thalweg_env* env, const thalweg_body* body, uint32_t* id,
                                    thalweg_error* error) {
    return with_env(env, error, [&](Environment& ours, Units units) {
        std::uint32_t& added = given(id, "id");
        added = switched_on(ours.waves(), "waves").add_body(read_body(body, units));
    });
}

thalweg_status thalweg_env_set_body(thalweg_env* env, uint32_t id, const thalweg_body* body,
                                    thalweg_error* error) {
    return with_env(env, error, [&](Environment& ours, Units units) {
        was_there(switched_on(ours.waves(), "waves").set_body(id, read_body(body, units)), "body", id);
    });
}

thalweg_status thalweg_env_remove_body(thalweg_env* env, uint32_t id, thalweg_error* error) {
    return with_env(env, error, [&](Environment& ours, Units) {
        was_there(switched_on(ours.waves(), "waves").remove_body(id), "body", id);
    });
}

thalweg_status thalweg_env_body(const thalweg_env* env, uint32_t id, thalweg_body* body,
                                thalweg_buoyancy* buoyancy, thalweg_error* error) {
    return with_env(env, error, [&](const Environment& ours, Units units) {
        const auto found = ours.waves() != nullptr ? ours.waves()->body(id) : std::nullopt;
        if (!found) return false;
        if (body != nullptr) write_body(*found, units, body);
        if (buoyancy != nullptr)
            write_buoyancy(ours.waves()->buoyancy(id).value_or(environment::Buoyancy{}), buoyancy);
        return true;
    });
}

thalweg_status thalweg_env_buoyancy(const thalweg_env* env, const thalweg_body* body,
                                    thalweg_buoyancy* buoyancy, thalweg_error* error) {
    return with_env(env, error, [&](const Environment& ours, Units units) {
        if (ours.waves() == nullptr) return false;
        write_buoyancy(ours.waves()->buoyancy(*ours.water(), read_body(body, units)), buoyancy);
        return true;
    });
}

thalweg_status thalweg_env_press(thalweg_env* env, const thalweg_imprint* imprint, int32_t* touched,
                                 thalweg_error* error) {
    return with_env(env, error, [&](Environment& ours, Units units) {
        using Shape = environment::Imprint::Shape;
        const thalweg_imprint theirs = read_struct(imprint, "imprint");
        const bool pressed = ours.press({theirs.id, units.point(theirs.position, "imprint.position"),
                                         theirs.heading, theirs.box != 0 ? Shape::box : Shape::ellipse,
                                         units.metres(theirs.length, "imprint.length"),
                                         units.metres(theirs.width, "imprint.width"), theirs.load_n});
        if (touched != nullptr) *touched = pressed ? 1 : 0;
    });
}

thalweg_status thalweg_env_lift(thalweg_env* env, uint32_t id, thalweg_error* error) {
    return with_env(env, error, [&](Environment& ours, Units) {
        if (ours.trails() != nullptr) ours.trails()->lift(id);
    });
}

thalweg_status thalweg_snow_create(const thalweg_volume* volume, thalweg_snow** snow, thalweg_error* error) {
    return guarded(error, [&] {
        given(snow, "snow") = nullptr;
        const Volume scanned = read_volume(volume);
        *snow = new thalweg_snow(scanned.bounds, scanned.field);
    });
}

void thalweg_snow_destroy(thalweg_snow* snow) {
    delete snow;
}

thalweg_status thalweg_snow_rescan(thalweg_snow* snow, const thalweg_volume* edited, thalweg_error* error) {
    return guarded(error, [&] {
        const Volume scanned = read_volume(edited);
        given(snow, "snow").rescan(scanned.field, scanned.bounds.least, scanned.bounds.most);
    });
}

thalweg_status thalweg_snow_update(thalweg_snow* snow, const thalweg_env* env, const double pose[12],
                                   int32_t* remesh, thalweg_error* error) {
    return guarded(error, [&] {
        thalweg_snow& lying = given(snow, "snow");
        std::int32_t& changed = given(remesh, "remesh");
        if (env == nullptr) {
            changed = lying.clear() ? 1 : 0;
            return;
        }
        given(pose, "pose");
        const auto part = [&](std::ptrdiff_t number) { return env->units.point(pose + 3 * number, "pose"); };
        const auto snow_m = [env](Vec2 place) { return env->environment->snow_m(place); };
        changed = lying.update({part(3), part(0), part(1), part(2)}, snow_m) ? 1 : 0;
    });
}

thalweg_status thalweg_snow_distance(const thalweg_snow* snow, const double point[3], float bare,
                                     float* distance, thalweg_error* error) {
    return guarded(error, [&] {
        finite(bare, "bare");
        given(distance, "distance") = given(snow, "snow").distance(Units().point(point, "point"), bare);
    });
}
