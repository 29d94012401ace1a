// The calls of environment.h that make, run and save an environment.
#include "runtime/api_environment.hpp"

#include "core/hash.hpp"
#include "runtime/save_file.hpp"
#include "runtime/stored_environment.hpp"

namespace thalweg {
namespace {

using environment::Environment;

/// The host's height function, as dry ground of one material.
class HostGround final : public Footing {
public:
    HostGround(const thalweg_env_desc& desc, Units units, std::int64_t seed)
        : height_(desc.height),
          user_(desc.user),
          units_(units),
          material_(one_of<Material>(desc.material, kMaterials, "desc.material")) {
        constexpr int kSideM = 1 << 20;
        settings_.seed = seed;
        settings_.base = {kSideM, kSideM};
        settings_.elevation_m = {-kSideM, kSideM};
    }

    const ChunkSettings& settings() const override { return settings_; }
    VoxelColumn column(int x_m, int y_m) const override {
        return {
            .height_m = height_m({1.0 * x_m, 1.0 * y_m}), .cover = material_, .soil = material_, .soil_m = 1};
    }
    float height_m(Vec2 place) const override {
        // An update cannot stop half way, so a height that is no number counts as 0.
        const double found_m =
            height_(user_, units_.length(place.x), units_.length(place.y)) / units_.per_metre;
        return std::abs(found_m) < kMostM ? static_cast<float>(found_m) : 0;
    }

private:
    decltype(thalweg_env_desc::height) height_;
    void* user_;
    Units units_;
    Material material_;
    ChunkSettings settings_;
};

/// Calls `pair` with each number that the two share.
template <class Ours, class Theirs, class Pair>
void pair_climates(Ours& ours, Theirs& theirs, const Pair& pair) {
    pair(ours.mean_c, theirs.mean_c);
    pair(ours.seasonal_k, theirs.seasonal_k);
    pair(ours.daily_k, theirs.daily_k);
    pair(ours.anomaly_k, theirs.anomaly_k);
    pair(ours.humidity, theirs.humidity);
    pair(ours.wind_m_s, theirs.wind_m_s);
    pair(ours.wind_from_deg, theirs.wind_from_deg);
    pair(ours.precipitation_mm_yr, theirs.precipitation_mm_yr);
    pair(ours.wet_share, theirs.wet_share);
    pair(ours.summer_rain, theirs.summer_rain);
    pair(ours.cloudiness, theirs.cloudiness);
    pair(ours.storms, theirs.storms);
    pair(ours.fog, theirs.fog);
    pair(ours.dust, theirs.dust);
}

sky::Climate read_climate(const thalweg_climate* climate) {
    const thalweg_climate theirs = read_struct(climate, "climate");
    sky::Climate ours;
    pair_climates(ours, theirs, [](double& to, double from) { to = from; });
    const sky::SnowSeason season{theirs.snow_first_month, theirs.snow_first_day, theirs.snow_last_month,
                                 theirs.snow_last_day};
    if (season != sky::SnowSeason{0, 0, 0, 0}) ours.snow_season = season;
    return ours;
}

void write_climate(const sky::Climate& ours, thalweg_climate* climate) {
    const sky::SnowSeason season = ours.snow_season.value_or(sky::SnowSeason{0, 0, 0, 0});
    thalweg_climate theirs{0, season.first_month, season.first_day, season.last_month, season.last_day};
    pair_climates(ours, theirs, [](double from, double& to) { to = from; });
    write_struct(theirs, climate, "climate");
}

sky::Location read_location(const thalweg_location* location, Units units) {
    const thalweg_location theirs = read_struct(location, "location");
    return {theirs.latitude_deg, theirs.longitude_deg,
            theirs.has_utc_offset != 0 ? std::optional(theirs.utc_offset_h) : std::nullopt,
            units.metres(theirs.reference_height, "location.reference_height"), theirs.north_deg};
}

void apply_sizes(const thalweg_env_desc& desc, Units units, environment::Settings& settings) {
    const auto count = [](std::int32_t asked, auto& ours) {
        if (asked != 0) ours = asked;
    };
    const auto length = [&](double asked, auto& ours_m, const char* name) {
        if (asked != 0) ours_m = units.metres(asked, name);
    };
    environment::GroundSettings& ground = settings.ground.emplace();
    environment::TrailSettings& trails = settings.trails.emplace();
    environment::WaveSettings& waves = settings.waves.emplace();
    count(desc.history_days, settings.sky.history_days);
    count(desc.ground_side, ground.side);
    count(desc.trail_side, trails.side);
    count(desc.wave_side, waves.side);
    length(desc.trail_texel, trails.texel_m, "desc.trail_texel");
    length(desc.wave_texel, waves.texel_m, "desc.wave_texel");
    length(desc.gust_width, settings.sky.gusts.width_m, "desc.gust_width");
    length(desc.gust_speed, settings.sky.gusts.speed_m_s, "desc.gust_speed");
    ground.open_edges = desc.closed_edges == 0;
    ground.water = (desc.systems_off & THALWEG_SYSTEM_WATER) == 0;
}

void switch_off(std::uint32_t off, environment::Settings& settings) {
    const auto on = [off](std::uint32_t system) { return (off & system) == 0; };
    settings.sky.systems = {on(THALWEG_SYSTEM_DIRECTOR), on(THALWEG_SYSTEM_HISTORY), on(THALWEG_SYSTEM_WIND),
                            on(THALWEG_SYSTEM_CLOUD_SHADOW), on(THALWEG_SYSTEM_LIGHTNING)};
    settings.pack = on(THALWEG_SYSTEM_PACK);
    settings.rocks = on(THALWEG_SYSTEM_ROCKS);
    settings.plants = on(THALWEG_SYSTEM_PLANTS);
    if (!on(THALWEG_SYSTEM_GROUND)) settings.ground.reset();
    if (!on(THALWEG_SYSTEM_TRAILS)) settings.trails.reset();
    if (!on(THALWEG_SYSTEM_WAVES)) settings.waves.reset();
    if (!on(THALWEG_SYSTEM_PAINTED_PATHS)) settings.paths.clear();
}

std::unique_ptr<thalweg_env> create(const thalweg_world* world, const thalweg_env_desc& desc) {
    if (finite(desc.units_per_metre, "desc.units_per_metre") < 1e-6 || desc.units_per_metre > 1e6)
        refuse(THALWEG_BAD_ARGUMENT, "desc.units_per_metre is {}. Choose from 1e-6 to 1e6.",
               desc.units_per_metre);
    auto env = std::make_unique<thalweg_env>();
    env->units = {desc.units_per_metre};
    env->world = world;

    environment::Settings settings =
        world != nullptr ? stored_environment(world->footing) : environment::Settings{};
    sky::SkySettings& sky = settings.sky;
    sky.seed = static_cast<std::int64_t>(static_cast<std::uint64_t>(sky.seed) +
                                         static_cast<std::uint64_t>(desc.seed));
    sky.simd = choose_simd(desc.simd);
    sky.date = {desc.date.year, desc.date.month, desc.date.day};
    sky.hour = desc.hour;
    sky.time_scale = desc.time_scale;
    if (desc.climate != nullptr) sky.climate = read_climate(desc.climate);
    if (desc.location != nullptr) sky.location = read_location(desc.location, env->units);
    apply_sizes(desc, env->units, settings);
    switch_off(desc.systems_off, settings);

    if (desc.height != nullptr) env->host_ground = std::make_unique<HostGround>(desc, env->units, sky.seed);
    settings.trail_footing = env->host_ground.get();
    const Footing* terrain = world != nullptr ? &world->footing : env->host_ground.get();
    env->environment = std::make_unique<Environment>(std::move(settings), terrain);
    return env;
}

/// Passes time with the focus where the host aims it. A refusal leaves the focus as it was.
template <class Pass>
thalweg_status pass_time(thalweg_env* env, thalweg_error* error, const Pass& pass) {
    return with_env(env, error, [&](Environment& ours, Units) {
        const std::optional<environment::Body> tracked =
            ours.waves() != nullptr ? ours.waves()->body(env->aim.body) : std::nullopt;
        const Point3 before = ours.sky().focus();
        ours.set_focus(tracked ? tracked->position : env->aim.focus.value_or(env->aim.eye));
        try {
            pass(ours);
        } catch (const InputError&) {
            ours.set_focus(before);
            throw;
        }
    });
}

SaveLabel label_of(const thalweg_env& env) {
    return {"environment", 1, env.world != nullptr ? env.world->world().facts().identity : 0};
}

Bytes state_of(thalweg_env& env) {
    Keeper keeper;
    keeper.part("aim", [&] { keeper(env.aim); });
    env.environment->keep(keeper);
    return keeper.take_bytes();
}

void load(thalweg_env& env, std::span<const std::uint8_t> sealed) {
    const Bytes plain = unseal_save(label_of(env), sealed);
    Keeper keeper(plain);
    Aim aim;
    keeper.part("aim", [&] { keeper(aim); });
    env.environment = env.environment->restored(keeper);
    env.aim = aim;
}

}  // namespace
}  // namespace thalweg

using namespace thalweg;  // NOLINT(google-build-using-namespace)

thalweg_status thalweg_climate_preset(int32_t kind, thalweg_climate* climate, thalweg_error* error) {
    return guarded(error, [&] {
        write_climate(sky::climate_of(one_of<sky::ClimateKind>(kind, sky::kClimateNames.size(), "kind")),
                      climate);
    });
}

thalweg_status thalweg_env_create(const thalweg_world* world, const thalweg_env_desc* desc, thalweg_env** env,
                                  thalweg_error* error) {
    return guarded(error, [&] {
        given(env, "env") = nullptr;
        constexpr thalweg_env_desc kUsual = THALWEG_ENV_DESC_INIT;
        *env = create(world, desc == nullptr ? kUsual : read_struct(desc, "desc")).release();
    });
}

void thalweg_env_destroy(thalweg_env* env) {
    delete env;
}

thalweg_status thalweg_env_update(thalweg_env* env, double seconds, thalweg_error* error) {
    return pass_time(env, error, [&](Environment& ours) { ours.update(seconds); });
}

thalweg_status thalweg_env_fast_forward(thalweg_env* env, double hours, thalweg_error* error) {
    return pass_time(env, error, [&](Environment& ours) { ours.fast_forward(hours); });
}

thalweg_status thalweg_env_set_time(thalweg_env* env, thalweg_date date, double hour, thalweg_error* error) {
    return pass_time(env, error, [&](Environment& ours) {
        ours.set_time(sky::time_of({date.year, date.month, date.day}, hour));
    });
}

thalweg_status thalweg_env_set_time_scale(thalweg_env* env, double time_scale, thalweg_error* error) {
    return with_env(env, error, [&](Environment& ours, Units) { ours.sky().set_time_scale(time_scale); });
}

thalweg_status thalweg_env_set_paused(thalweg_env* env, int32_t paused, thalweg_error* error) {
    return with_env(env, error, [&](Environment& ours, Units) { ours.sky().set_paused(paused != 0); });
}

thalweg_status thalweg_env_set_location(thalweg_env* env, const thalweg_location* location,
                                        thalweg_error* error) {
    return with_env(env, error, [&](Environment& ours, Units units) {
        ours.sky().set_location(read_location(location, units));
    });
}

thalweg_status thalweg_env_set_climate(thalweg_env* env, const thalweg_climate* climate,
                                       thalweg_error* error) {
    return with_env(env, error,
                    [&](Environment& ours, Units) { ours.sky().set_climate(read_climate(climate)); });
}

thalweg_status thalweg_env_location(const thalweg_env* env, thalweg_location* location,
                                    thalweg_error* error) {
    return with_env(env, error, [&](const Environment& ours, Units units) {
        const sky::Location& at = ours.sky().location();
        write_struct(thalweg_location{0, at.utc_offset_h ? 1 : 0, at.latitude_deg, at.longitude_deg,
                                      at.offset_h(), units.length(at.reference_m), at.north_deg},
                     location, "location");
    });
}

thalweg_status thalweg_env_climate(const thalweg_env* env, thalweg_climate* climate, thalweg_error* error) {
    return with_env(env, error,
                    [&](const Environment& ours, Units) { write_climate(ours.sky().climate(), climate); });
}

thalweg_status thalweg_env_set_eye(thalweg_env* env, const double eye[3], thalweg_error* error) {
    return with_env(env, error, [&](Environment&, Units units) { env->aim.eye = units.point(eye, "eye"); });
}

thalweg_status thalweg_env_set_focus(thalweg_env* env, const double focus[3], thalweg_error* error) {
    return with_env(env, error, [&](Environment&, Units units) {
        env->aim.focus = focus != nullptr ? std::optional(units.point(focus, "focus")) : std::nullopt;
    });
}

thalweg_status thalweg_env_track_body(thalweg_env* env, uint32_t body, thalweg_error* error) {
    return with_env(env, error, [&](Environment& ours, Units) {
        if (body != 0 && !switched_on(ours.waves(), "waves").body(body))
            refuse(THALWEG_BAD_ARGUMENT, "there is no body {}. Add it first.", body);
        env->aim.body = body;
    });
}

thalweg_status thalweg_env_save(thalweg_env* env, const char* file, thalweg_error* error) {
    return with_env(env, error, [&](Environment&, Units) {
        write_save(path_named(file, "file"), seal_save(label_of(*env), state_of(*env)));
    });
}

thalweg_status thalweg_env_load(thalweg_env* env, const char* file, thalweg_error* error) {
    return guarded(error, [&] { load(given(env, "env"), read_save(path_named(file, "file"))); });
}

thalweg_status thalweg_env_save_bytes(thalweg_env* env, uint8_t* bytes, size_t room, size_t* count,
                                      thalweg_error* error) {
    return with_env(env, error, [&](Environment&, Units) {
        write_list(seal_save(label_of(*env), state_of(*env)), bytes, room, count, std::identity());
    });
}

thalweg_status thalweg_env_load_bytes(thalweg_env* env, const uint8_t* bytes, size_t count,
                                      thalweg_error* error) {
    return guarded(error, [&] { load(given(env, "env"), {&given(bytes, "bytes"), count}); });
}

thalweg_status thalweg_env_hash(thalweg_env* env, uint64_t* hash, thalweg_error* error) {
    return with_env(env, error,
                    [&](Environment&, Units) { given(hash, "hash") = fingerprint(state_of(*env)); });
}
