// A tile of noise: two smooth fields that bend the waves, a rougher one for gusts, and the lace of foam.

vec4 hashed(vec2 cell, float cells) {
    uvec2 at = uvec2(mod(cell + 0.5, cells));
    uvec4 mixed = (at.x * 0x9e3779b9u + at.y * 0x85ebca6bu + uint(cells)) + uvec4(1u, 2u, 3u, 4u) * 0x632be5abu;
    mixed = (mixed ^ (mixed >> 16)) * 0x7feb352du;
    mixed = (mixed ^ (mixed >> 15)) * 0x846ca68bu;
    return vec4(mixed >> 8) / 16777216.0;
}

/** Four fields from 0 to 1. */
vec4 smoothNoise(vec2 uv, float cells) {
    vec2 cell = floor(uv * cells);
    vec2 share = smoothstep(0.0, 1.0, uv * cells - cell);
    vec4 north = mix(hashed(cell, cells), hashed(cell + vec2(1.0, 0.0), cells), share.x);
    return mix(north, mix(hashed(cell + vec2(0.0, 1.0), cells), hashed(cell + 1.0, cells), share.x), share.y);
}

/** Foam opens in round holes of many sizes. This is 0 in the middle of one, and 1 on the threads between. */
float threads(vec2 uv, float cells) {
    vec2 nearest = vec2(9.0);
    for (int k = 0; k < 9; k++) {
        vec2 cell = floor(uv * cells) + vec2(k % 3 - 1, k / 3 - 1);
        vec4 hole = hashed(cell, cells);
        float away = distance(cell + hole.xy, uv * cells) * (1.0 + 0.4 * hole.z);
        nearest = vec2(min(nearest.x, away), clamp(away, nearest.x, nearest.y));
    }
    return nearest.x * nearest.x / (nearest.y * nearest.y);
}

void main() {
    vec4 broad = smoothNoise(uvHere, 8.0);
    vec4 middle = smoothNoise(uvHere + 0.04 * broad.xy, 17.0);
    vec4 fine = smoothNoise(uvHere + 0.02 * middle.xy, 41.0);
    float gusts = 0.5 + 1.5 * (0.5 * broad.z + 0.32 * middle.z + 0.18 * fine.z - 0.5);
    vec2 bent = uvHere + 0.06 * broad.yw + 0.03 * middle.yw + 0.008 * fine.yw;
    float lace = 0.55 * threads(bent, 9.0) + 0.3 * threads(bent, 23.0) + 0.15 * threads(bent, 53.0);
    gl_FragColor = vec4(broad.xy, clamp(gusts, 0.0, 1.0), clamp(0.5 + 1.1 * (lace - 0.44), 0.0, 1.0));
}
