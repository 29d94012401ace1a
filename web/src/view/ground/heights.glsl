// The heights of the drawn, morphing triangles: x is the ground's and y the water's, which on dry land lies
// below the ground. It follows levels.glsl, and mirrors levels.ts.
#ifndef GROUND_HEIGHTS
#define GROUND_HEIGHTS
uniform highp sampler2DArray ground_heights;

/** At a sample of this level, from coarser data if its own has not come. */
vec2 groundNode(int level, vec2 xz) {
    float data = min(max(float(level), groundDataLevel(xz)), ground_shape.y);
    int side = int(ground_shape.x);
    int taps = data <= float(level) ? 1 : 8;
    vec2 sum = vec2(0.0);
    for (int k = 0; k < taps; k++) {
        int from = min(int(data) + (k >> 2), int(ground_shape.y));
        vec2 at = groundTexel(from, xz);
        vec2 corner = floor(at) + vec2(k & 1, (k >> 1) & 1);
        vec3 share = vec3(1.0 - abs(at - corner), k < 4 ? 1.0 - fract(data) : fract(data));
        ivec2 texel = (ivec2(corner) + 4 * side) % side;
        sum += share.x * share.y * share.z * texelFetch(ground_heights, ivec3(texel, from), 0).xy;
    }
    return mix(sum, ground_far, groundBeyond(xz));
}

/** From 0 to 1: how far a vertex of this level has become the next level's surface. */
float groundMorph(int level, vec2 xz) {
    float through = groundDistance(xz) / (ground_shape.z * float(1 << level));
    return level > int(ground_shape.y) ? 0.0 : clamp((through - 0.7) / 0.3, 0.0, 1.0);
}

/** A vertex morphs to the middle of the next level's edge that it lies on (Strugar 2009). */
vec2 groundVertex(int level, vec2 xz) {
    float morph = groundMorph(level, xz);
    vec2 toEnd = mod(round(groundTexel(level, xz)), 2.0) * float(1 << level);
    vec2 sum = vec2(0.0);
    for (int k = morph < 1.0 ? 0 : 1; k < (morph > 0.0 ? 3 : 1); k++) {
        vec2 node = groundNode(level + min(k, 1), xz + toEnd * float(k == 2 ? -1 : k));
        sum += node * (k == 0 ? 1.0 - morph : 0.5 * morph);
    }
    return sum;
}

/** Anywhere in the scene. */
vec2 groundHeights(vec2 xz) {
    int level = clamp(int(floor(log2(groundDistance(xz) / ground_shape.z))), 0, int(ground_shape.y));
    float cell = float(1 << level);
    vec2 corner = xz - mod(groundTexel(level, xz), 32.0) * cell;
    if (groundDistance(clamp(ground_centre.xy, corner, corner + 32.0 * cell)) >= ground_shape.z * cell) {
        level++;
        cell *= 2.0;
    }
    vec2 at = groundTexel(level, xz);
    vec2 within = fract(at);
    corner = (floor(at) - ground_offsets[level]) * cell;
    vec2 turn = within.x > within.y ? vec2(1.0, 0.0) : vec2(0.0, 1.0);
    vec3 shares = vec3(1.0 - max(within.x, within.y), abs(within.x - within.y), min(within.x, within.y));
    vec2 sum = vec2(0.0);
    for (int k = 0; k < 3; k++)
        sum += shares[k] * groundVertex(level, corner + cell * (k == 1 ? turn : vec2(k / 2)));
    return sum;
}
#endif
