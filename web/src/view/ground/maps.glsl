// What the ground's tiles say of a place, finer than its triangles. It follows levels.glsl.
#ifndef GROUND_MAPS
#define GROUND_MAPS
uniform mediump sampler2DArray ground_planes;

/** One of the four planes that src/view/ground_tiles.cpp packs, at `groundDataLevel`. */
vec4 groundPlane(int plane, float level, vec2 xz) {
    int fine = int(level);
    vec2 uv = (groundTexel(fine, xz) + 0.5) / ground_shape.x;
    vec4 value = textureLod(ground_planes, vec3(uv, 4 * fine + plane), 0.0);
    if (fract(level) > 0.0) {
        uv = (groundTexel(fine + 1, xz) + 0.5) / ground_shape.x;
        value = mix(value, textureLod(ground_planes, vec3(uv, 4 * fine + 4 + plane), 0.0), fract(level));
    }
    return value;
}

vec2 groundSigned(vec2 bytes) {
    return (bytes * 255.0 - 128.0) / 127.0;
}

struct Land {
    vec3 normal;
    /** The share of the sky that relief within about 50 m leaves open. */
    float openness;
    /** Shares of the ground. What the last five leave is turf. */
    float flooded, rock, scree, sand, snow, soil;
    /** Of the turf: 0 is lush, 0.5 dry grass and 1 desert. */
    float dryness;
    float heath;
    /** The share under trees, and of that the share under needles. */
    float canopy, needles;
    /** From 0.68 the rock is granite, with no beds. */
    float hardness;
    /** The way that a river runs, of length 1 on it and 0 away from it. */
    vec2 flow;
    /** The samples' spacing. */
    float cell;
};

/** Covers are read `astray` samples away, which hides the squares. */
Land landAt(vec2 xz, vec2 astray) {
    float level = groundDataLevel(xz);
    float cell = exp2(level);
    float beyond = groundBeyond(xz);
    float sunk = step(ground_far.x, ground_far.y);
    vec4 shape = mix(groundPlane(0, level, xz), vec4(vec2(128.0 / 255.0), 1.0, sunk), beyond);
    vec4 cover = groundPlane(1, level, xz + astray * cell) * (1.0 - beyond);
    vec4 growth = mix(groundPlane(2, level, xz + astray * cell), vec4(sunk, 0.3, 0.0, 0.0), beyond);
    vec4 more = mix(groundPlane(3, level, xz), vec4(128.0 / 255.0), beyond);
    vec2 lean = groundSigned(shape.xy);
    lean *= length(lean);
    vec3 normal = normalize(vec3(lean.x, sqrt(max(1.0 - dot(lean, lean), 0.004)), lean.y));
    return Land(normal, shape.z, shape.w, cover.x, cover.y, cover.z, cover.w, growth.x, growth.y, growth.z,
                growth.w, more.z, more.w, groundSigned(more.xy), cell);
}
#endif
