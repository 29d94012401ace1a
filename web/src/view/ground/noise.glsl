// The noises that the ground's materials are made of. It needs `Ground.uniforms`.
#ifndef GROUND_NOISE
#define GROUND_NOISE
/** The scene's origin in the world, and the same modulo 4096 m. */
uniform vec4 ground_origin;
/** Loops count from this, so that no compiler unrolls them. */
uniform int ground_zero;
/** 1, or 0 to draw every material in its mean colour. */
uniform float ground_detail;
/** Scales every footprint, so that a low quality leaves out the finest detail. */
uniform float ground_blur;

/** A place of the scene in the world, for features of 16 m and more. Floats are too coarse there for less. */
vec3 groundWide(vec3 position) {
    return position + vec3(ground_origin.x, 0.0, ground_origin.y);
}

/**
 * The same for small features. It jumps by 4096 m, and hashes repeat after 256 cells, so a pattern stands still
 * if its x and z are multiplied only by whole sixteenths.
 */
vec3 groundFine(vec3 position) {
    return position + vec3(ground_origin.z, 0.0, ground_origin.w);
}

/** How much of a feature shows: all while the footprint is under half its size (Lagae et al. 2010). */
float groundShown(float size, float footprint) {
    return ground_detail * clamp(2.0 - 2.0 * footprint / size, 0.0, 1.0);
}

uvec4 groundHashes(ivec4 x, ivec4 y, ivec4 z) {
    uvec4 bits = uvec4((x & 255) | (y & 255) << 8 | (z & 255) << 16) * 0x9e3779b1u;
    bits = (bits ^ bits >> 15) * 0x85ebca6bu;
    return (bits ^ bits >> 13) * 0xc2b2ae35u;
}

/** Four numbers between 0 and 1 for a cell. */
vec4 groundDice(vec3 cell) {
    ivec3 at = ivec3(cell);
    uint bits = groundHashes(at.xxxx, at.yyyy, at.zzzz).x;
    return (vec4(uvec4(bits) >> uvec4(24, 16, 8, 0) & 255u) + 0.5) / 256.0;
}

/** Gradient noise, its slope along x and y, and a second noise. Each has a deviation of about 1. */
vec4 groundNoise(vec2 at) {
    ivec2 cell = ivec2(floor(at));
    vec2 f = fract(at);
    uvec4 bits = groundHashes(cell.x + ivec4(0, 1, 0, 1), cell.y + ivec4(0, 0, 1, 1), ivec4(0));
    vec4 gx = vec4(bits >> 24) / 127.5 - 1.0;
    vec4 gy = vec4(bits >> 16 & 255u) / 127.5 - 1.0;
    vec4 dx = f.x - vec4(0, 1, 0, 1);
    vec4 dy = f.y - vec4(0, 0, 1, 1);
    vec2 u = f * f * (3.0 - 2.0 * f);
    vec2 du = 6.0 * f * (1.0 - f);
    vec4 wx = vec2(1.0 - u.x, u.x).xyxy;
    vec4 wy = vec2(1.0 - u.y, u.y).xxyy;
    vec4 weights = wx * wy;
    vec4 values = gx * dx + gy * dy;
    vec2 slope = vec2(dot(weights, gx), dot(weights, gy)) +
                 du * vec2(dot(wy * vec4(-1, 1, -1, 1), values), dot(wx * vec4(-1, -1, 1, 1), values));
    return vec4(5.5 * dot(weights, values), 1.9 * slope, 5.5 * dot(weights, gy * dx - gx * dy));
}

/** A noise that is flat within each of a cube's six tetrahedra: its slope, and in w its value. */
vec4 groundFacets(vec3 at) {
    ivec3 cell = ivec3(floor(at));
    vec3 f = fract(at);
    vec3 ahead = step(f.yzx, f);
    ahead.z = min(ahead.z, 2.0 - ahead.x - ahead.y);
    vec3 first = ahead * (1.0 - ahead.zxy);
    vec3 two = max(ahead, 1.0 - ahead.zxy);
    uvec4 bits = groundHashes(cell.x + ivec4(0, first.x, two.x, 1), cell.y + ivec4(0, first.y, two.y, 1),
                              cell.z + ivec4(0, first.z, two.z, 1));
    vec4 values = vec4(bits >> 24) / 127.5 - 1.0;
    vec3 slope = mat3(first, two - first, 1.0 - two) * (values.yzw - values.xyz);
    return vec4(1.2 * slope, 2.7 * (values.x + dot(slope, f)));
}

/** Spreads a noise of deviation 1 about evenly from 0 to 1. */
float groundEven(float noise) {
    return 0.5 + 0.5 * noise * inversesqrt(noise * noise + 1.3);
}

/** Whether a cover that has `share` of the ground has this spot. It takes those where `noise` is lowest. */
float groundClaim(float share, float noise, float softness) {
    return clamp((share * (1.0 + softness) - groundEven(noise)) / softness, 0.0, 1.0);
}

/** Tilts a normal by the gradient of a height. */
vec3 groundTilted(vec3 normal, vec3 gradient) {
    return normalize(normal - gradient + normal * dot(gradient, normal));
}

/** A pixel's size on a surface, from `dFdx` and `dFdy` of its position. */
float groundFootprint(vec3 across, vec3 down) {
    float longest = sqrt(max(dot(across, across), dot(down, down))) + 1e-6;
    return ground_blur * max(length(cross(across, down)) / longest, 0.4 * longest);
}
#endif
