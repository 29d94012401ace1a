// The calm water at a place: the world's own, from the ground's tiles, and what the runtime has laid over it.
// It follows the ground's heights and land, and the live maps `ground` and `flow`.

uniform float water_sea_level;

/** The ground and the water of one level's data, bilinear. */
vec2 heightsOn(int level, vec2 xz) {
    level = min(level, int(ground_shape.y));
    vec2 at = groundTexel(level, xz);
    vec2 share = fract(at);
    ivec4 texels = ivec4(mod(floor(at).xyxy + vec4(0.5, 0.5, 1.5, 1.5), ground_shape.x));
    vec4 west = vec4(texelFetch(ground_heights, ivec3(texels.xy, level), 0).xy,
                     texelFetch(ground_heights, ivec3(texels.xw, level), 0).xy);
    vec4 east = vec4(texelFetch(ground_heights, ivec3(texels.zy, level), 0).xy,
                     texelFetch(ground_heights, ivec3(texels.zw, level), 0).xy);
    vec4 between = west + (east - west) * share.x;
    return between.xy + (between.zw - between.xy) * share.y;
}

vec2 heightsAt(float level, vec2 xz) {
    vec2 heights = heightsOn(int(level), xz);
    if (fract(level) > 0.0) heights = mix(heights, heightsOn(int(level) + 1, xz), fract(level));
    return mix(heights, ground_far, groundBeyond(xz));
}

/** The ground's lean and the share of it under water, from samples `2 ^ level` apart or the finest there are. */
vec3 shapeAt(float level, vec2 xz) {
    vec4 plane = groundPlane(0, min(max(level, groundDataLevel(xz)), ground_shape.y), xz);
    vec2 lean = groundSigned(plane.xy);
    return mix(vec3(lean * length(lean), plane.w), vec3(0.0, 0.0, step(ground_far.x, ground_far.y)), groundBeyond(xz));
}

struct Pool {
    float level;
    float bed;
    /** The share of the ground's sample that the world's water covers. */
    float flooded;
    /** 0 where there is no water to be had, whatever the level. */
    float near;
    float sea;
    /** The depth of rain and flood. */
    float added;
    /** The level of the ground's data. */
    float detail;
};

Pool poolAt(vec2 xz) {
    Pool pool;
    pool.detail = groundDataLevel(xz);
    vec2 heights = heightsAt(pool.detail, xz);
    pool.bed = heights.x;
    pool.level = heights.y;
    pool.flooded = shapeAt(0.0, xz).z;
    pool.near = smoothstep(0.0, mix(0.03, 0.4, smoothstep(0.5, 2.5, pool.detail)), pool.flooded);
    pool.sea = 0.0;
    if (min(heights.x, heights.y) < water_sea_level + 1.0) {
        // The tiles carry water only a sample or two under its banks, and surf runs further up a beach.
        float wide = max(pool.detail, 3.0);
        float coast = smoothstep(0.0, 0.04, shapeAt(wide, xz).z);
        pool.sea = 1.0 - smoothstep(0.1, 0.6, max(heights.y, heightsAt(wide, xz).y) - water_sea_level);
        if (pool.flooded >= 0.5 && heights.y < water_sea_level - 1.0) pool.sea = 0.0;
        pool.near = max(pool.near, coast * pool.sea);
        if (pool.sea > 0.0) pool.level = max(pool.level, water_sea_level);
    }

    pool.added = ground_at(xz).z * smoothstep(0.0, 0.1, ground_within(xz));
    if (pool.added > 0.02) {
        // The runtime's cells are 4 m wide. The finer ground draws the shore within them.
        float over = heightsAt(max(pool.detail, 2.0), xz).x;
        float base = pool.near > 0.0 ? max(pool.level, over) : over;
        pool.level = mix(base, pool.level, smoothstep(0.0, 0.5, pool.flooded)) + pool.added - 0.02;
        pool.near = max(pool.near, smoothstep(0.02, 0.05, pool.added));
    }
    return pool;
}

/** In m/s. Beyond the runtime's window only a river's direction is known. */
vec2 currentAt(Pool pool, vec2 xz) {
    vec2 way = groundSigned(groundPlane(3, pool.detail, xz).xy) * (1.0 - groundBeyond(xz));
    return mix(0.7 * way, flow_at(xz).xy, smoothstep(0.0, 0.1, flow_within(xz)));
}
