/* Stands a player in a world, and says what is underfoot and in sight.
 *
 *   cc walk.c $(pkg-config --cflags --libs thalweg) -o walk
 *   thalweg generate && ./walk world */
#include <stdio.h>
#include <thalweg/thalweg.h>

static thalweg_status describe_chunk(const thalweg_world* world, int x, int y, thalweg_error* error) {
    float height_m[THALWEG_CHUNK_COLUMNS];
    float water_m[THALWEG_CHUNK_COLUMNS];
    thalweg_chunk_buffers buffers = THALWEG_CHUNK_BUFFERS_INIT;
    buffers.count = THALWEG_CHUNK_COLUMNS;
    buffers.height_m = height_m;
    buffers.water_m = water_m;
    const thalweg_status status = thalweg_world_read_chunk(world, x, y, &buffers, error);
    if (status != THALWEG_OK) return status;

    float highest_m = height_m[0];
    int wet = 0;
    for (int i = 0; i < THALWEG_CHUNK_COLUMNS; ++i) {
        if (height_m[i] > highest_m) highest_m = height_m[i];
        if (water_m[i] != THALWEG_NO_WATER) ++wet;
    }
    printf("Chunk (%d, %d) rises to %.2f m, and has %d wet columns.\n", x, y, highest_m, wet);
    return THALWEG_OK;
}

static thalweg_status look_around(const thalweg_world* world, double x_m, double y_m, thalweg_error* error) {
    thalweg_column feet;
    thalweg_status status = thalweg_world_column(world, x_m, y_m, &feet, error);
    if (status != THALWEG_OK) return status;
    printf("You stand at %.2f m, on %s over %s, in the family %s.\n", feet.height_m,
           thalweg_material_name(feet.cover), thalweg_material_name(feet.soil),
           thalweg_family_name(feet.family));

    thalweg_ray gaze = THALWEG_RAY_INIT;
    gaze.origin_m[0] = x_m;
    gaze.origin_m[1] = y_m;
    gaze.origin_m[2] = feet.height_m + 1.7;
    gaze.direction[1] = -1;
    gaze.direction[2] = -0.02;
    thalweg_hit hit = THALWEG_HIT_INIT;
    status = thalweg_world_cast_ray(world, &gaze, &hit, error);
    if (status != THALWEG_OK) return status;
    if (hit.found) {
        printf("To the north you see %s, %.0f m away.\n", thalweg_material_name(hit.column.cover),
               hit.distance_m);
    } else {
        printf("To the north you see the horizon.\n");
    }
    return THALWEG_OK;
}

static thalweg_status walk(const thalweg_world* world, thalweg_error* error) {
    thalweg_facts facts = THALWEG_FACTS_INIT;
    thalweg_status status = thalweg_world_facts(world, &facts, error);
    if (status != THALWEG_OK) return status;
    printf("The world is %.0f by %.0f m.\n", facts.width_m, facts.height_m);

    const double x_m = facts.spawn_radius_m > 0 ? facts.spawn_x_m : facts.width_m / 2;
    const double y_m = facts.spawn_radius_m > 0 ? facts.spawn_y_m : facts.height_m / 2;
    status = describe_chunk(world, (int)x_m / THALWEG_CHUNK_SIDE, (int)y_m / THALWEG_CHUNK_SIDE, error);
    return status == THALWEG_OK ? look_around(world, x_m, y_m, error) : status;
}

int main(int argc, char** argv) {
    if (argc != 2) {
        fprintf(stderr, "usage: walk WORLD\n");
        return 2;
    }
    thalweg_error error;
    thalweg_world* world = NULL;
    thalweg_status status = thalweg_world_open(argv[1], NULL, &world, &error);
    if (status == THALWEG_OK) status = walk(world, &error);
    if (status != THALWEG_OK) fprintf(stderr, "%s: %s\n", thalweg_status_text(status), error.message);
    thalweg_world_close(world);
    return status == THALWEG_OK ? 0 : 1;
}
