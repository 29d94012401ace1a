/* A game written against release 0.1.0. It is frozen: do not edit it to suit a later release.
 *
 *   game ground WORLD          prints what it finds in the world
 *   game play WORLD FOLDER     erodes and weathers it, and saves both in FOLDER
 *   game load WORLD FOLDER     takes up those saves
 *
 * In 0.1.0 one file could not include both live.h and environment.h, so -DWEATHER chooses the second. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef WEATHER
#include <thalweg/environment.h>
#else
#include <thalweg/live.h>
#endif

/* NOLINTBEGIN(cppcoreguidelines-avoid-non-const-global-variables) */
static thalweg_error error;
static thalweg_facts facts = THALWEG_FACTS_INIT;
/* NOLINTEND(cppcoreguidelines-avoid-non-const-global-variables) */

static void must(thalweg_status status) {
    if (status == THALWEG_OK) return;
    fprintf(stderr, "%s: %s\n", thalweg_status_text(status), error.message);
    exit(1); /* NOLINT(concurrency-mt-unsafe) */
}

static uint64_t hashed(uint64_t hash, const void* bytes, size_t count) {
    for (size_t i = 0; i < count; ++i) hash = (hash ^ ((const unsigned char*)bytes)[i]) * 0x100000001b3U;
    return hash;
}

static void survey(const thalweg_world* world) {
    static thalweg_column columns[THALWEG_CHUNK_COLUMNS];
    static float heights_m[32 * 32];
    printf("world %" PRIu64 ", seed %" PRId64 ", %.1f by %.1f m\n", facts.identity, facts.seed, facts.width_m,
           facts.height_m);

    thalweg_chunk_buffers buffers = THALWEG_CHUNK_BUFFERS_INIT;
    buffers.count = THALWEG_CHUNK_COLUMNS;
    buffers.columns = columns;
    for (int row = 1; row < 8; ++row) {
        uint64_t hash = 0;
        for (int column = 1; column < 8; ++column) {
            must(thalweg_world_read_chunk(world, facts.chunks_across * column / 8,
                                          facts.chunks_down * row / 8, &buffers, &error));
            hash = hashed(hash, columns, sizeof columns);
        }
        printf("chunks of row %d: %016" PRIx64 "\n", row, hash);
    }

    thalweg_window window = THALWEG_WINDOW_INIT;
    window.width = window.height = 32;
    for (window.lod = 2; window.lod <= 8; window.lod += 3) {
        must(thalweg_world_read_heights(world, &window, heights_m, sizeof heights_m / sizeof(float), &error));
        printf("heights at level %d: %016" PRIx64 "\n", window.lod, hashed(0, heights_m, sizeof heights_m));
    }

    thalweg_ray ray = THALWEG_RAY_INIT;
    thalweg_hit hit = THALWEG_HIT_INIT;
    ray.origin_m[0] = facts.width_m / 2;
    ray.origin_m[1] = facts.height_m / 2;
    ray.origin_m[2] = facts.highest_m;
    must(thalweg_world_cast_ray(world, &ray, &hit, &error));
    printf("a ray meets %s in %s at %.3f m\n", thalweg_material_name(hit.column.cover),
           thalweg_family_name(hit.column.family), hit.position_m[2]);
    printf("far outside: status %d\n", thalweg_world_height(world, 0, -1e6, heights_m, NULL));
}

#ifdef WEATHER
static void play(const thalweg_world* world, const char* folder, int fresh) {
    char file[4096];
    thalweg_env* env = NULL;
    thalweg_env_desc desc = THALWEG_ENV_DESC_INIT;
    double middle[3] = {facts.width_m / 2, facts.height_m / 2, 0};
    snprintf(file, sizeof file, "%s/weather.save", folder);
    desc.seed = 5;
    desc.ground_side = desc.trail_side = desc.wave_side = 64;
    must(thalweg_env_create(world, &desc, &env, &error));
    if (fresh) {
        must(thalweg_env_set_focus(env, middle, &error));
        must(thalweg_env_force(env, THALWEG_WEATHER_BLIZZARD, 0, &error));
        must(thalweg_env_fast_forward(env, 6, &error));
        must(thalweg_env_update(env, 0.1, &error));
        must(thalweg_env_save(env, file, &error));
    } else {
        must(thalweg_env_load(env, file, &error));
    }

    thalweg_weather weather = THALWEG_WEATHER_INIT;
    thalweg_clock clock = THALWEG_CLOCK_INIT;
    double snow_m = 0;
    size_t plants = 0;
    const double area[4] = {middle[0] - 200, middle[1] - 200, middle[0] + 200, middle[1] + 200};
    must(thalweg_env_weather(env, &weather, &error));
    must(thalweg_env_clock(env, &clock, &error));
    must(thalweg_env_at(env, THALWEG_AT_SNOW_DEPTH, middle, &snow_m, &error));
    thalweg_env_plants(env, area, 1, NULL, 0, &plants, NULL);
    printf("%s at %.3f h, %.2f C, %.4f m of snow, %zu plants\n", thalweg_weather_name(weather.preset),
           clock.hour, weather.temperature_c, snow_m, plants);
    thalweg_env_destroy(env);
}
#else
static void play(const thalweg_world* world, const char* folder, int fresh) {
    char file[4096];
    thalweg_live* live = NULL;
    thalweg_edit pit = THALWEG_EDIT_INIT;
    float height_m = 0;
    snprintf(file, sizeof file, "%s/ground.save", folder);
    must(thalweg_live_open(world, NULL, &live, &error));
    must(thalweg_world_height(world, facts.width_m / 2, facts.height_m / 2, &height_m, &error));
    pit.centre_m[0] = facts.width_m / 2;
    pit.centre_m[1] = facts.height_m / 2;
    pit.centre_m[2] = height_m;
    pit.radius_m = 3;
    if (fresh) {
        thalweg_beat beat = THALWEG_BEAT_INIT;
        beat.rain_mm_h = 10;
        must(thalweg_live_edit(live, &pit, &error));
        for (int i = 0; i < 3; ++i) must(thalweg_live_beat(live, &beat, &error));
        must(thalweg_live_save(live, file, &error));
    } else {
        must(thalweg_live_load(live, file, &error));
    }

    thalweg_ledger ledger = THALWEG_LEDGER_INIT;
    uint64_t hash = 0;
    float distance_m = 0;
    must(thalweg_live_ledger(live, &ledger, &error));
    must(thalweg_live_hash(live, &hash, &error));
    must(
        thalweg_live_sample(live, pit.centre_m[0], pit.centre_m[1], height_m - 1, &distance_m, NULL, &error));
    printf("%" PRIu64 " beats and %" PRIu64 " edits lowered %.3f m3: %016" PRIx64 ", %.3f m from rock\n",
           ledger.beats, ledger.edits, ledger.lowered_m3, hash, distance_m);
    thalweg_live_close(live);
}
#endif

int main(int argc, char** argv) {
    thalweg_world* world = NULL;
    if (argc < 3) return 2;
    must(thalweg_world_open(argv[2], NULL, &world, &error));
    must(thalweg_world_facts(world, &facts, &error));
    if (argc == 3)
        survey(world);
    else
        play(world, argv[3], strcmp(argv[1], "play") == 0);
    thalweg_world_close(world);
    return 0;
}
