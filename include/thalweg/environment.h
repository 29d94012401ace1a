/* Time, light, weather and their marks on the ground, with no renderer attached. The manual is
 * docs/environment.md, and the rules at the head of thalweg.h hold here too, but for these:
 *
 * x runs east, y south and z up. Places, lengths and speeds are in the host's units, of which
 * `units_per_metre` make a metre. A name that ends in a unit, as `_mm` does, is always in that unit.
 *
 * Calls that take a const environment may run on any threads at once. Any other call must run alone.
 *
 * A call that fails changes nothing. THALWEG_NO_VALUE is the answer where a query has no data: the system is
 * off, or the place is outside its window.
 *
 * A call that fills a list sets `*count` to the list's whole length, even when it gives THALWEG_SHORT_BUFFER
 * because `room` is less. Their items never grow. */
#ifndef THALWEG_ENVIRONMENT_H
#define THALWEG_ENVIRONMENT_H

#include <thalweg/thalweg.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Climates and places ---- */

enum {
    THALWEG_CLIMATE_TEMPERATE = 0,
    THALWEG_CLIMATE_DESERT = 1,
    THALWEG_CLIMATE_TUNDRA = 2,
    THALWEG_CLIMATE_TROPICAL = 3,
    THALWEG_CLIMATE_ALPINE = 4
};

/** Temperatures hold at the location's reference height. Start one from `thalweg_climate_preset`. */
typedef struct thalweg_climate {
    uint32_t struct_size;
    /** Snow falls only from the first of these days to the last, which may wrap the new year. All 0 for no
     * such season. */
    int32_t snow_first_month, snow_first_day, snow_last_month, snow_last_day;
    double mean_c;
    /** From the mean up to high summer, and up to 15:00 under a clear sky; the spread of warm and cold
     * spells. */
    double seasonal_k, daily_k, anomaly_k;
    /** Relative, in dry weather. */
    double humidity;
    /** The mean, and the way that it comes from, clockwise from true north. */
    double wind_m_s, wind_from_deg;
    double precipitation_mm_yr;
    /** The share of hours in which something falls, up to 0.4. */
    double wet_share;
    /** How much wetter high summer is than the year's mean: -0.9 to 0.9. */
    double summer_rain;
    /** How prone the place is to each, from 0 to 1. */
    double cloudiness, storms, fog, dust;
} thalweg_climate;
#define THALWEG_CLIMATE_INIT \
    { sizeof(thalweg_climate), 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0 }

THALWEG_API thalweg_status thalweg_climate_preset(int32_t kind, thalweg_climate* climate,
                                                  thalweg_error* error);

typedef struct thalweg_location {
    uint32_t struct_size;
    /** 0 takes the longitude's own zone in place of `utc_offset_h`. */
    int32_t has_utc_offset;
    double latitude_deg, longitude_deg, utc_offset_h;
    double reference_height;
    /** Where true north lies, clockwise from the top of the map. */
    double north_deg;
} thalweg_location;
#define THALWEG_LOCATION_INIT \
    { sizeof(thalweg_location), 0, 45, 0, 0, 0, 0 }

/** Of the Gregorian calendar, in the years 1 to 9999. */
typedef struct thalweg_date {
    int32_t year, month, day;
} thalweg_date;

/* ---- Making and running an environment ---- */

typedef struct thalweg_env thalweg_env;

/** A system that is off takes no time and no memory. The clock, the sun and the moon always run. */
enum {
    /** Off, the sky is clear unless you force a preset. */
    THALWEG_SYSTEM_DIRECTOR = 1 << 0,
    THALWEG_SYSTEM_HISTORY = 1 << 1,
    THALWEG_SYSTEM_WIND = 1 << 2,
    THALWEG_SYSTEM_CLOUD_SHADOW = 1 << 3,
    THALWEG_SYSTEM_LIGHTNING = 1 << 4,
    THALWEG_SYSTEM_PACK = 1 << 5,
    /** The maps of snow and wetness. Surface water needs them. */
    THALWEG_SYSTEM_GROUND = 1 << 6,
    THALWEG_SYSTEM_WATER = 1 << 7,
    THALWEG_SYSTEM_TRAILS = 1 << 8,
    THALWEG_SYSTEM_WAVES = 1 << 9,
    THALWEG_SYSTEM_ROCKS = 1 << 10,
    THALWEG_SYSTEM_PLANTS = 1 << 11,
    THALWEG_SYSTEM_PAINTED_PATHS = 1 << 12,
    THALWEG_SYSTEM_ALL = 0x7fffffff
};

typedef struct thalweg_env_desc {
    uint32_t struct_size;
    /** THALWEG_SYSTEM_… bits. */
    uint32_t systems_off;
    /** Added to the world's. */
    int64_t seed;
    double units_per_metre;
    /** It changes no result. */
    int32_t simd;
    /** Local time. */
    thalweg_date date;
    double hour;
    /** Game seconds in a real one. */
    double time_scale;
    /** Null for the world's own, or without a world a temperate one at 45° north. */
    const thalweg_climate* climate;
    const thalweg_location* location;
    /** The ground's height, or null. With a world, trails are pressed into this in place of the terrain. With
     *  none, it is the terrain. It must always give the same answer, on any thread. */
    double (*height)(void* user, double x, double y);
    void* user;
    /** What that ground is made of. */
    int32_t material;
    /** Each of the rest is 0 for its default. The days of history that are kept: 31. */
    int32_t history_days;
    /** The ground maps' cells of 4 m along a side: 512. Whether their edges hold the water in. */
    int32_t ground_side, closed_edges;
    /** Texels along a side, and their size: trails have 1024 of 5 cm, and the finest waves 256 of 10 cm. */
    int32_t trail_side, wave_side;
    double trail_texel, wave_texel;
    /** From one gust front to the next, 100 m, and how fast they travel: with the wind. */
    double gust_width, gust_speed;
} thalweg_env_desc;
#define THALWEG_ENV_DESC_INIT                                                                                \
    {                                                                                                        \
        sizeof(thalweg_env_desc), 0, 0, 1, 0, {2025, 6, 21}, 12, 1, 0, 0, 0, 0, THALWEG_MATERIAL_SOIL, 0, 0, \
            0, 0, 0, 0, 0, 0, 0                                                                              \
    }

/** `world` and `desc` may be null. The world must outlast the environment. On failure `*env` is null. */
THALWEG_API thalweg_status thalweg_env_create(const thalweg_world* world, const thalweg_env_desc* desc,
                                              thalweg_env** env, thalweg_error* error);
/** Takes null too. */
THALWEG_API void thalweg_env_destroy(thalweg_env* env);

/** Passes 0 to 3600 real seconds, times the time scale, and 24 game hours at most. The first call passes
 * none: it fills the windows round the focus, as does a call after the focus has jumped. */
THALWEG_API thalweg_status thalweg_env_update(thalweg_env* env, double seconds, thalweg_error* error);
/** Passes game time alone, a hundred years at most. */
THALWEG_API thalweg_status thalweg_env_fast_forward(thalweg_env* env, double hours, thalweg_error* error);
/** Up to an hour ahead this is a step. Anything else is a jump, which passes no weather. */
THALWEG_API thalweg_status thalweg_env_set_time(thalweg_env* env, thalweg_date date, double hour,
                                                thalweg_error* error);
THALWEG_API thalweg_status thalweg_env_set_time_scale(thalweg_env* env, double time_scale,
                                                      thalweg_error* error);
THALWEG_API thalweg_status thalweg_env_set_paused(thalweg_env* env, int32_t paused, thalweg_error* error);
THALWEG_API thalweg_status thalweg_env_set_location(thalweg_env* env, const thalweg_location* location,
                                                    thalweg_error* error);
THALWEG_API thalweg_status thalweg_env_set_climate(thalweg_env* env, const thalweg_climate* climate,
                                                   thalweg_error* error);
THALWEG_API thalweg_status thalweg_env_location(const thalweg_env* env, thalweg_location* location,
                                                thalweg_error* error);
THALWEG_API thalweg_status thalweg_env_climate(const thalweg_env* env, thalweg_climate* climate,
                                               thalweg_error* error);

/** From the next update every window centres on the tracked body, or else on the focus, or else on the eye. A
 * null `focus` clears it, and so does a `body` of 0. */
THALWEG_API thalweg_status thalweg_env_set_eye(thalweg_env* env, const double eye[3], thalweg_error* error);
THALWEG_API thalweg_status thalweg_env_set_focus(thalweg_env* env, const double focus[3],
                                                 thalweg_error* error);
THALWEG_API thalweg_status thalweg_env_track_body(thalweg_env* env, uint32_t body, thalweg_error* error);

/** The file, named in UTF-8, is replaced whole or not at all. */
THALWEG_API thalweg_status thalweg_env_save(thalweg_env* env, const char* file, thalweg_error* error);
/** The systems that are on, the units and the host's ground stay those of `env`. */
THALWEG_API thalweg_status thalweg_env_load(thalweg_env* env, const char* file, thalweg_error* error);
/** The same bytes, for a save file of your own. */
THALWEG_API thalweg_status thalweg_env_save_bytes(thalweg_env* env, uint8_t* bytes, size_t room,
                                                  size_t* count, thalweg_error* error);
THALWEG_API thalweg_status thalweg_env_load_bytes(thalweg_env* env, const uint8_t* bytes, size_t count,
                                                  thalweg_error* error);
/** Equal for equal states, on any machine. */
THALWEG_API thalweg_status thalweg_env_hash(thalweg_env* env, uint64_t* hash, thalweg_error* error);

/* ---- Time and light ---- */

typedef struct thalweg_clock {
    uint32_t struct_size;
    int32_t paused;
    thalweg_date date;
    double hour, time_scale, julian_day;
    /** That updates have passed. Strikes and thunder are timed by it. */
    double real_s;
    /** What the windows centre on. */
    double focus[3];
} thalweg_clock;
#define THALWEG_CLOCK_INIT                                 \
    {                                                      \
        sizeof(thalweg_clock), 0, {0, 0, 0}, 0, 0, 0, 0, { \
            0, 0, 0                                        \
        }                                                  \
    }

THALWEG_API thalweg_status thalweg_env_clock(const thalweg_env* env, thalweg_clock* clock,
                                             thalweg_error* error);

typedef struct thalweg_light {
    /** Towards it, of length 1. */
    double direction[3];
    /** Azimuth runs clockwise from true north. */
    double altitude_deg, azimuth_deg;
    /** Under a clear sky: on level ground with its skylight, and of the beam alone on a surface that faces
     * it. */
    double lux, direct_lux;
} thalweg_light;

typedef struct thalweg_sky {
    uint32_t struct_size;
    thalweg_light sun, moon;
    /** The phase is 0 at new moon and 0.5 at full. */
    double moon_phase, moon_lit;
    /** The mean of the clouds' shadow, for scene-wide light. */
    double transmittance;
    /** Times a luminance in cd/m², `exposure` gives the tone mapper's input. */
    double exposure, ev100;
    /** Linear Rec. 709, of luminance 1. */
    double night_light_colour[3];
} thalweg_sky;
#define THALWEG_SKY_INIT                                                                        \
    {                                                                                           \
        sizeof(thalweg_sky), {{0, 0, 0}, 0, 0, 0, 0}, {{0, 0, 0}, 0, 0, 0, 0}, 0, 0, 0, 0, 0, { \
            0, 0, 0                                                                             \
        }                                                                                       \
    }

THALWEG_API thalweg_status thalweg_env_sky(const thalweg_env* env, thalweg_sky* sky, thalweg_error* error);
THALWEG_API thalweg_status thalweg_env_display_value(const thalweg_env* env, double luminance_cd_m2,
                                                     double* value, thalweg_error* error);
THALWEG_API thalweg_status thalweg_env_luminance_for_display(const thalweg_env* env, double value,
                                                             double* luminance_cd_m2, thalweg_error* error);
/** The lamp that shows a surface of `albedo` at `value`: its lumens, times the square of `units_per_metre`.
 */
THALWEG_API thalweg_status thalweg_env_light_intensity(const thalweg_env* env, double value, double distance,
                                                       double albedo, double* intensity,
                                                       thalweg_error* error);
THALWEG_API thalweg_status thalweg_env_light_illuminance(const thalweg_env* env, double intensity,
                                                         double distance, double* lux, thalweg_error* error);

/* ---- Weather ---- */

enum {
    THALWEG_WEATHER_CLEAR = 0,
    THALWEG_WEATHER_PARTLY_CLOUDY = 1,
    THALWEG_WEATHER_OVERCAST = 2,
    THALWEG_WEATHER_FOG = 3,
    THALWEG_WEATHER_DRIZZLE = 4,
    THALWEG_WEATHER_RAIN = 5,
    THALWEG_WEATHER_THUNDERSTORM = 6,
    THALWEG_WEATHER_SNOW = 7,
    THALWEG_WEATHER_BLIZZARD = 8,
    THALWEG_WEATHER_DUST_STORM = 9
};

/** As "partly_cloudy". Null past the last. */
THALWEG_API const char* thalweg_weather_name(int32_t preset);

/** Pins a preset, blending to it over game hours, until it is released. The schedule runs on underneath. */
THALWEG_API thalweg_status thalweg_env_force(thalweg_env* env, int32_t preset, double blend_hours,
                                             thalweg_error* error);
THALWEG_API thalweg_status thalweg_env_release(thalweg_env* env, double blend_hours, thalweg_error* error);

/** At the focus. Precipitation is liquid equivalent. */
typedef struct thalweg_weather {
    uint32_t struct_size;
    /** `preset` is `scheduled` unless `forced` is 1. */
    int32_t preset, scheduled, forced;
    double temperature_c, humidity, precipitation_mm_h, snow_fraction;
    /** The mean at 10 m: east and south. */
    double wind[2];
    double cloud_cover, visibility;
    /** Per unit of length: the weather's own share, without that of clear air. */
    double extinction;
    /** 1 in a dust storm. */
    double dust;
    /** The director's rain over the whole world, which live erosion takes. */
    double rainfall_mm_h;
} thalweg_weather;
#define THALWEG_WEATHER_INIT \
    { sizeof(thalweg_weather), 0, 0, 0, 0, 0, 0, 0, {0, 0}, 0, 0, 0, 0, 0 }

THALWEG_API thalweg_status thalweg_env_weather(const thalweg_env* env, thalweg_weather* weather,
                                               thalweg_error* error);

/** Temperatures here and in the history are those of the reference height. */
typedef struct thalweg_outlook {
    thalweg_date date;
    int32_t preset;
    double hour, precipitation_mm_h, temperature_c;
} thalweg_outlook;

/** The schedule for `hours` whole hours from the next on, a year at most. Forcing does not change it. */
THALWEG_API thalweg_status thalweg_env_forecast(const thalweg_env* env, thalweg_outlook* outlooks,
                                                int32_t hours, thalweg_error* error);

typedef struct thalweg_day {
    thalweg_date date;
    /** Of the days that it covers: all; with 1 mm or more; with a low under 0 °C; with a high under 0 °C. */
    int32_t days, wet_days, frost_days, icing_days;
    /** That were observed. */
    double hours;
    double mean_c, low_c, high_c, humidity;
    /** Liquid equivalent: all, and the part that fell as snow. */
    double precipitation_mm, snow_mm;
} thalweg_day;

/** The last `days` completed days, or as many as there are, oldest first. */
THALWEG_API thalweg_status thalweg_env_recent_days(const thalweg_env* env, int32_t days, thalweg_day* records,
                                                   size_t room, size_t* count, thalweg_error* error);
/** The same days as one record, with the date of the first. It has no value if there are none. */
THALWEG_API thalweg_status thalweg_env_recent_climate(const thalweg_env* env, int32_t days,
                                                      thalweg_day* summary, thalweg_error* error);

typedef struct thalweg_strike {
    double time_s;
    double position[3];
    /** From 1 to 4, 60 ms apart. Each decays in 43 ms. */
    int32_t strokes;
    /** A number to shape the bolt by. */
    uint32_t shape;
} thalweg_strike;

typedef struct thalweg_thunder {
    thalweg_strike strike;
    /** When it reached the focus, and from how far. Loudness is 1 within 300 m. */
    double time_s, distance, loudness;
} thalweg_thunder;

/** It strikes in the next update. */
THALWEG_API thalweg_status thalweg_env_strike(thalweg_env* env, const double position[3], int32_t strokes,
                                              thalweg_error* error);
/** The events of the last update. */
THALWEG_API thalweg_status thalweg_env_strikes(const thalweg_env* env, thalweg_strike* strikes, size_t room,
                                               size_t* count, thalweg_error* error);
THALWEG_API thalweg_status thalweg_env_thunder(const thalweg_env* env, thalweg_thunder* thunder, size_t room,
                                               size_t* count, thalweg_error* error);

/* ---- Queries at a point ---- */

enum {
    /** In lux, on level ground. */
    THALWEG_AT_ILLUMINANCE = 0,
    /** The clouds' transmittance: 1 in the light. */
    THALWEG_AT_CLOUD_SHADOW = 1,
    /** The share of the light from straight above that cloud stops. */
    THALWEG_AT_CLOUD_COVER = 2,
    /** From 0 to 1, in the cloud itself. */
    THALWEG_AT_CLOUD_DENSITY = 3,
    THALWEG_AT_TEMPERATURE_C = 4,
    /** After shelter. */
    THALWEG_AT_PRECIPITATION_MM_H = 5,
    THALWEG_AT_SNOW_FRACTION = 6,
    /** The share of what falls that reaches the point: 0 under a roof. */
    THALWEG_AT_EXPOSURE = 7,
    THALWEG_AT_VISIBILITY = 8,
    THALWEG_AT_DUST = 9,
    /* The rest take no notice of z. */
    /** Bilinear between columns. */
    THALWEG_AT_TERRAIN_HEIGHT = 10,
    /** On the two triangles of each square metre, which meet from its north-east corner to its south-west. */
    THALWEG_AT_TRIANGLE_HEIGHT = 11,
    THALWEG_AT_SNOW_DEPTH = 12,
    /** Each from 0 to 1. */
    THALWEG_AT_WETNESS = 13,
    THALWEG_AT_PUDDLE = 14,
    THALWEG_AT_WATER_DEPTH = 15,
    /** Of the calm water, or of the ground where it is dry. */
    THALWEG_AT_WATER_LEVEL = 16,
    /** Below the undisturbed surface, so a rim is negative. */
    THALWEG_AT_TRAIL_DEPTH = 17,
    /** Above the calm water. */
    THALWEG_AT_WAVE_HEIGHT = 18,
    THALWEG_AT_FOAM = 19
};

THALWEG_API thalweg_status thalweg_env_at(const thalweg_env* env, int32_t what, const double point[3],
                                          double* value, thalweg_error* error);
/** With its gusts. */
THALWEG_API thalweg_status thalweg_env_wind_at(const thalweg_env* env, const double point[3],
                                               double velocity[3], thalweg_error* error);
THALWEG_API thalweg_status thalweg_env_current_at(const thalweg_env* env, const double point[3],
                                                  double velocity[3], thalweg_error* error);
/** Where a line first meets the terrain. A miss has no value. */
THALWEG_API thalweg_status thalweg_env_ray_hit(const thalweg_env* env, const double from[3],
                                               const double to[3], double hit[3], thalweg_error* error);

/** A square of samples round the focus, row by row. Sample (i, j) stands at `first` plus (i, j) times `cell`.
 */
typedef struct thalweg_map {
    uint32_t struct_size;
    int32_t side;
    /** Only the cloud shadow's has a z. It lies level, and is projected along `light`. */
    double first[3];
    double cell;
    double light[3];
} thalweg_map;
#define THALWEG_MAP_INIT                        \
    {                                           \
        sizeof(thalweg_map), 0, {0, 0, 0}, 0, { \
            0, 0, 0                             \
        }                                       \
    }

/** For drawing: CLOUD_SHADOW, or any of THALWEG_AT_… from SNOW_DEPTH on. Waves and foam have cascades 0 to 2,
 * which add up; all else takes 0. With null `samples` only `map` is written. A sample with no value is NaN.
 */
THALWEG_API thalweg_status thalweg_env_read_map(const thalweg_env* env, int32_t what, int32_t cascade,
                                                thalweg_map* map, float* samples, size_t room,
                                                thalweg_error* error);

/* ---- Snow and water ---- */

/** Level, open ground at the reference height. It needs no terrain. */
typedef struct thalweg_pack {
    uint32_t struct_size;
    double depth, water_mm, wetness;
    /** Not read when it is set. */
    double density_kg_m3;
} thalweg_pack;
#define THALWEG_PACK_INIT \
    { sizeof(thalweg_pack), 0, 0, 0, 0 }

THALWEG_API thalweg_status thalweg_env_pack(const thalweg_env* env, thalweg_pack* pack, thalweg_error* error);
/** Lays it on the maps too, less what slopes shed and roofs keep off. */
THALWEG_API thalweg_status thalweg_env_set_pack(thalweg_env* env, const thalweg_pack* pack,
                                                thalweg_error* error);

/** An upright box that keeps off rain, snow and wind. A thin one is a roof. */
typedef struct thalweg_blocker {
    uint32_t struct_size;
    double centre[3], half_size[3];
    /** Here and below, in radians clockwise on the map from east. */
    double heading;
    /** The share that it stops: less than 1 for a tree. */
    double cover;
} thalweg_blocker;
#define THALWEG_BLOCKER_INIT \
    { sizeof(thalweg_blocker), {0, 0, 0}, {0, 0, 0}, 0, 1 }

/** Ids are never 0. To remove or change what is not there is THALWEG_BAD_ARGUMENT. */
THALWEG_API thalweg_status thalweg_env_add_blocker(thalweg_env* env, const thalweg_blocker* blocker,
                                                   uint32_t* id, thalweg_error* error);
THALWEG_API thalweg_status thalweg_env_remove_blocker(thalweg_env* env, uint32_t id, thalweg_error* error);

/** A spring, or a drain if `m3_s` is negative. It runs while it is within the maps. */
THALWEG_API thalweg_status thalweg_env_add_source(thalweg_env* env, double x, double y, double m3_s,
                                                  uint32_t* id, thalweg_error* error);
THALWEG_API thalweg_status thalweg_env_remove_source(thalweg_env* env, uint32_t id, thalweg_error* error);
/** Raises the water to the height of `centre`, within `radius` of it. */
THALWEG_API thalweg_status thalweg_env_flood(thalweg_env* env, const double centre[3], double radius,
                                             thalweg_error* error);

/** In cubic metres, of the water that lies over the world's own. The gains less the losses equal `stored`. */
typedef struct thalweg_water_ledger {
    uint32_t struct_size;
    double rain, melt, sources, inflow;
    double sinks, evaporation, outflow, infiltration;
    double stored;
} thalweg_water_ledger;
#define THALWEG_WATER_LEDGER_INIT \
    { sizeof(thalweg_water_ledger), 0, 0, 0, 0, 0, 0, 0, 0, 0 }
/* Its short names, unless live.h is included too: then they mean the ledger of that. */
#ifndef THALWEG_LIVE_H
#define thalweg_ledger thalweg_water_ledger
#define THALWEG_LEDGER_INIT THALWEG_WATER_LEDGER_INIT
#endif

THALWEG_API thalweg_status thalweg_env_ledger(const thalweg_env* env, thalweg_water_ledger* ledger,
                                              thalweg_error* error);

/* ---- Floating bodies ---- */

/** An ellipsoid. */
typedef struct thalweg_body {
    uint32_t struct_size;
    /** If 1, a body that the library moves steers and drives for `drive`, its velocity through the water. */
    int32_t driven;
    double position[3], velocity[3];
    /** Forward, to the right and up. */
    double radii[3];
    double heading;
    /** Rise over run, towards the bow and towards the right. */
    double tilt[2];
    /** The library moves a body that has a density: it falls, floats and drifts. At 0 you move it. */
    double density_kg_m3;
    double drive[2];
} thalweg_body;
#define THALWEG_BODY_INIT                                                         \
    {                                                                             \
        sizeof(thalweg_body), 0, {0, 0, 0}, {0, 0, 0}, {0, 0, 0}, 0, {0, 0}, 0, { \
            0, 0                                                                  \
        }                                                                         \
    }

typedef struct thalweg_buoyancy {
    uint32_t struct_size;
    /** Lift, and drag against the current. */
    double force_n[3];
    /** Those that raise the bow and the right side. */
    double moment_n_m[2];
    double submerged_m3;
} thalweg_buoyancy;
#define THALWEG_BUOYANCY_INIT \
    { sizeof(thalweg_buoyancy), {0, 0, 0}, {0, 0}, 0 }

THALWEG_API thalweg_status thalweg_env_add_body(thalweg_env* env, const thalweg_body* body, uint32_t* id,
                                                thalweg_error* error);
THALWEG_API thalweg_status thalweg_env_set_body(thalweg_env* env, uint32_t id, const thalweg_body* body,
                                                thalweg_error* error);
THALWEG_API thalweg_status thalweg_env_remove_body(thalweg_env* env, uint32_t id, thalweg_error* error);
/** Either output may be null. */
THALWEG_API thalweg_status thalweg_env_body(const thalweg_env* env, uint32_t id, thalweg_body* body,
                                            thalweg_buoyancy* buoyancy, thalweg_error* error);
/** For a body that was never added, and so makes no waves. */
THALWEG_API thalweg_status thalweg_env_buoyancy(const thalweg_env* env, const thalweg_body* body,
                                                thalweg_buoyancy* buoyancy, thalweg_error* error);

/* ---- Trails and paths ---- */

/** A foot, a wheel or a runner, where it is now. */
typedef struct thalweg_imprint {
    uint32_t struct_size;
    /** Your number for it. Presses with one id are joined up, until it leaves the ground or is lifted. */
    uint32_t id;
    /** The middle of its underside. */
    double position[3];
    double heading, length, width, load_n;
    /** 1 for a box, and 0 for an ellipse. */
    int32_t box;
    int32_t reserved;
} thalweg_imprint;
#define THALWEG_IMPRINT_INIT \
    { sizeof(thalweg_imprint), 0, {0, 0, 0}, 0, 0, 0, 0, 0, 0 }

/** `*touched`, if not null, is 1 if it met the ground. */
THALWEG_API thalweg_status thalweg_env_press(thalweg_env* env, const thalweg_imprint* imprint,
                                             int32_t* touched, thalweg_error* error);
THALWEG_API thalweg_status thalweg_env_lift(thalweg_env* env, uint32_t id, thalweg_error* error);

enum { THALWEG_PATH_EARTH = 0, THALWEG_PATH_GRAVEL = 1, THALWEG_PATH_STONE = 2, THALWEG_PATH_SNOW = 3 };

typedef struct thalweg_path {
    uint32_t struct_size;
    int32_t kind;
    /** x and y of each of `count` points, two or more. */
    const double* points;
    size_t count;
    double half_width, rut_depth;
} thalweg_path;
#define THALWEG_PATH_INIT \
    { sizeof(thalweg_path), 0, 0, 0, 0, 0 }

typedef struct thalweg_path_point {
    uint32_t struct_size;
    uint32_t id;
    int32_t kind;
    double half_width, rut_depth;
    /** From 0 at the edge to 1 inside, and 1 on the floor of either rut. */
    double coverage, rut_weight;
    /** To the edge: negative inside. */
    double edge_distance;
    /** The closest point of the centre line. */
    double centre[2];
} thalweg_path_point;
#define THALWEG_PATH_POINT_INIT                            \
    {                                                      \
        sizeof(thalweg_path_point), 0, 0, 0, 0, 0, 0, 0, { \
            0, 0                                           \
        }                                                  \
    }

THALWEG_API thalweg_status thalweg_env_add_path(thalweg_env* env, const thalweg_path* path, uint32_t* id,
                                                thalweg_error* error);
THALWEG_API thalweg_status thalweg_env_remove_path(thalweg_env* env, uint32_t id, thalweg_error* error);
/** It has no value off every path. */
THALWEG_API thalweg_status thalweg_env_surface_at(const thalweg_env* env, double x, double y,
                                                  thalweg_path_point* point, thalweg_error* error);
/** It has no value if there are no paths. */
THALWEG_API thalweg_status thalweg_env_nearest_path(const thalweg_env* env, double x, double y,
                                                    thalweg_path_point* point, thalweg_error* error);
THALWEG_API thalweg_status thalweg_env_on_path(const thalweg_env* env, double x, double y, int32_t* on,
                                               thalweg_error* error);
/** The mask that docs/scatter.md describes: `side` by `side` texels of four bytes, from (x, y) on. */
THALWEG_API thalweg_status thalweg_env_path_mask(const thalweg_env* env, double x, double y, double texel,
                                                 int32_t side, uint8_t* rgba, size_t room,
                                                 thalweg_error* error);

/* ---- Rocks and plants ---- */

typedef struct thalweg_rock {
    double centre[3];
    /** Its whole length, breadth and thickness; the direction of its thickness; the heading of its length. */
    float size[3], up[3], heading;
    /** From 0 to before 1, for choosing a shape and a tone. */
    float variation;
    /** 1 in talus, and 0 for a worn stone. */
    int32_t angular;
} thalweg_rock;

typedef struct thalweg_plant {
    double foot[3];
    float height, width, heading, variation;
    int32_t kind;
} thalweg_plant;

/** As "spruce". Null past the last. */
THALWEG_API const char* thalweg_plant_name(int32_t kind);

/** An area is its west, north, east and south, and 4096 m a side at most. It holds the first two edges but
 * not the others, so areas tile. Those that are whole chunks waste no work. */
THALWEG_API thalweg_status thalweg_env_rocks(const thalweg_env* env, const double area[4],
                                             double least_diameter, thalweg_rock* rocks, size_t room,
                                             size_t* count, thalweg_error* error);
THALWEG_API thalweg_status thalweg_env_plants(const thalweg_env* env, const double area[4], int32_t shrubs,
                                              thalweg_plant* plants, size_t room, size_t* count,
                                              thalweg_error* error);
/** Today's leaf there, each from 0 to 1: from bare to full, and from green to the colours of autumn. */
THALWEG_API thalweg_status thalweg_env_leaf(const thalweg_env* env, int32_t kind, const double point[3],
                                            double* share, double* turned, thalweg_error* error);

/* ---- Snow on signed-distance volumes ---- */

/** It keeps a scan of a volume's top, and never the field. Each is used by one thread at a time. */
typedef struct thalweg_snow thalweg_snow;

/** In the volume's own units and axes, with z up. */
typedef struct thalweg_volume {
    uint32_t struct_size;
    /** Negative inside. */
    float (*distance)(void* user, const double point[3]);
    void* user;
    /** The corners of what is to be scanned. */
    double least[3], most[3];
    double voxel;
} thalweg_volume;
#define THALWEG_VOLUME_INIT \
    { sizeof(thalweg_volume), 0, 0, {0, 0, 0}, {0, 0, 0}, 1 }

THALWEG_API thalweg_status thalweg_snow_create(const thalweg_volume* volume, thalweg_snow** snow,
                                               thalweg_error* error);
THALWEG_API void thalweg_snow_destroy(thalweg_snow* snow);
/** After an edit between the corners of `edited`. */
THALWEG_API thalweg_status thalweg_snow_rescan(thalweg_snow* snow, const thalweg_volume* edited,
                                               thalweg_error* error);
/** `pose` is where the volume's x, y and z axes point, at their length, and then its origin. A tilted or
 * stretched one takes no snow, and nor does any with a null `env`. `*remesh` is 1 if the snow has changed
 * enough to show. */
THALWEG_API thalweg_status thalweg_snow_update(thalweg_snow* snow, const thalweg_env* env,
                                               const double pose[12], int32_t* remesh, thalweg_error* error);
/** The field with its snow, from the field's own value there. */
THALWEG_API thalweg_status thalweg_snow_distance(const thalweg_snow* snow, const double point[3], float bare,
                                                 float* distance, thalweg_error* error);

#ifdef __cplusplus
}
#endif

#endif
