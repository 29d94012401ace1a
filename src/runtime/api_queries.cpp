// The calls of environment.h that read it at a point, along a line or over a window.
#include "runtime/api_environment.hpp"

namespace thalweg {
namespace {

using environment::Environment;
using environment::GroundLayer;
using environment::GroundMaps;
using Value = std::optional<double>;

constexpr std::size_t kQueries = THALWEG_AT_FOAM + 1;
/// The host's ground has no index to skip by, so a line over it is walked, and may be this long.
constexpr double kLongestWalkM = 100'000;

bool is_length(std::int32_t what) {
    constexpr std::uint32_t kLengths = 1U << THALWEG_AT_VISIBILITY | 1U << THALWEG_AT_TERRAIN_HEIGHT |
                                       1U << THALWEG_AT_TRIANGLE_HEIGHT | 1U << THALWEG_AT_SNOW_DEPTH |
                                       1U << THALWEG_AT_WATER_DEPTH | 1U << THALWEG_AT_WATER_LEVEL |
                                       1U << THALWEG_AT_TRAIL_DEPTH | 1U << THALWEG_AT_WAVE_HEIGHT;
    return (kLengths >> what & 1U) != 0;
}

Value air_at(const Environment& ours, std::int32_t what, Point3 point) {
    const sky::Sky& sky = ours.sky();
    switch (what) {
        case THALWEG_AT_ILLUMINANCE:
            return sky.illuminance_at(point);
        case THALWEG_AT_CLOUD_SHADOW:
            return sky.cloud_shadow_at(point);
        case THALWEG_AT_CLOUD_COVER:
            return sky.cloud_cover_at(point);
        case THALWEG_AT_CLOUD_DENSITY: {
            const std::optional<sky::CloudField>& clouds = sky.clouds();
            return clouds ? Value(sky::cloud_density(*clouds, point, 1)) : std::nullopt;
        }
        case THALWEG_AT_TEMPERATURE_C:
            return sky.temperature_at(point);
        case THALWEG_AT_PRECIPITATION_MM_H:
            return sky.precipitation_at(point) * ours.exposure_at(point);
        case THALWEG_AT_SNOW_FRACTION:
            return sky.snow_fraction_at(point);
        case THALWEG_AT_EXPOSURE:
            return ours.exposure_at(point);
        case THALWEG_AT_VISIBILITY:
            return sky.visibility_at(point);
        default:
            return sky.dust_at(point);
    }
}

double triangle_height_m(const thalweg_env& env, Vec2 place) {
    if (env.world != nullptr) place = env.world->held_in(place);
    const Vec2 corner{std::floor(place.x), std::floor(place.y)};
    const auto at = [&](double east, double south) {
        return env.environment->footing()->height_m(corner + Vec2{east, south});
    };
    const bool stored =
        env.world != nullptr && place.x < env.world->width_m() && place.y < env.world->height_m();
    const auto [north_west, north_east, south_west, south_east] =
        stored ? env.world->corners_m(place.x, place.y) : std::array{at(0, 0), at(1, 0), at(0, 1), at(1, 1)};
    const auto [u, v] = place - corner;
    if (u + v <= 1) return (1 - u - v) * north_west + u * north_east + v * south_west;
    return (u + v - 1) * south_east + (1 - v) * north_east + (1 - u) * south_west;
}

bool has_terrain(const thalweg_env& env, Vec2 place) {
    if (env.world == nullptr) return env.host_ground != nullptr;
    const Vec2 held = env.world->held_in(place);
    return held.y == place.y && (env.world->wraps() || held.x == place.x);
}

Value ground_at(const thalweg_env& env, std::int32_t what, Vec2 place) {
    const Environment& ours = *env.environment;
    if (what == THALWEG_AT_TRAIL_DEPTH)
        return ours.trails() != nullptr ? Value(ours.trails()->depth_m(place)) : std::nullopt;
    if (!has_terrain(env, place)) return std::nullopt;
    if (what == THALWEG_AT_TERRAIN_HEIGHT) return ours.footing()->height_m(place);
    if (what == THALWEG_AT_TRIANGLE_HEIGHT) return triangle_height_m(env, place);
    if (what == THALWEG_AT_WATER_DEPTH || what == THALWEG_AT_WATER_LEVEL) {
        const std::optional<environment::WaterPoint> water = ours.water()->water_at(place);
        if (!water) return std::nullopt;
        return what == THALWEG_AT_WATER_DEPTH ? water->depth_m : water->level_m;
    }
    if (what == THALWEG_AT_WAVE_HEIGHT || what == THALWEG_AT_FOAM) {
        if (ours.waves() == nullptr) return std::nullopt;
        return what == THALWEG_AT_FOAM ? ours.waves()->foam(place) : ours.waves()->height_m(place);
    }
    if (ours.ground() == nullptr) return std::nullopt;
    if (what == THALWEG_AT_SNOW_DEPTH) return ours.ground()->snow_depth_m(place);
    return what == THALWEG_AT_WETNESS ? ours.ground()->wetness(place) : ours.ground()->puddle(place);
}

Value walk_to_ground(const Footing& footing, Point3 from, Point3 way, double length_m) {
    if (length_m > kLongestWalkM)
        refuse(THALWEG_BAD_ARGUMENT, "the line is {} m long. Over your own ground, {} m is the most.",
               length_m, kLongestWalkM);
    const auto under = [&](double along_m) {
        const Point3 at = from + way * along_m;
        return at.z <= footing.height_m(at.flat());
    };
    if (under(0)) return 0;
    for (int step = 0; step < 2 * length_m; ++step) {
        double near_m = step / 2.0;
        double far_m = std::min(near_m + 0.5, length_m);
        if (!under(far_m)) continue;
        for (int halving = 0; halving < 16; ++halving) {
            const double middle_m = (near_m + far_m) / 2;
            (under(middle_m) ? far_m : near_m) = middle_m;
        }
        return far_m;
    }
    return std::nullopt;
}

/// Where a map lies, and how to copy it.
struct MapSource {
    int side = 0;
    Point3 first_m;
    double cell_m = 0;
    Point3 light;
    std::function<void(float*)> copy;
};

MapSource shadow_map(const sky::Sky& sky) {
    const sky::ShadowGrid* grid = sky.cloud_shadow() != nullptr ? sky.cloud_shadow()->grid() : nullptr;
    const std::optional<sky::CloudField>& clouds = sky.clouds();
    if (grid == nullptr || !clouds) return {};
    return {sky::ShadowGrid::kSide, grid->origin(clouds->drift_m), sky::ShadowGrid::kCellM, grid->view.light,
            [grid](float* out) { std::ranges::copy(grid->transmittance, out); }};
}

MapSource ground_map(const GroundMaps* maps, GroundLayer layer) {
    if (maps == nullptr) return {};
    const SampleWindow cells = maps->window();
    const Point3 first_m{GroundMaps::kFirstCellM + GroundMaps::kCellM * cells.x,
                         GroundMaps::kFirstCellM + GroundMaps::kCellM * cells.y};
    return {cells.width, first_m, GroundMaps::kCellM, {}, [=](float* out) {
                maps->read(layer, cells, out, cells.width);
            }};
}

MapSource trail_map(const environment::Trails* trails) {
    if (trails == nullptr) return {};
    const SampleWindow texels = trails->window();
    const double texel_m = trails->settings().texel_m;
    return {texels.width, {texels.x * texel_m, texels.y * texel_m}, texel_m, {}, [=](float* out) {
                trails->read(texels, out, texels.width);
            }};
}

MapSource wave_map(const environment::Waves* waves, int cascade, bool foam) {
    if (waves == nullptr) return {};
    const environment::CascadeView view = waves->cascade(cascade);
    const float* from = foam ? view.foam : view.height_m;
    return {view.side, {view.origin.x, view.origin.y}, view.texel_m, {}, [=](float* out) {
                for (int y = 0; y < view.side; ++y, out += view.side) {
                    if (view.idle)
                        std::fill_n(out, view.side, 0.0F);
                    else
                        std::copy_n(from + y * view.stride, view.side, out);
                }
            }};
}

MapSource map_of(const Environment& ours, std::int32_t what, std::int32_t cascade) {
    const bool waves = what == THALWEG_AT_WAVE_HEIGHT || what == THALWEG_AT_FOAM;
    one_of<int>(cascade, waves ? environment::Waves::kCascades : 1, "cascade");
    if (waves) return wave_map(ours.waves(), cascade, what == THALWEG_AT_FOAM);
    switch (what) {
        case THALWEG_AT_CLOUD_SHADOW:
            return shadow_map(ours.sky());
        case THALWEG_AT_SNOW_DEPTH:
            return ground_map(ours.ground(), GroundLayer::snow_depth);
        case THALWEG_AT_WETNESS:
            return ground_map(ours.ground(), GroundLayer::wetness);
        case THALWEG_AT_PUDDLE:
            return ground_map(ours.ground(), GroundLayer::puddle);
        case THALWEG_AT_WATER_DEPTH:
            return ground_map(ours.ground(), GroundLayer::water_depth);
        case THALWEG_AT_WATER_LEVEL:
            return ground_map(ours.ground(), GroundLayer::water_level);
        case THALWEG_AT_TRAIL_DEPTH:
            return trail_map(ours.trails());
        default:
            refuse(THALWEG_BAD_ARGUMENT, "what is {}, which has no map. Ask thalweg_env_at for it.", what);
    }
}

}  // namespace
}  // namespace thalweg

using namespace thalweg;  // NOLINT(google-build-using-namespace)

thalweg_status thalweg_env_at(const thalweg_env* env, int32_t what, const double point[3], double* value,
                              thalweg_error* error) {
    return with_env(env, error, [&](const Environment& ours, Units units) {
        one_of<int>(what, kQueries, "what");
        double& theirs = given(value, "value");
        const Point3 at = units.point(point, "point");
        const Value found =
            what < THALWEG_AT_TERRAIN_HEIGHT ? air_at(ours, what, at) : ground_at(*env, what, at.flat());
        if (found) theirs = is_length(what) ? units.length(*found) : *found;
        return found.has_value();
    });
}

thalweg_status thalweg_env_wind_at(const thalweg_env* env, const double point[3], double velocity[3],
                                   thalweg_error* error) {
    return with_env(env, error, [&](const Environment& ours, Units units) {
        given(velocity, "velocity");
        const std::optional<Point3> wind = ours.sky().wind_at(units.point(point, "point"));
        if (wind) units.write(*wind, velocity);
        return wind.has_value();
    });
}

thalweg_status thalweg_env_current_at(const thalweg_env* env, const double point[3], double velocity[3],
                                      thalweg_error* error) {
    return with_env(env, error, [&](const Environment& ours, Units units) {
        given(velocity, "velocity");
        const Vec2 place = units.point(point, "point").flat();
        const auto water = ours.ground() != nullptr ? ours.ground()->water_at(place) : std::nullopt;
        if (water) units.write(Point3{water->velocity_x_m_s, water->velocity_y_m_s, 0}, velocity);
        return water.has_value();
    });
}

thalweg_status thalweg_env_ray_hit(const thalweg_env* env, const double from[3], const double to[3],
                                   double hit[3], thalweg_error* error) {
    return with_env(env, error, [&](const Environment& ours, Units units) {
        given(hit, "hit");
        const Point3 start = units.point(from, "from");
        const Point3 line = units.point(to, "to") - start;
        if (line.length() == 0) refuse(THALWEG_BAD_ARGUMENT, "from and to are one point. Give two.");
        if (!has_terrain(*env, start.flat())) return false;
        const Point3 way = line.unit();
        Value along_m;
        if (env->world != nullptr) {
            const Vec2 held = env->world->held_in(start.flat());
            along_m =
                env->world->cast_ray({held.x, held.y, start.z}, {way.x, way.y, way.z}, line.length(), 0);
        } else {
            along_m = walk_to_ground(*ours.footing(), start, way, line.length());
        }
        if (along_m) units.write(start + way * *along_m, hit);
        return along_m.has_value();
    });
}

thalweg_status thalweg_env_read_map(const thalweg_env* env, int32_t what, int32_t cascade, thalweg_map* map,
                                    float* samples, size_t room, thalweg_error* error) {
    return with_env(env, error, [&](const Environment& ours, Units units) {
        const MapSource source = map_of(ours, what, cascade);
        if (source.side == 0) return false;
        thalweg_map theirs{0,
                           source.side,
                           {},
                           units.length(source.cell_m),
                           {source.light.x, source.light.y, source.light.z}};
        units.write(source.first_m, theirs.first);
        write_struct(theirs, map, "map");
        if (samples == nullptr) return true;
        const std::size_t count = static_cast<std::size_t>(source.side) * source.side;
        check_room(room, count, "room");
        source.copy(samples);
        if (!is_length(what)) return true;
        for (float& sample : std::span(samples, count)) sample *= static_cast<float>(units.per_metre);
        return true;
    });
}
