/* libthalweg: streams a stored Thalweg world as chunks of 1 m columns. The manual is docs/runtime.md.
 *
 * Places    x runs east and y south, in metres from the world's north-west sample. Heights are absolute
 *           metres. Arrays run row by row, north first. On a world that wraps, any x is inside.
 * Threads   Any thread may call anything at any time, but for closing a world that is in use. All work is
 *           done on the caller's thread. The library keeps no state outside a world.
 * Errors    A call that can fail returns a status, and explains it in `error` unless that is null. Its other
 *           outputs are then not to be read, and the world stays usable. Nothing throws or exits.
 * Growth    Start a struct that has a `struct_size` from its _INIT macro. Members are only ever added at the
 *           end, with 0 for "as before", so old programs run with new libraries. An older library refuses a
 *           member that it does not know only if that member is set. Lists of numbers grow at the end too.
 * Results   One world and one release give the same bits on every machine, thread and order of calls, given
 *           the processor's default rounding and denormals. */
#ifndef THALWEG_THALWEG_H
#define THALWEG_THALWEG_H

#include <float.h>   // NOLINT(modernize-deprecated-headers)
#include <stddef.h>  // NOLINT(modernize-deprecated-headers)
#include <stdint.h>  // NOLINT(modernize-deprecated-headers)

#if defined(_WIN32) && defined(THALWEG_BUILDING)
#define THALWEG_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define THALWEG_API __attribute__((visibility("default")))
#else
#define THALWEG_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/** The library's release, such as "0.1.0". */
THALWEG_API const char* thalweg_version(void);

/* ---- Statuses ---- */

typedef int32_t thalweg_status;
enum {
    THALWEG_OK = 0,
    /** A null pointer, a NaN, an infinity, a number out of range, or a struct that skipped its _INIT. */
    THALWEG_BAD_ARGUMENT = 1,
    THALWEG_SHORT_BUFFER = 2,
    THALWEG_OUTSIDE_WORLD = 3,
    /** There is no world there, or it lacks a file, or it stopped before the coast stage. */
    THALWEG_MISSING_WORLD = 4,
    /** A file is cut short or corrupt. Files are read as they are needed, so any reading call may say so. */
    THALWEG_DAMAGED_WORLD = 5,
    /** A later release wrote the world. */
    THALWEG_NEWER_WORLD = 6,
    /** This processor or this release lacks what was asked for. */
    THALWEG_UNSUPPORTED = 7,
    THALWEG_OUT_OF_MEMORY = 8,
    /** Anything else. */
    THALWEG_FAILED = 9,
    /** A save that cannot be loaded, and so changed nothing: there is no such file; it is cut short or
     * corrupt; a later release wrote it; it holds something else, or belongs to another world. */
    THALWEG_MISSING_SAVE = 10,
    THALWEG_DAMAGED_SAVE = 11,
    THALWEG_NEWER_SAVE = 12,
    THALWEG_FOREIGN_SAVE = 13,
    /** No error: a query has no data there. */
    THALWEG_NO_VALUE = 14
};

typedef struct thalweg_error {
    /** UTF-8, ended by a null: what was wrong, where, and the cure. Empty after a call that succeeded. */
    char message[1024];
} thalweg_error;

/** A few words for any status. It is never null. */
THALWEG_API const char* thalweg_status_text(thalweg_status status);

/* ---- Landform families and materials ---- */

typedef uint8_t thalweg_family;
enum {
    /** The floor of the sea or of a lake. */
    THALWEG_FAMILY_OPEN_WATER = 0,
    THALWEG_FAMILY_PLAIN = 1,
    THALWEG_FAMILY_WETLAND = 2,
    THALWEG_FAMILY_DUNE_FIELD = 3,
    THALWEG_FAMILY_SCREE = 4,
    THALWEG_FAMILY_ALPINE_ROCK = 5,
    THALWEG_FAMILY_BEACH = 6,
    THALWEG_FAMILY_CLIFF_COAST = 7,
    THALWEG_FAMILY_FJORD_WALL = 8,
    THALWEG_FAMILY_MOUNTAIN_STREAM = 9,
    /** With deltas. */
    THALWEG_FAMILY_BRAIDED_RIVER = 10,
    THALWEG_FAMILY_MEANDERING_RIVER = 11
};

typedef uint8_t thalweg_material;
enum {
    THALWEG_MATERIAL_AIR = 0,
    THALWEG_MATERIAL_WATER = 1,
    THALWEG_MATERIAL_GRASS = 2,
    THALWEG_MATERIAL_DRY_GRASS = 3,
    THALWEG_MATERIAL_HEATH = 4,
    THALWEG_MATERIAL_REEDS = 5,
    THALWEG_MATERIAL_SNOW = 6,
    THALWEG_MATERIAL_SOIL = 7,
    THALWEG_MATERIAL_PEAT = 8,
    THALWEG_MATERIAL_CLAY = 9,
    THALWEG_MATERIAL_MUD = 10,
    THALWEG_MATERIAL_SAND = 11,
    THALWEG_MATERIAL_DUNE_SAND = 12,
    THALWEG_MATERIAL_GRAVEL = 13,
    THALWEG_MATERIAL_COBBLES = 14,
    THALWEG_MATERIAL_SCREE = 15,
    THALWEG_MATERIAL_BOULDER = 16,
    THALWEG_MATERIAL_SHALE = 17,
    THALWEG_MATERIAL_SANDSTONE = 18,
    THALWEG_MATERIAL_LIMESTONE = 19,
    THALWEG_MATERIAL_GRANITE = 20
};

/** As "dune_field" or "dry_grass". Null past the last that this release has, so a loop can list them. */
THALWEG_API const char* thalweg_family_name(thalweg_family family);
THALWEG_API const char* thalweg_material_name(thalweg_material material);
/** 0xRRGGBB in sRGB, as `thalweg chunks` draws it; 0 past the last. */
THALWEG_API uint32_t thalweg_family_colour(thalweg_family family);
THALWEG_API uint32_t thalweg_material_colour(thalweg_material material);

/* ---- Worlds ---- */

typedef struct thalweg_world thalweg_world;

enum {
    THALWEG_SIMD_BEST = 0,
    THALWEG_SIMD_SCALAR = 1,
    THALWEG_SIMD_SSE4 = 2,
    THALWEG_SIMD_AVX2 = 3,
    THALWEG_SIMD_AVX512 = 4,
    THALWEG_SIMD_NEON = 5
};

typedef struct thalweg_world_desc {
    uint32_t struct_size;
    /** The instructions that make chunks. It changes no result. */
    int32_t simd;
    /** The most that the world's caches hold; 0 for 128 MiB. Any size gives the same results. Beside them,
     *  each call under way at one time keeps working memory until the world is closed. */
    uint64_t cache_bytes;
} thalweg_world_desc;
#define THALWEG_WORLD_DESC_INIT \
    { sizeof(thalweg_world_desc), THALWEG_SIMD_BEST, 0 }

/** Opens the folder, named in UTF-8, that `thalweg generate` or `thalweg bake` wrote. `desc` may be null.
 *  On failure `*world` is null. */
THALWEG_API thalweg_status thalweg_world_open(const char* folder, const thalweg_world_desc* desc,
                                              thalweg_world** world, thalweg_error* error);
/** Takes null too. */
THALWEG_API void thalweg_world_close(thalweg_world* world);

typedef struct thalweg_facts {
    uint32_t struct_size;
    /** 1 if the world repeats to the east, every `width_m`. */
    int32_t wraps;
    int64_t seed;
    /** Tells this world from any other: players can compare theirs. */
    uint64_t identity;
    /** Places run from 0 to these. */
    double width_m, height_m;
    /** The chunks that cover them. */
    int32_t chunks_across, chunks_down;
    /** Between the samples of height.png, which chunks refine. */
    double cell_m;
    /** The range of height.png. A landform may pass it by its own relief. */
    double lowest_m, highest_m;
    double sea_level_m;
    /** A level place to start. Its radius is 0 if the world has none. */
    double spawn_x_m, spawn_y_m, spawn_radius_m;
    /** Where (0, 0) lies on the map of geology.tif. Northings fall as y grows. */
    double easting_m, northing_m;
    /** That map's EPSG code, or else 0. */
    int64_t epsg;
    /** Its description where it has no code, or else empty. It lasts as long as the world. */
    const char* wkt;
} thalweg_facts;
#define THALWEG_FACTS_INIT \
    { sizeof(thalweg_facts), 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0 }

THALWEG_API thalweg_status thalweg_world_facts(const thalweg_world* world, thalweg_facts* facts,
                                               thalweg_error* error);

/* ---- Chunks ---- */

enum {
    /** Column (i, j) of chunk (x, y) stands at (64 x + i, 64 y + j) metres. */
    THALWEG_CHUNK_SIDE = 64,
    THALWEG_CHUNK_COLUMNS = 64 * 64,
    /** Columns -1 to 65: all that a mesh of the chunk needs for its vertices and their normals. */
    THALWEG_SKIRTED_SIDE = 67,
    THALWEG_SKIRTED_COLUMNS = 67 * 67
};

/** The water level of a dry column. It is below any ground. */
#define THALWEG_NO_WATER (-FLT_MAX)

/** One square metre, from the sky down: water, half a metre of cover, soil, then beds of rock. It comes in
 *  arrays, so it never grows. */
typedef struct thalweg_column {
    float height_m;
    /** The water's surface, above `height_m`, or THALWEG_NO_WATER. */
    float water_m;
    /** How far below the surface the rock begins. */
    float soil_m;
    /** Added to a height, this gives its place among the tilted and folded beds. */
    float bed_lift_m;
    thalweg_family family;
    /** What one sees and stands on. */
    thalweg_material cover;
    thalweg_material soil;
    uint8_t reserved;
} thalweg_column;

/** Where a chunk goes. Leave null what you do not want. */
typedef struct thalweg_chunk_buffers {
    uint32_t struct_size;
    /** The items that each of the next five has room for: THALWEG_CHUNK_COLUMNS or more. */
    uint32_t count;
    float* height_m;
    float* water_m;
    thalweg_family* family;
    /** The cover. */
    thalweg_material* material;
    thalweg_column* columns;
    /** Heights from column -1 of row -1. Those outside the chunk equal its neighbours' own. */
    float* skirted_m;
    /** THALWEG_SKIRTED_COLUMNS or more. */
    size_t skirted_count;
} thalweg_chunk_buffers;
#define THALWEG_CHUNK_BUFFERS_INIT \
    { sizeof(thalweg_chunk_buffers), 0, 0, 0, 0, 0, 0, 0, 0 }

/** Makes chunk (x, y), counted from the north-west. Each call makes it anew, so keep what you need. */
THALWEG_API thalweg_status thalweg_world_read_chunk(const thalweg_world* world, int32_t x, int32_t y,
                                                    const thalweg_chunk_buffers* buffers,
                                                    thalweg_error* error);

/** Voxels: `materials[k]` is what fills a column of this world at `bottom_m + k * step_m`. */
THALWEG_API thalweg_status thalweg_world_column_materials(const thalweg_world* world,
                                                          const thalweg_column* column, double bottom_m,
                                                          double step_m, thalweg_material* materials,
                                                          size_t count, thalweg_error* error);

/* ---- Heights at any level of detail ---- */

typedef struct thalweg_window {
    uint32_t struct_size;
    /** 0 to 30. Sample (i, j) stands at (i, j) times 2^lod metres. At 0 the heights are the chunks' own;
     *  above, they lack the landforms, and from the geology's spacing on they are smoothed. */
    int32_t lod;
    /** In samples. The window must touch the world; past an edge, the last heights go on. */
    int32_t x, y, width, height;
    /** Floats from the start of one row to that of the next; 0 for `width`. */
    size_t stride;
} thalweg_window;
#define THALWEG_WINDOW_INIT \
    { sizeof(thalweg_window), 0, 0, 0, 0, 0, 0 }

/** `heights_m` has room for `count` floats. */
THALWEG_API thalweg_status thalweg_world_read_heights(const thalweg_world* world,
                                                      const thalweg_window* window, float* heights_m,
                                                      size_t count, thalweg_error* error);

/* ---- Points and rays. The chunks that these make are cached. ---- */

/** Of the ground, which is bilinear between columns. */
THALWEG_API thalweg_status thalweg_world_height(const thalweg_world* world, double x_m, double y_m,
                                                float* height_m, thalweg_error* error);
/** East, south and up, of length 1. It turns smoothly from column to column. */
THALWEG_API thalweg_status thalweg_world_normal(const thalweg_world* world, double x_m, double y_m,
                                                float normal[3], thalweg_error* error);
/** The nearest column, with its family and its cover. */
THALWEG_API thalweg_status thalweg_world_column(const thalweg_world* world, double x_m, double y_m,
                                                thalweg_column* column, thalweg_error* error);
/** The surface of the sea, lake or river at the nearest column, or THALWEG_NO_WATER. */
THALWEG_API thalweg_status thalweg_world_water(const thalweg_world* world, double x_m, double y_m,
                                               float* water_m, thalweg_error* error);
/** What fills the nearest column at the height `z_m`, air and water included. */
THALWEG_API thalweg_status thalweg_world_material(const thalweg_world* world, double x_m, double y_m,
                                                  double z_m, thalweg_material* material,
                                                  thalweg_error* error);

typedef struct thalweg_ray {
    uint32_t struct_size;
    /** A ray makes no chunk that it clears by a margin above the geology, which allows for the landforms and
     *  the usual detail. This widens the margin, for a world with far rougher detail. */
    float extra_margin_m;
    /** East, south and up. It must lie over the world. */
    double origin_m[3];
    /** Of any length but 0. */
    double direction[3];
    /** 0 for as far as the world's edge, or once round a world that wraps, which no ray passes. */
    double max_distance_m;
} thalweg_ray;
#define THALWEG_RAY_INIT \
    { sizeof(thalweg_ray), 0, {0, 0, 0}, {0, 0, -1}, 0 }

typedef struct thalweg_hit {
    uint32_t struct_size;
    /** 1 if the ray met the ground. If not, this and the rest are 0. */
    int32_t found;
    /** 0 for a ray that starts under the ground. */
    double distance_m;
    /** Origin plus distance, so x is not wrapped. */
    double position_m[3];
    float normal[3];
    /** The nearest. A ray passes through water, and this says how deep it lies. */
    thalweg_column column;
} thalweg_hit;
#define THALWEG_HIT_INIT                                   \
    {                                                      \
        sizeof(thalweg_hit), 0, 0, {0, 0, 0}, {0, 0, 0}, { \
            0, 0, 0, 0, 0, 0, 0, 0                         \
        }                                                  \
    }

/** Finds where a ray first meets the ground of `thalweg_world_height`. A miss is THALWEG_OK. */
THALWEG_API thalweg_status thalweg_world_cast_ray(const thalweg_world* world, const thalweg_ray* ray,
                                                  thalweg_hit* hit, thalweg_error* error);

/* ---- Regions ---- */

/** The country within about a kilometre: for music, spawning and weather. */
typedef struct thalweg_region {
    uint32_t struct_size;
    /** The family that prevails along rivers, on the shore, on flats and on steep ground. */
    thalweg_family river, coast, flat, steep;
    /** The way that its water leaves, in degrees clockwise from north. */
    float basin_deg;
    /** From its lowest land to its highest. */
    float relief_m;
    /** The mean rise over run of its land. */
    float slope;
    /** Each from 0 to 1. Ordinary rock has a hardness of a half. */
    float hardness, wetness, aridity, glaciation, land_share;
} thalweg_region;
#define THALWEG_REGION_INIT \
    { sizeof(thalweg_region), 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0 }

/** The nearest profile. It reads no file. */
THALWEG_API thalweg_status thalweg_world_region(const thalweg_world* world, double x_m, double y_m,
                                                thalweg_region* region, thalweg_error* error);

/* ---- Streaming without a stall ---- */

/** A height from the geology alone, which never waits for more than one small read. */
THALWEG_API thalweg_status thalweg_world_coarse_height(const thalweg_world* world, double x_m, double y_m,
                                                       float* height_m, thalweg_error* error);

/** Brings in what the chunks within `radius_m` of a place, along each axis, need. It returns when that is
 *  done, so call it from a worker. `*whole`, if not null, is 0 where the cache could not take it all. */
THALWEG_API thalweg_status thalweg_world_prefetch(const thalweg_world* world, double x_m, double y_m,
                                                  double radius_m, int32_t* whole, thalweg_error* error);

/** `*ready` is 1 if the chunk can be made at this moment with no waiting for its data. */
THALWEG_API thalweg_status thalweg_world_chunk_ready(const thalweg_world* world, int32_t x, int32_t y,
                                                     int32_t* ready, thalweg_error* error);

typedef struct thalweg_cache_use {
    uint32_t struct_size;
    uint32_t reserved;
    uint64_t budget_bytes, used_bytes;
    /** Since the world was opened: tiles read from its files, tiles of heights that had to be made because
     *  none were stored, and chunks made for points and rays. */
    uint64_t tiles_read, tiles_made, chunks_made;
} thalweg_cache_use;
#define THALWEG_CACHE_USE_INIT \
    { sizeof(thalweg_cache_use), 0, 0, 0, 0, 0, 0 }

THALWEG_API thalweg_status thalweg_world_cache_use(const thalweg_world* world, thalweg_cache_use* use,
                                                   thalweg_error* error);
/** Changes `cache_bytes`. */
THALWEG_API thalweg_status thalweg_world_set_cache(thalweg_world* world, uint64_t cache_bytes,
                                                   thalweg_error* error);

#ifdef __cplusplus
}
#endif

#endif
