/* libthalweg's live ground: erosion that goes on while a game runs, players' edits, and voxels that follow
 * both. The manual is docs/live.md. The rules at the top of thalweg.h hold here too, but for threads.
 *
 * A thalweg_live is the state that players share and save. It depends on the world and on the beats, edits
 * and landmasses that it was given, in their order, and on nothing else. Any thread may call it. Edits,
 * queries and frames never wait for a beat.
 *
 * A thalweg_voxels is one view of it, round a focus. Any thread may call thalweg_voxels_work at any time. Its
 * other calls are for one thread at a time.
 *
 * Close voxels before their live ground, and that before its world. */
#ifndef THALWEG_LIVE_H
#define THALWEG_LIVE_H

#include <thalweg/thalweg.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Erosion ---- */

typedef struct thalweg_live thalweg_live;

typedef struct thalweg_live_desc {
    uint32_t struct_size;
    /** The instructions that erode. It changes no result. */
    int32_t simd;
    /** 0 to 100. At 1, heavy rain cuts a steep gully by about a millimetre a beat. */
    double strength;
    /** 1 to erode only the landmasses that thalweg_live_cover names. A world that wraps always does. */
    int32_t named_only;
    int32_t reserved;
} thalweg_live_desc;
#define THALWEG_LIVE_DESC_INIT \
    { sizeof(thalweg_live_desc), THALWEG_SIMD_BEST, 1, 0, 0 }

/** Reads all land that will erode, so call it from a worker. `desc` may be null. On failure `*live` is null.
 */
THALWEG_API thalweg_status thalweg_live_open(const thalweg_world* world, const thalweg_live_desc* desc,
                                             thalweg_live** live, thalweg_error* error);
/** Takes null too. */
THALWEG_API void thalweg_live_close(thalweg_live* live);

/** Erodes the landmass at a place from the next beat on. It is logged and saved. `*found`, if not null, is 0
 *  for a place in the sea, which changes nothing. */
THALWEG_API thalweg_status thalweg_live_cover(thalweg_live* live, double x_m, double y_m, int32_t* found,
                                              thalweg_error* error);
THALWEG_API thalweg_status thalweg_live_set_strength(thalweg_live* live, double strength,
                                                     thalweg_error* error);

typedef struct thalweg_beat {
    uint32_t struct_size;
    uint32_t reserved;
    /** 0 to 500, where 10 is heavy rain. */
    double rain_mm_h;
    /** Their height in the open sea: 0 to 30. */
    double waves_m;
} thalweg_beat;
#define THALWEG_BEAT_INIT \
    { sizeof(thalweg_beat), 0, 0, 0 }

/** One beat of the world's clock, meant for about once a second. Call it from a worker. */
THALWEG_API thalweg_status thalweg_live_beat(thalweg_live* live, const thalweg_beat* beat,
                                             thalweg_error* error);

/* environment.h lends these names to its own ledger. */
#undef thalweg_ledger
#undef THALWEG_LEDGER_INIT
typedef struct thalweg_ledger {
    uint32_t struct_size;
    uint32_t reserved;
    uint64_t beats, edits;
    /** Of 8 m, that erode. */
    uint64_t squares;
    double lowered_m3, raised_m3, in_water_m3;
    /** Carried over the world's edge, or out to the deep sea. */
    double gone_m3;
    /** What natural edits brought, less what they took. */
    double placed_m3;
    /** What those five fail to account for: exactly 0. */
    double error_m3;
} thalweg_ledger;
#define THALWEG_LEDGER_INIT \
    { sizeof(thalweg_ledger), 0, 0, 0, 0, 0, 0, 0, 0, 0, 0 }

/** These two read every square, and wait for a beat that is under way. */
THALWEG_API thalweg_status thalweg_live_ledger(const thalweg_live* live, thalweg_ledger* ledger,
                                               thalweg_error* error);
/** Of all that is saved: players can compare theirs. */
THALWEG_API thalweg_status thalweg_live_hash(const thalweg_live* live, uint64_t* hash, thalweg_error* error);

/* ---- Edits ---- */

enum {
    THALWEG_EDIT_DIG = 0,
    /** Adds ground where there is none, and leaves the material of what is there. */
    THALWEG_EDIT_FILL = 1,
    /** Replaces all within it. */
    THALWEG_EDIT_BUILD = 2
};
enum { THALWEG_FORM_SPHERE = 0, THALWEG_FORM_BOX = 1, THALWEG_FORM_CAPSULE = 2 };
enum {
    /** It and the ground round it never change, and water goes round. */
    THALWEG_POLICY_PROTECTED = 0,
    /** Protected for `grace_beats`, and natural from then on. */
    THALWEG_POLICY_WEATHERING = 1,
    /** Part of the land at once: water meets it, and rain wears it away. */
    THALWEG_POLICY_NATURAL = 2
};

/** It may reach up to 256 m from its centre. */
typedef struct thalweg_edit {
    uint32_t struct_size;
    uint8_t action, form, policy;
    /** Of a fill or a build. */
    thalweg_material material;
    /** East, south and up. */
    double centre_m[3];
    /** Of a sphere or a capsule. It rounds the edges of a box, and adds to its size. */
    double radius_m;
    /** A box's half sides; or from the centre of a capsule to one end of its axis. */
    double half_m[3];
    /** Turns a box clockwise, as seen from above. */
    double yaw_deg;
    uint64_t grace_beats;
} thalweg_edit;
#define THALWEG_EDIT_INIT \
    { sizeof(thalweg_edit), 0, 0, 0, THALWEG_MATERIAL_SOIL, {0, 0, 0}, 0, {0, 0, 0}, 0, 0 }

/** It shows at once, and the water meets it in the next beat to start. */
THALWEG_API thalweg_status thalweg_live_edit(thalweg_live* live, const thalweg_edit* edit,
                                             thalweg_error* error);

/* ---- The ground as it is now, anywhere ---- */

/** How far erosion has raised the land, at the samples of thalweg_world_read_heights. Add it to those. */
THALWEG_API thalweg_status thalweg_live_read_change(const thalweg_live* live, const thalweg_window* window,
                                                    float* change_m, size_t count, thalweg_error* error);
/** Of the eroded land, without the edits. */
THALWEG_API thalweg_status thalweg_live_height(const thalweg_live* live, double x_m, double y_m,
                                               float* height_m, thalweg_error* error);
/** With the edits: the signed distance, negative in the ground and held within 4 m of 0, and what fills the
 *  place. Either may be null. */
THALWEG_API thalweg_status thalweg_live_sample(const thalweg_live* live, double x_m, double y_m, double z_m,
                                               float* distance_m, thalweg_material* material,
                                               thalweg_error* error);
/** As thalweg_world_cast_ray, with erosion and edits. It is for aiming: it goes at most 4096 m, also where
 *  `max_distance_m` is 0. The column is the eroded one, and its cover is what the ray struck. */
THALWEG_API thalweg_status thalweg_live_cast_ray(const thalweg_live* live, const thalweg_ray* ray,
                                                 thalweg_hit* hit, thalweg_error* error);

/* ---- Saves. A load that fails changes nothing. ---- */

/** The file, named in UTF-8, is replaced whole or not at all. */
THALWEG_API thalweg_status thalweg_live_save(const thalweg_live* live, const char* file,
                                             thalweg_error* error);
/** Its voxels catch up over the next frames, as after any other change. */
THALWEG_API thalweg_status thalweg_live_load(thalweg_live* live, const char* file, thalweg_error* error);
/** The same bytes, for a game's own saves or its network. `*size` is set to their count, also where that is
 * more than `room` and the status is THALWEG_SHORT_BUFFER. */
THALWEG_API thalweg_status thalweg_live_save_bytes(const thalweg_live* live, void* bytes, size_t room,
                                                   size_t* size, thalweg_error* error);
THALWEG_API thalweg_status thalweg_live_load_bytes(thalweg_live* live, const void* bytes, size_t size,
                                                   thalweg_error* error);

/* ---- Voxels ---- */

typedef struct thalweg_voxels thalweg_voxels;

typedef struct thalweg_voxels_desc {
    uint32_t struct_size;
    /** Of detail: 1 to 6. */
    int32_t levels;
    /** The finest: 0.25 to 0.5. */
    double voxel_m;
    /** 48 to 512. The finest level reaches this far from the focus, and each other twice as far as the last.
     */
    double radius_m;
} thalweg_voxels_desc;
#define THALWEG_VOXELS_DESC_INIT \
    { sizeof(thalweg_voxels_desc), 4, 0.5, 64 }

/** Nothing is loaded until there is a focus. `desc` may be null. On failure `*voxels` is null. */
THALWEG_API thalweg_status thalweg_voxels_open(const thalweg_live* live, const thalweg_voxels_desc* desc,
                                               thalweg_voxels** voxels, thalweg_error* error);
/** Takes null too. */
THALWEG_API void thalweg_voxels_close(thalweg_voxels* voxels);

THALWEG_API thalweg_status thalweg_voxels_set_focus(thalweg_voxels* voxels, double x_m, double y_m,
                                                    thalweg_error* error);

enum {
    /** Voxels along a block. */
    THALWEG_BLOCK_SIDE = 32,
    /** The corners of its voxels, so that it shares the last with its neighbours. */
    THALWEG_BLOCK_SAMPLES = 33 * 33 * 33
};

/** Voxels of `level` are 2^level times the finest. The block starts 32 (x, y, z) of them from the origin. */
typedef struct thalweg_block {
    int32_t level, x, y, z;
} thalweg_block;

typedef struct thalweg_vertex {
    /** From the block's start: east, south and up. */
    float place_m[3];
    /** Out of the ground, in 127ths. */
    int8_t normal[3];
    thalweg_material material;
} thalweg_vertex;

/** To draw in place of any with its block. With no indices, the block is to be dropped. It comes in arrays,
 * so it never grows. */
typedef struct thalweg_mesh {
    thalweg_block block;
    double start_m[3];
    const thalweg_vertex* vertices;
    /** Triangles a, b, c, where (b - a) x (c - a) points out of the ground. */
    const uint32_t* indices;
    uint32_t vertex_count, index_count;
    /** So many indices are the surface: collide with those. The rest are a hem inside the ground, which hides
     * the slit beside a neighbour whose new mesh is some frames away. */
    uint32_t surface_index_count;
    uint32_t reserved;
} thalweg_mesh;

typedef struct thalweg_frame {
    uint32_t struct_size;
    /** 1 if nothing more is owed. */
    int32_t settled;
    /** The blocks that changed. Apply them together. They last until the next frame or flush. */
    const thalweg_mesh* meshes;
    size_t mesh_count;
    /** Waiting for a worker, or with one. */
    uint64_t jobs;
    uint64_t columns_loaded;
    /** Since the voxels were opened. */
    uint64_t columns_rewritten;
} thalweg_frame;
#define THALWEG_FRAME_INIT \
    { sizeof(thalweg_frame), 0, 0, 0, 0, 0, 0 }

/** Follows the live ground and the focus until the budget is spent. It reads no file and makes no mesh. */
THALWEG_API thalweg_status thalweg_voxels_frame(thalweg_voxels* voxels, double budget_ms,
                                                thalweg_frame* frame, thalweg_error* error);
/** Loads or meshes one stack of blocks. `*worked`, if not null, is 0 if there was nothing to do. */
THALWEG_API thalweg_status thalweg_voxels_work(thalweg_voxels* voxels, int32_t* worked, thalweg_error* error);
/** A frame with no budget that does the workers' part too, and rewrites each square that has moved at all. */
THALWEG_API thalweg_status thalweg_voxels_flush(thalweg_voxels* voxels, thalweg_frame* frame,
                                                thalweg_error* error);

/** Air and rock have no surface in them. The air may be water. */
enum { THALWEG_BLOCK_AIR = 0, THALWEG_BLOCK_ROCK = 1, THALWEG_BLOCK_MIXED = 2 };

/** Any block as of the last frame, loaded or not. Distances are negative in the ground, and held within 4
 * voxels. Samples run east, then south, then up, and each array has room for `count`. Any output may be null.
 */
THALWEG_API thalweg_status thalweg_voxels_read_block(const thalweg_voxels* voxels, const thalweg_block* block,
                                                     float* distances_m, thalweg_material* materials,
                                                     size_t count, int32_t* contents, thalweg_error* error);

#ifdef __cplusplus
}
#endif

#endif
