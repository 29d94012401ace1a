// Which level of the ground's data is drawn where. It needs `Ground.uniforms`, and mirrors levels.ts.
#ifndef GROUND_LEVELS
#define GROUND_LEVELS
/** The centre of detail's x and z, its clearance, and how far the coarsest data goes. */
uniform vec4 ground_centre;
/** Samples along a ring's side, the coarsest ring's level, and a patch's range in its own quads. */
uniform vec4 ground_shape;
/** The ground and the water beyond the coarsest ring. */
uniform vec2 ground_far;
uniform vec2 ground_offsets[16];
uniform vec4 ground_fades[4];

/** What levels of detail go by. */
float groundDistance(vec2 xz) {
    return max(length(vec3(xz - ground_centre.xy, ground_centre.z)), 1e-3);
}

/** Its fraction is the next level's share. */
float groundDataLevel(vec2 xz) {
    float away = groundDistance(xz);
    vec4 sum = vec4(0.0);
    for (int k = 0; k < 4; k++) sum += clamp((away * ground_fades[k] - 0.65) / 0.35, 0.0, 1.0);
    return sum.x + sum.y + sum.z + sum.w;
}

/** 1 beyond the coarsest ring. */
float groundBeyond(vec2 xz) {
    return smoothstep(0.85, 1.0, distance(xz, ground_centre.xy) / ground_centre.w);
}

/** A place among a level's samples. */
vec2 groundTexel(int level, vec2 xz) {
    return xz / float(1 << level) + ground_offsets[level];
}
#endif
